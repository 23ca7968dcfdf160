#include "plugin/command.hpp"

namespace appset::plugin {

// Each is defined in the file of its name under commands/.
std::unique_ptr<Command> make_validate();
std::unique_ptr<Command> make_render();
std::unique_ptr<Command> make_defaults();
std::unique_ptr<Command> make_rules();
std::unique_ptr<Command> make_explain();

std::span<const CommandEntry> all_commands() {
  static constexpr CommandEntry commands[] = {
      {"validate", "Check ApplicationSets, Applications, projects and Argo CD's annotations", make_validate},
      {"render", "Print the Applications that ApplicationSets generate", make_render},
      {"defaults", "Show what the webhook would add to objects", make_defaults},
      {"rules", "List the rules", make_rules},
      {"explain", "Explain one rule, with a bad and a good example", make_explain},
  };
  return commands;
}

}  // namespace appset::plugin
