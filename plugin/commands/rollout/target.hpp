#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "plugin/commands/command.hpp"
#include "plugin/commands/options/generator_options.hpp"
#include "plugin/commands/options/input.hpp"
#include "rollout/rollout.hpp"

namespace appset::plugin {

/// The flags that `doctor` and the `rollout` commands share: where the objects are, and how to judge them.
class RolloutInput {
 public:
  virtual ~RolloutInput() = default;

  virtual void declare(Flags& flags);

  /// Call this before the methods below. The result is valid until the next load.
  Loaded& load(Console& console);

  const Input& input() const { return input_; }
  const Renderer& renderer() const { return renderer_; }
  /// The options from the flags, with `now` read at this call.
  rollout::Options options() const;

 private:
  Input input_;
  GeneratorOptions generators_;
  std::chrono::milliseconds patience_ = rollout::default_patience;
  std::optional<Loaded> loaded_;
  Renderer renderer_;
};

/// The set that a `rollout` command is about.
class RolloutTarget : public RolloutInput {
 public:
  void declare(Flags& flags) override;

  /// Loads the input and finds the set in it.
  void open(Console& console);
  /// `open` for a command that writes. Throws if the set's Applications are unknown, or if the input is files
  /// and this is no dry run.
  void open_to_act(Console& console, bool dry_run);

  const model::ObjectPtr& set() const { return set_; }
  const model::World& world() const { return *world_; }
  /// The state of the rollout when the input was loaded.
  rollout::Rollout assess(const rollout::Options& options) const;

 private:
  std::string name_;
  model::ObjectPtr set_;
  const model::World* world_ = nullptr;
  render::Result generated_;
};

/// `--step` and `--application`: the part of a set that a command acts on.
class RolloutSelection {
 public:
  void declare_step(Flags& flags);
  void declare(Flags& flags);

  /// Throws if the set has no such step.
  std::optional<int> step(const rollout::Rollout& rollout) const;
  /// The chosen Applications that the set owns, a list for each step. Throws if it owns none of a given name.
  std::vector<std::vector<rollout::Member>> members(const rollout::Rollout& rollout) const;

 private:
  std::string step_;
  std::vector<std::string> names_;
};

}  // namespace appset::plugin
