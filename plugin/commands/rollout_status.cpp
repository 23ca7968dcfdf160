#include <ostream>

#include <fmt/format.h>

#include "document/write.hpp"
#include "plugin/commands/rollout/watch.hpp"
#include "plugin/report/rollout.hpp"
#include "text/deadline.hpp"

namespace appset::plugin {
namespace {

using rollout::Rollout;
using rollout::State;

class RolloutStatus final : public Command {
 public:
  void declare(Flags& flags) override {
    flags.flag("-w,--watch", watch_, "Watch until the rollout ends or stalls (default true, except with -f)");
    flags.duration("--timeout", timeout_, "How long to watch; by default there is no limit");
    flags.option("--revision", revision_, "SHA",
                 "Wait until this commit has rolled out; a short hash will do");
    flags.duration("--settle", settle_, "How long a watch must see a blocker to believe it (default 10s)");
    flags.flag("--through-gates", through_gates_, "Take a declared gate as still progressing");
    flags.choice("-o,--output", output_, {"text", "json"}, "The format");
    target_.declare(flags);
  }

  int run(Console& console) override {
    const auto deadline = text::deadline_after(timeout_);
    target_.open(console);
    started_ = target_.options().now;
    auto latest = target_.assess(options());
    if (watch_ && !target_.input().from_files() && latest.state != State::complete) {
      follow(latest, deadline, console);
    }

    if (output_ == "json") {
      console.out << to_pretty_json(rollout_as_json(latest));
    } else {
      print_rollout(console, latest, options().now);
      for (const auto& line : latest.unchecked) console.print_note("not checked: " + line);
    }
    if (latest.state == State::stalled) return 1;
    return latest.state == State::complete || rests_at_gate(latest) ? 0 : 3;
  }

 private:
  rollout::Options options() const {
    auto chosen = target_.options();
    chosen.revision = revision_;
    chosen.awaited_since = started_;
    return chosen;
  }

  bool rests_at_gate(const Rollout& latest) const { return latest.at_gate && !through_gates_; }

  void follow(Rollout& latest, rollout::Instant deadline, Console& console) {
    RolloutWatch watch(target_, console);
    rollout::Debouncer persistence(settle_);
    while (auto seen = watch.next(deadline, options())) {
      latest = std::move(*seen);
      if (latest.state == State::complete) return;
      const bool lasts = !persistence.observe(signs_of_rest(latest), instant()).empty();
      if (lasts && (latest.state == State::stalled || rests_at_gate(latest))) return;
      watch.print_note(fmt::format("{}{}", latest.state == State::stalled ? "seems " : "", headline(latest)));
    }
    console.print_note("timed out");
  }

  RolloutTarget target_;
  bool watch_ = true;
  bool through_gates_ = false;
  std::chrono::milliseconds timeout_{0};
  std::chrono::milliseconds settle_ = rollout::default_settle;
  std::string revision_;
  std::string output_ = "text";
  text::Time started_;
};

}  // namespace

std::unique_ptr<Command> make_rollout_status() {
  return std::make_unique<RolloutStatus>();
}

}  // namespace appset::plugin
