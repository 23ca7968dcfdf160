#include <ostream>
#include <utility>

#include "document/write.hpp"
#include "plugin/commands/change/sides.hpp"
#include "plugin/commands/command.hpp"
#include "plugin/commands/options/policy_option.hpp"
#include "plugin/report/changes.hpp"
#include "plugin/report/html/changes.hpp"
#include "plugin/report/markdown/changes.hpp"
#include "repository/comparison/comparison.hpp"

namespace appset::plugin {
namespace {

class Diff final : public Command {
 public:
  void declare(Flags& flags) override {
    earlier_.declare(flags);
    policy_.declare(flags);
    flags.choice("-o,--output", output_, {"text", "json", "markdown", "html"}, "The format");
    input_.declare(flags);
    expansion_.declare(flags);
  }

  int run(Console& console) override {
    const auto now = input_.now();
    const auto policy = policy_.load(expansion_.configuration(input_).policy);
    expansion_.follow(policy);
    auto sides = earlier_.open(input_, expansion_, console);
    const auto report =
        repository::compare({*sides.before->expander, std::move(sides.files.before), sides.earlier_paths},
                            {*sides.after->expander, std::move(sides.files.after), input_.paths()},
                            {input_.fallback_namespace(), sides.cluster.get(), policy, now});
    if (output_ == "json") {
      console.out << to_pretty_json(changes_as_json(report));
    } else if (output_ == "markdown") {
      console.out << markdown::changes(report);
    } else if (output_ == "html") {
      console.out << html::changes(report);
    } else {
      print_changes(console, report);
    }
    if (report.verdict == diff::Verdict::blocked) return 3;
    return report.verdict == diff::Verdict::same ? 0 : 1;
  }

 private:
  Input input_;
  EarlierSide earlier_;
  ExpansionOptions expansion_;
  PolicyOption policy_;
  std::string output_ = "text";
};

}  // namespace

std::unique_ptr<Command> make_diff() {
  return std::make_unique<Diff>();
}

}  // namespace appset::plugin
