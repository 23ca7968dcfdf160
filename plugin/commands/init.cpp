#include <filesystem>
#include <ostream>

#include <fmt/format.h>

#include "files/write.hpp"
#include "model/url.hpp"
#include "plugin/commands/command.hpp"
#include "plugin/commands/options/expansion_options.hpp"
#include "plugin/commands/options/input.hpp"
#include "plugin/report/configuration.hpp"
#include "text/strings.hpp"
#include "text/unicode.hpp"

namespace appset::plugin {
namespace {

namespace fs = std::filesystem;

class Init final : public Command {
 public:
  void declare(Flags& flags) override {
    flags.flag("--stdout", prints_, "Print the file, and write nothing");
    input_.declare(flags);
    options_.declare(flags);
  }

  int run(Console& console) override {
    input_.read_by_default(".");
    const fs::path folder = input_.paths().front();
    if (input_.paths().size() > 1 || !fs::is_directory(folder))
      throw UsageError("init takes one directory, by default the working directory");
    if (const auto existing = prints_ ? std::nullopt : repository::find_configuration(folder)) {
      throw UsageError(text::quote(existing->string()) +
                       " exists; remove it, or pass --stdout to see what is inferred now");
    }

    const auto loaded = load_to_expand(input_, console);
    const auto workspace = options_.open(input_, loaded, console);
    auto& configuration = workspace->configuration;
    configuration.installations.clear();
    const auto expansion = workspace->expand(input_, loaded, repository::Builds::parents);
    for (const auto& line : expansion.limits_reached) console.print_note(line);

    const auto home = workspace->expander->repositories.place_of(folder);
    auto urls = configuration.repository_urls;
    for (const auto& [url, directory] : options_.generators.locations()) {
      if (url != "*" && fs::equivalent(directory, home.repository->directory()))
        urls.push_back(model::without_user(url));
    }
    const auto content = configuration_for(expansion, home, urls, configuration.excluded);
    if (prints_) {
      console.out << content;
      return 0;
    }
    const auto file = (folder / repository::configuration_name).lexically_normal();
    files::write_atomically(file, content);
    console.print_note(fmt::format("wrote {}, with {}", text::quote(file.string()),
                                   text::counted(expansion.installations.size(), "installation")));
    return 0;
  }

 private:
  Input input_;
  ExpansionOptions options_;
  bool prints_ = false;
};

}  // namespace

std::unique_ptr<Command> make_init() {
  return std::make_unique<Init>();
}

}  // namespace appset::plugin
