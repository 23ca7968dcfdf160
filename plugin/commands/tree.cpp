#include "tree/tree.hpp"

#include <algorithm>
#include <chrono>
#include <ostream>
#include <thread>

#include "document/write.hpp"
#include "model/installation.hpp"
#include "plugin/commands/command.hpp"
#include "plugin/commands/options/expansion_options.hpp"
#include "plugin/commands/options/input.hpp"
#include "plugin/commands/options/sets.hpp"
#include "plugin/commands/status/health_scripts.hpp"
#include "plugin/commands/status/live_world.hpp"
#include "plugin/commands/status/redraw.hpp"
#include "plugin/commands/status/repository_tree.hpp"
#include "plugin/commands/status/resources.hpp"
#include "text/strings.hpp"
#include "tree/graph.hpp"
#include "tree/outline.hpp"

namespace appset::plugin {
namespace {

using model::Role;
using tree::Node;

constexpr std::chrono::milliseconds between_frames{250};

/// Whether files show a cluster as it was, and not what is to be deployed. A repository may hold the odd
/// object that someone exported.
bool shows_a_cluster(const Loaded& loaded, bool is_directory) {
  std::size_t all = 0;
  std::size_t live = 0;
  for (const auto& manifest : loaded.manifests) {
    const auto& object = *manifest.object;
    if (object.role() != Role::application && object.role() != Role::application_set) continue;
    ++all;
    if (object.metadata().find("uid") || !object.status().members().empty()) ++live;
  }
  return loaded.is_dump || live > (is_directory ? all / 2 : 0);
}

class Tree final : public Command {
 public:
  void declare(Flags& flags) override {
    flags.optional_argument("NAME", name_,
                            "A set, or else an Application; by default every set or entry point");
    flags.choice("--group-by", group_by_, {"step", "cluster", "none"}, "How to group a set's Applications");
    flags.flag("--unhealthy", unhealthy_, "Show only what is not Synced and Healthy");
    flags.flag("--expand", expand_, "Do not fold the healthy branches of a large set");
    flags.flag("--sync-order", sync_order_,
               "Group the resources that a repository deploys by phase and wave");
    flags.flag("-w,--watch", watch_, "Keep the tree up to date until interrupted");
    flags.number("--width", width_, "The columns to fit; by default the terminal's");
    flags.flag("--ascii", ascii_, "Draw in ASCII, as is done where the locale is not UTF-8");
    scripts_.declare(flags);
    flags.choice("-o,--output", output_, {"text", "json", "mermaid", "dot"}, "The format");
    input_.declare(flags);
    expansion_.declare(flags);
  }

  int run(Console& console) override {
    if (watch_ && input_.from_files())
      throw UsageError("--watch follows a cluster, so it does not go with -f");
    if (sync_order_ && !input_.from_files())
      throw UsageError("--sync-order reads a repository, so it needs -f");
    checks_ = health::InstanceChecks(scripts_.load());
    auto loaded = load_to_expand(input_, console);
    planned_ =
        sync_order_ || (!input_.uses_cluster() && !shows_a_cluster(loaded, input_.names_a_directory()));
    if (planned_) return show_repository(loaded, console);
    if (!name_.empty() && roots_in(loaded.world).empty()) throw UsageError(nothing_in(loaded.world));
    if (watch_) {
      // The watches list everything again, so the first listing is freed.
      LiveWorld live(input_.client(), scope_of_watches(loaded.world), loaded.world);
      loaded = Loaded();
      return watch(live, console);
    }
    auto trees = build(loaded.world, {});
    std::vector<std::string> gaps;
    if (input_.uses_cluster()) {
      auto read = read_resources(input_.client(), trees, loaded.world);
      if (!read.coverage.empty()) trees = build(loaded.world, std::move(read.coverage));
      gaps = std::move(read.gaps);
    }
    const auto notes = notes_on(trees, loaded.world, std::move(gaps));
    console.out << draw(std::move(trees), console) << std::flush;
    for (const auto& note : notes) console.print_note(note);
    return 0;
  }

 private:
  int show_repository(const Loaded& loaded, Console& console) const {
    const auto workspace = expansion_.open(input_, loaded, console);
    auto expansion = workspace->expand(input_, loaded, repository::Builds::parents);
    auto trees = repository_trees(expansion, *workspace->expander,
                                  {name_, input_.scope(), sync_order_ && output_ == "text"});
    auto notes = expansion.limits_reached;
    if (trees.empty() && !name_.empty()) throw UsageError(nothing_in(expansion));
    if (trees.empty()) notes.emplace_back("no ApplicationSet or Application was found");
    console.out << draw(std::move(trees), console) << std::flush;
    for (const auto& note : notes) console.print_note(note);
    return 0;
  }

  std::string nothing_in(const repository::Expansion& expansion) const {
    std::vector<model::ObjectPtr> others;
    for (const auto& installation : expansion.installations) {
      for (const auto& set : installation.sets) others.push_back(set.object);
      for (const auto& application : installation.applications) others.push_back(application.object);
    }
    return no_such_set(name_, input_.scope(), others);
  }

  std::vector<model::ObjectPtr> roots_in(const model::World& world) const {
    if (name_.empty()) return world.all(Role::application_set, input_.scope());
    for (const auto role : {Role::application_set, Role::application}) {
      auto found = world.all(role, input_.scope());
      std::erase_if(found, [&](const model::ObjectPtr& object) { return object->name() != name_; });
      if (!found.empty()) return found;
    }
    return {};
  }

  std::string nothing_in(const model::World& world) const {
    return no_such_set(name_, input_.scope(), world.all(Role::application_set));
  }

  std::vector<Node> build(const model::World& world, tree::Coverage coverage) {
    return tree::build_trees(roots_in(world), {world, checks_, input_.now(), std::move(coverage)});
  }

  std::vector<std::string> notes_on(const std::vector<Node>& trees, const model::World& world,
                                    std::vector<std::string> notes) const {
    if (trees.empty() && world.knows(Role::application_set, input_.scope()))
      notes.push_back(nothing_in(world));
    if (trees.empty() && notes.empty()) notes.emplace_back("no ApplicationSet was found");
    for (auto& fault : checks_.faults()) notes.push_back(std::move(fault));
    for (auto& footnote : tree::footnotes(trees)) notes.push_back(std::move(footnote));
    return notes;
  }

  text::TreeStyle style_for(const Console& console) const {
    return {.width = width_ > 0 ? static_cast<std::size_t>(width_) : console.size().columns,
            .ascii = ascii_ || !console.unicode,
            .coloured = console.coloured};
  }

  std::string draw(std::vector<Node> trees, const Console& console) const {
    if (unhealthy_) tree::keep_troubled(trees);
    if (output_ == "mermaid") return tree::to_mermaid(trees);
    if (output_ == "dot") return tree::to_dot(trees);
    if (output_ == "json") {
      auto root = document::Value::map();
      root.set("nodes", tree::to_nodes(trees));
      return to_pretty_json(root);
    }
    using enum tree::Grouping;
    const auto grouping = group_by_ == "step" ? step : group_by_ == "cluster" ? cluster : none;
    auto style = style_for(console);
    style.headings = tree::outline_headings(planned_);
    return text::draw_tree(
        tree::outline(trees, {input_.now(), grouping, !expand_ && !sync_order_, planned_, sync_order_}),
        style);
  }

  /// Watches all namespaces if the first listing was allowed to, since nested sets can be in any of them.
  kube::InformerCache::Options scope_of_watches(const model::World& listed) const {
    const bool everywhere = listed.knows(Role::application_set) && listed.knows(Role::application);
    kube::InformerCache::Options options{.ns = everywhere ? "" : input_.scope()};
    if (!input_.scope().empty()) options.argo_namespaces = {installation_for(listed, input_.scope()).ns};
    return options;
  }

  int watch(LiveWorld& live, Console& console) {
    const bool in_place = console.terminal && output_ == "text";
    Redraw redraw;
    std::vector<Node> trees;
    std::vector<std::string> told;
    std::string last;
    for (bool started = false; console.out; std::this_thread::sleep_for(between_frames)) {
      if (!started && !live.settled()) continue;
      const bool changed = live.take_change();
      if (changed) {
        trees = build(live.world(), live.coverage());
        live.follow(trees);
      }
      // The first frame waits until the resources are listed. A terminal is redrawn even if nothing has
      // changed, to keep the ages current.
      started = started || (changed && live.settled());
      if (!started || (!changed && !in_place)) continue;
      auto notes = notes_on(trees, live.world(), live.gaps());
      const auto body = draw(trees, console);
      const auto footer = in_place ? draw_notes(notes, console) : "";
      if (auto frame = body + footer; frame != last) {
        console.out << (in_place ? redraw.next(body, footer, console.size()) : body + "\n") << std::flush;
        last = std::move(frame);
      }
      for (const auto& note : notes) {
        if (!in_place && !text::is_one_of(note, told)) console.print_note(note);
      }
      told = std::move(notes);
    }
    return 0;
  }

  std::string draw_notes(const std::vector<std::string>& notes, const Console& console) const {
    std::vector<text::TreeNode> lines;
    lines.reserve(notes.size());
    for (const auto& note : notes) lines.push_back({{note, text::Tone::busy}});
    return text::draw_tree(lines, style_for(console));
  }

  Input input_;
  ExpansionOptions expansion_;
  HealthScriptsOption scripts_;
  health::InstanceChecks checks_;
  std::string name_;
  std::string group_by_ = "step";
  std::string output_ = "text";
  int width_ = 0;
  bool unhealthy_ = false;
  bool expand_ = false;
  bool watch_ = false;
  bool ascii_ = false;
  bool sync_order_ = false;
  bool planned_ = false;  ///< Whether the input is a repository, and not a cluster or a dump.
};

}  // namespace

std::unique_ptr<Command> make_tree() {
  return std::make_unique<Tree>();
}

}  // namespace appset::plugin
