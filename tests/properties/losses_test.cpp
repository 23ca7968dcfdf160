// `diff` reads two states of a repository. The guard meets the same change as Argo CD's requests, one by one.

#include <algorithm>
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include "tests/core/deletion/objects.hpp"
#include "tests/properties/trial.hpp"

namespace appset::properties {
namespace {

using namespace deletion::objects;
using namespace std::chrono_literals;
using support::object_in;

constexpr auto url = "https://git.example.com/a.git";

enum class Fate { stays, dropped, moved, loses_claim };

struct Member {
  std::string name;
  Fate fate = Fate::stays;
};

/// A list set, or with no name the root's own children.
struct Group {
  std::string set;
  std::vector<Member> members;
  bool removed = false;
  bool approved = false;
};

struct Change {
  std::vector<Group> groups;
  bool with_data = false;
  bool children_have_finalizers = true;
  std::string policy;
};

Change any_change(generate::Dice& dice) {
  Change change{.with_data = dice.one_in(2), .children_have_finalizers = !dice.one_in(5)};
  change.policy = fmt::format("deletion: {{maxApplications: {}, protected: [{{name: {}}}]}}\n",
                              dice.pick({"3", "10"}), dice.one_in(5) ? "shop-1" : "none");
  for (const auto* set : {"", "shop", "bank"}) {
    Group group{set, {}, *set != '\0' && dice.one_in(10), *set != '\0' && dice.one_in(5)};
    const auto fate = dice.pick(std::vector{Fate::dropped, Fate::dropped, Fate::moved, Fate::loses_claim});
    const auto rarity = dice.pick(std::vector<std::size_t>{1, 3, 3, 100, 100});
    for (const auto& name : numbered(*set == '\0' ? "child" : set, 1, static_cast<int>(1 + dice.below(5)))) {
      const bool is_hit = dice.one_in(rarity) && (fate != Fate::loses_claim || change.with_data);
      group.members.push_back({name, group.removed ? Fate::dropped : is_hit ? fate : Fate::stays});
    }
    change.groups.push_back(std::move(group));
  }
  return change;
}

std::string spec_of(const std::string& path, const std::string& ns) {
  return fmt::format(
      "{{project: default, source: {{repoURL: '{}', path: '{}'}}, destination: {{name: in-cluster, "
      "namespace: '{}'}}, syncPolicy: {{automated: {{prune: true}}}}}}",
      url, path, ns);
}

std::string namespace_of(const Member& member, bool later) {
  return later && member.fate == Fate::moved ? "other" : "apps";
}

std::string application_of(const Member& member, bool later, bool with_finalizer) {
  return fmt::format(
      "---\n{{apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {{name: {}, namespace: "
      "argocd, finalizers: [{}]}}, spec: {}}}\n",
      member.name, with_finalizer ? "resources-finalizer.argocd.argoproj.io" : "",
      spec_of("apps/" + member.name, namespace_of(member, later)));
}

std::string set_of(const Group& group, bool later) {
  std::string rows;
  for (const auto& member : group.members) {
    if (!later || member.fate != Fate::dropped)
      rows += fmt::format("{{name: {}, ns: {}}},", member.name, namespace_of(member, later));
  }
  return merged(
      fmt::format(
          "{{apiVersion: argoproj.io/v1alpha1, kind: ApplicationSet, metadata: {{name: {}, namespace: "
          "argocd}}, spec: {{generators: [{{list: {{elements: [{}]}}}}], template: {{metadata: "
          "{{name: '{{{{name}}}}'}}, spec: {}}}}}}}",
          group.set, rows, spec_of("apps/{{name}}", "{{ns}}")),
      group.approved ? approving("*") : "{}");
}

std::string root_application() {
  return fmt::format(
      "---\n{{apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {{name: root, namespace: "
      "argocd}}, spec: {}}}\n",
      spec_of("root", "argocd"));
}

void write_repository(const support::Scratch& folder, const Change& change, bool later) {
  const auto config_map = [](const std::string& name) {
    return fmt::format("---\n{{apiVersion: v1, kind: ConfigMap, metadata: {{name: {}}}}}\n", name);
  };
  auto deployed = config_map("root");
  for (const auto& group : change.groups) {
    if (!group.set.empty() && !(later && group.removed)) deployed += set_of(group, later);
    for (const auto& member : group.members) {
      if (group.set.empty() && (!later || member.fate != Fate::dropped))
        deployed += application_of(member, later, change.children_have_finalizers);
      auto workloads = config_map(member.name);
      if (change.with_data && (!later || member.fate != Fate::loses_claim))
        workloads += fmt::format(
            "---\n{{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {{name: {}}}}}\n", member.name);
      folder.write("apps/" + member.name + "/all.yaml", workloads);
    }
  }
  folder.write("root/all.yaml", deployed);
  folder.write("root.yaml", root_application());
}

int status_of_diff(const Change& change) {
  const support::Scratch before;
  const support::Scratch after;
  const support::Scratch settings;
  write_repository(before, change, false);
  write_repository(after, change, true);
  const auto outcome = plugin::appset(
      {"diff", "--from", before.path(), "-f", after.path(), "--from-repo",
       fmt::format("{}={}", url, before.path()), "--repo", fmt::format("{}={}", url, after.path()), "--now",
       text::format_time(noon), "--policy",
       settings.write("policy.yaml", "apiVersion: appset-guard.io/v1\nkind: Policy\n" + change.policy)});
  EXPECT_NE(outcome.status, 2) << outcome.err;
  return outcome.status;
}

/// Plays a change as Argo CD does: the root's prunes, its applies, the sets' passes, and the workloads'
/// syncs.
class Play {
 public:
  explicit Play(const Change& change) : change_(change), cluster_(deployed()) {
    cluster_.policy = policy_with(change.policy);
  }

  bool is_refused() { return !prune_root() || !apply_root() || !pass_sets() || !prune_claims(); }

 private:
  using Write = Cluster::Write;

  std::string live(const Group& group, const Member& member, bool later) const {
    const auto written =
        application_of(member, later, !group.set.empty() || change_.children_have_finalizers);
    return merged(merged(written, group.set.empty()
                                      ? tracked("root", "argoproj.io/Application", "argocd/" + member.name)
                                      : owned_by(group.set)),
                  change_.with_data ? deploying({"PersistentVolumeClaim/" + member.name}) : "{}");
  }

  static std::string live(const Group& group, bool later) {
    return merged(set_of(group, later), tracked("root", "argoproj.io/ApplicationSet", "argocd/" + group.set));
  }

  std::string deployed() const {
    std::string yaml;
    std::set<std::string> listed;
    for (const auto& group : change_.groups) {
      if (!group.set.empty()) yaml += live(group, false);
      for (const auto& member : group.members) {
        yaml += live(group, member, false);
        listed.insert(group.set.empty() ? "Application/" + member.name : "ApplicationSet/" + group.set);
      }
    }
    return yaml + merged(root_application(), deploying(listed));
  }

  bool goes_through(const std::vector<Write>& writes, const std::string& user) {
    return std::ranges::all_of(cluster_.send_together(writes, user), &std::string::empty);
  }

  Write edit(const std::string& yaml) const {
    const auto after = object_in(yaml);
    return {cluster_.world.find(after->key()), after};
  }

  bool prune_root() {
    std::vector<Write> writes;
    std::set<std::string> marked;
    for (const auto& group : change_.groups) {
      if (group.removed) writes.push_back({cluster_.set(group.set)});
      for (const auto& member : group.members) {
        if (group.set.empty() && member.fate == Fate::dropped)
          writes.push_back({cluster_.application(member.name)});
      }
    }
    for (const auto& each : writes) marked.insert(each.before->kind() + "/" + each.before->name());
    cluster_.start_pruning("root", marked);
    if (!goes_through(writes, Cluster::application_controller)) return false;
    for (const auto& group : change_.groups) {
      for (const auto& orphan : cluster_.world.owned_by("argocd", group.removed ? group.set : ""))
        cluster_.erase(orphan);
    }
    return true;
  }

  std::vector<Write> moves(bool of_sets) const {
    std::vector<Write> writes;
    for (const auto& group : change_.groups) {
      for (const auto& member : group.members) {
        if (member.fate == Fate::moved && group.set.empty() != of_sets)
          writes.push_back(edit(live(group, member, true)));
      }
    }
    return writes;
  }

  bool apply_root() {
    cluster_.start_pruning("root", {});
    auto writes = moves(false);
    for (const auto& group : change_.groups) {
      if (!group.set.empty() && !group.removed) writes.push_back(edit(live(group, true)));
    }
    return goes_through(writes, Cluster::application_controller);
  }

  bool pass_sets() {
    auto writes = moves(true);
    for (const auto& group : change_.groups) {
      for (const auto& member : group.members) {
        if (!group.set.empty() && !group.removed && member.fate == Fate::dropped)
          writes.push_back({cluster_.application(member.name)});
      }
    }
    // The first pass only shows what the controller wants.
    if (goes_through(writes, Cluster::set_controller)) return true;
    std::erase_if(writes, [&](const Write& each) { return !cluster_.world.find(each.before->key()); });
    cluster_.run_for(4s);
    return goes_through(writes, Cluster::set_controller);
  }

  bool prune_claims() {
    std::vector<Write> writes;
    for (const auto& group : change_.groups) {
      for (const auto& member : group.members) {
        if (member.fate != Fate::loses_claim) continue;
        cluster_.start_pruning(member.name, {"PersistentVolumeClaim/" + member.name});
        writes.push_back({claim(member.name, member.name)});
      }
    }
    return goes_through(writes, Cluster::application_controller);
  }

  const Change& change_;
  Cluster cluster_;
};

TEST(DiffAndGuard, GiveTheSameVerdict) {
  for_all(40, {"refused", "a loss that is admitted"}, [](Trial& trial) {
    const auto change = any_change(trial.dice());
    std::string story = change.policy + (change.with_data ? "with data\n" : "");
    bool loses = false;
    for (const auto& group : change.groups) {
      story += fmt::format("set '{}', removed {}, approved {}:", group.set, group.removed, group.approved);
      for (const auto& member : group.members) story += fmt::format(" {}", static_cast<int>(member.fate));
      story += '\n';
      loses = loses ||
              std::ranges::any_of(group.members, [](const Member& each) { return each.fate != Fate::stays; });
    }
    const bool refused = Play(change).is_refused();
    EXPECT_EQ(status_of_diff(change) == 3, refused) << story;
    trial.reach("refused", refused);
    trial.reach("a loss that is admitted", loses && !refused);
  });
}

}  // namespace
}  // namespace appset::properties
