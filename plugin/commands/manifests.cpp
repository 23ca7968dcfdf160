#include "plugin/report/manifests.hpp"

#include <algorithm>
#include <filesystem>
#include <ostream>
#include <set>

#include <fmt/format.h>

#include "plugin/commands/command.hpp"
#include "plugin/commands/options/expansion_options.hpp"
#include "plugin/commands/options/input.hpp"
#include "plugin/report/applications.hpp"
#include "repository/expansion/sets.hpp"
#include "text/strings.hpp"
#include "text/suggest.hpp"
#include "text/unicode.hpp"

namespace appset::plugin {
namespace {

using manifests::Outcome;
using repository::Expansion;

/// Whether NAME or NAMESPACE/NAME means the object. Empty text means all.
bool names(const std::string& name, const model::Object& object) {
  return name.empty() || name == object.name() || name == object.ns() + "/" + object.name();
}

/// The Applications of that name, or else those that the sets of that name generate.
std::vector<BuiltApplication> build_named(const std::string& name, Expansion& expansion,
                                          const repository::Expander& expander) {
  std::vector<BuiltApplication> built;
  for (const bool by_set : {false, true}) {
    for (auto& installation : expansion.installations) {
      std::vector<repository::DeployedApplication*> chosen;
      for (auto& application : installation.applications) {
        if (by_set && !(application.generated && application.parent)) continue;
        if (!names(name, by_set ? *application.parent->object : *application.object)) continue;
        chosen.push_back(&application);
        built.push_back({&application});
        if (expansion.installations.size() > 1) built.back().installation = installation.name;
      }
      expander.build(installation, chosen);
    }
    if (!built.empty()) break;
  }
  return built;
}

std::vector<RenderedSet> sets_named(const std::string& name, const Expansion& expansion) {
  std::vector<RenderedSet> sets;
  for (const auto& installation : expansion.installations) {
    for (const auto& set : installation.sets) {
      if (!names(name, *set.object)) continue;
      const bool is_plain = set.rendered.outcome() == render::Outcome::rendered;
      if (!name.empty() || !is_plain || set.rendered.applications.empty())
        sets.push_back({set.object, set.rendered});
    }
  }
  return sets;
}

/// Why Applications may be missing from the output, a line each.
std::vector<std::string> gaps_in(const Expansion& expansion) {
  auto gaps = repository::missing_parts(expansion);
  for (const auto& broken : expansion.files.broken) {
    if (broken.is_argo_object) gaps.push_back(text::quote(broken.source->name()) + " was not read in full");
  }
  for (const auto& misshapen : files::misshapen_among(expansion.files.manifests)) {
    if (misshapen.is_argo_object) gaps.push_back(misshapen.fault());
  }
  return gaps;
}

std::string no_such_application(const std::string& name, const Expansion& expansion) {
  if (name.empty()) return "there is no Application or ApplicationSet";
  std::set<std::string> others;
  bool may_be_hidden = false;
  for (const auto& installation : expansion.installations) {
    for (const auto& application : installation.applications) {
      others.insert(application.object->name());
      may_be_hidden |= application.manifests && application.manifests->outcome() == Outcome::unknown;
    }
    for (const auto& set : installation.sets) {
      others.insert(set.object->name());
      may_be_hidden |= !set.rendered.unknowns.empty();
    }
  }
  auto message = fmt::format("no Application or ApplicationSet {} was found", text::quote(name));
  if (may_be_hidden) message += ", but some sets or parents are unknown (leave out the name to see why)";
  if (const auto meant = text::closest(name, others))
    message += fmt::format("; did you mean {}?", text::quote(*meant));
  return message;
}

int exit_status(std::span<const BuiltApplication> built, std::span<const RenderedSet> sets, bool has_gaps) {
  const auto has = [&](Outcome outcome) {
    return std::ranges::any_of(built, [&](const auto& each) { return each.result().outcome() == outcome; });
  };
  const auto fails = [](const RenderedSet& each) { return !each.result.failures.empty(); };
  const auto is_unknown = [](const RenderedSet& each) { return !each.result.unknowns.empty(); };
  if (has(Outcome::failed) || std::ranges::any_of(sets, fails)) return 1;
  return has_gaps || has(Outcome::unknown) || std::ranges::any_of(sets, is_unknown) ? 3 : 0;
}

class Manifests final : public Command {
 public:
  void declare(Flags& flags) override {
    flags.optional_argument("APPLICATION", name_, "An Application, or else a set; by default, every one");
    flags.choice("-o,--output", output_, {"yaml", "json", "table"}, "The format");
    flags.option("--output-dir", directory_, "DIR",
                 "Write a YAML file for each resource, in a new directory");
    input_.declare(flags);
    options_.declare(flags);
  }

  int run(Console& console) override {
    if (!directory_.empty()) expect_new_directory();
    const auto loaded = load_to_expand(input_, console);
    const auto workspace = options_.open(input_, loaded, console);
    auto expansion = workspace->expand(input_, loaded,
                                       name_.empty() ? repository::Builds::all : repository::Builds::parents);
    const auto built = build_named(name_, expansion, *workspace->expander);
    const auto sets = sets_named(name_, expansion);
    const bool is_found = !built.empty() || !sets.empty();
    const auto gaps = name_.empty() || !is_found ? gaps_in(expansion) : std::vector<std::string>{};
    for (const auto& gap : gaps) console.print_note(gap);
    if (!is_found && (gaps.empty() || !name_.empty()))
      throw UsageError(no_such_application(name_, expansion));

    if (directory_.empty()) {
      print_manifests(console.out, built, output_);
      console.out.flush();
    } else {
      const auto files = text::counted(write_manifests(directory_, built), "file");
      console.print_note(fmt::format("wrote {} to {}", files, text::quote(directory_)));
    }
    for (const auto& set : sets) print_outcome(console, set);
    print_problems(console, built);
    return exit_status(built, sets, !gaps.empty());
  }

 private:
  /// Old files would pass for resources, and an old link could lead the new ones anywhere.
  void expect_new_directory() const {
    namespace fs = std::filesystem;
    if (output_ != "yaml") throw UsageError("--output-dir writes YAML; leave out --output");
    if (fs::exists(directory_) && !(fs::is_directory(directory_) && fs::is_empty(directory_)))
      throw UsageError(text::quote(directory_) + " is not an empty directory; remove it, or name another");
  }

  Input input_;
  ExpansionOptions options_;
  std::string name_;
  std::string output_ = "yaml";
  std::string directory_;
};

}  // namespace

std::unique_ptr<Command> make_manifests() {
  return std::make_unique<Manifests>();
}

}  // namespace appset::plugin
