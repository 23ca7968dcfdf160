#include "render/render.hpp"

#include <algorithm>
#include <functional>
#include <ostream>

#include "plugin/commands/command.hpp"
#include "plugin/commands/options/expansion_options.hpp"
#include "plugin/commands/options/input.hpp"
#include "plugin/commands/options/sets.hpp"
#include "plugin/report/applications.hpp"
#include "render/supplied_rows.hpp"
#include "repository/expansion/sets.hpp"
#include "text/strings.hpp"

namespace appset::plugin {
namespace {

std::string rows_template(const std::vector<repository::SetInWorld>& sets, const Renderer& renderer) {
  render::RowsTemplate lacking(*renderer.sources.rows);
  auto sources = renderer.sources;
  sources.rows = &lacking;
  for (const auto& [set, world, rendered] : sets) {
    render::render(*set, *world, sources, renderer.options);
    lacking.add_unreached(*set);
  }
  return lacking.yaml();
}

int exit_status(const std::vector<RenderedSet>& sets) {
  if (std::ranges::any_of(sets, [](const auto& each) { return !each.result.failures.empty(); })) return 1;
  return std::ranges::any_of(sets, [](const auto& each) { return !each.result.unknowns.empty(); }) ? 3 : 0;
}

bool may_lack_a_set(const Console& console, const Loaded& loaded) {
  auto misshapen = files::misshapen_among(loaded.manifests);
  const auto is_set = [](const files::BrokenDocument& each) {
    return each.is_argo_object && text::is_one_of(each.key.kind, {"ApplicationSet", "List"});
  };
  std::erase_if(misshapen, std::not_fn(is_set));
  for (const auto& each : misshapen) console.print_note(each.fault());
  return !misshapen.empty() || std::ranges::any_of(loaded.broken, is_set);
}

class Render final : public Command {
 public:
  void declare(Flags& flags) override {
    flags.optional_argument("NAME", name_, "The ApplicationSet; by default, every one");
    flags.choice("-o,--output", output_, {"yaml", "json", "name", "table"}, "The format");
    flags.flag("--show-params", show_parameters_, "Also print each Application's parameters and generator");
    flags.flag("--params-template", print_template_,
               "Print a file to fill in for --params, and nothing else");
    input_.declare(flags);
    options_.declare(flags);
  }

  int run(Console& console) override {
    const auto loaded = load_to_expand(input_, console);
    const auto workspace = options_.open(input_, loaded, console);
    const auto& render = workspace->expander->render;
    // Files that are named, and a cluster's sets, are rendered as they are.
    const auto expansion = input_.names_a_directory()
                               ? workspace->expand(input_, loaded, repository::Builds::parents)
                               : repository::Expansion{{loaded.manifests}};
    const auto missing = missing_parts(expansion);
    for (const auto& line : missing) console.print_note(line);
    auto sets = all_sets(expansion, loaded.world, name_, render);
    if (sets.empty()) throw_no_such_set(expansion, loaded);
    if (print_template_) {
      console.out << rows_template(sets, workspace->renderer);
      return 0;
    }
    std::vector<RenderedSet> rendered;
    rendered.reserve(sets.size());
    for (auto& each : sets) rendered.push_back({each.set, std::move(each.rendered)});
    print_applications(console.out, rendered, output_, show_parameters_);
    console.out.flush();
    for (const auto& each : rendered) print_outcome(console, each);
    const auto status = exit_status(rendered);
    return name_.empty() && (may_lack_a_set(console, loaded) || !missing.empty()) && status == 0 ? 3 : status;
  }

 private:
  [[noreturn]] void throw_no_such_set(const repository::Expansion& expansion, const Loaded& loaded) const {
    auto others = loaded.world.all(model::Role::application_set);
    for (const auto& installation : expansion.installations) {
      for (const auto& set : installation.sets) others.push_back(set.object);
    }
    throw UsageError(no_such_set(name_, input_.from_files() ? "" : input_.scope(), others));
  }

  Input input_;
  ExpansionOptions options_;
  std::string name_;
  std::string output_ = "yaml";
  bool show_parameters_ = false;
  bool print_template_ = false;
};

}  // namespace

std::unique_ptr<Command> make_render() {
  return std::make_unique<Render>();
}

}  // namespace appset::plugin
