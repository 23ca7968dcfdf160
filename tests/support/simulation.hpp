#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <map>
#include <random>
#include <set>
#include <string>
#include <vector>

#include "deletion/guard.hpp"
#include "model/world.hpp"
#include "policy/policy.hpp"

namespace appset::support {

/// A cluster whose requests go through the deletion guard's decisions, on replicas that take turns at random,
/// with Argo CD's controllers as far as the guard meets them. Time passes only when it is told to.
class Simulation {
 public:
  static constexpr auto set_controller = "argocd-applicationset-controller";
  static constexpr auto application_controller = "argocd-application-controller";

  Simulation(model::World initial, text::Time start, std::size_t replica_count = 1);

  /// A set or an Application in the namespace argocd, or null.
  model::ObjectPtr set(const std::string& name) const;
  model::ObjectPtr application(const std::string& name) const;
  std::size_t applications() const { return world.all(model::Role::application).size(); }

  // These change the cluster without asking the guard. The replicas see it.
  void put(const model::ObjectPtr& object);
  void patch(const model::ObjectPtr& object, const document::Value& merge_patch);
  void erase(const model::ObjectPtr& object);
  void restart_replicas();

  struct Write {
    model::ObjectPtr before;
    model::ObjectPtr after{};
  };

  /// Sends requests at once, and carries out those that are admitted. Gives each one's denial, or "".
  std::vector<std::string> send_together(const std::vector<Write>& writes, const std::string& user);

  // Each returns the denial, or "" if the request is admitted. Time passes while a request waits.
  std::string ask(const model::ObjectPtr& before, const model::ObjectPtr& after, const std::string& user,
                  bool dry_run = false);
  /// These also carry the request out.
  std::string remove(const model::ObjectPtr& object, const std::string& user = "kim");
  std::string write(const model::ObjectPtr& object, const std::string& user = "kim");

  /// From now on the set no longer generates these, and generates all its others. It makes a pass soon.
  void drop(const std::string& set_name, std::set<std::string> names);
  /// Lets the set controller and the replicas' writers of marks run.
  void run_for(std::chrono::milliseconds time);
  /// The first denial by name of a set's last pass.
  std::string denial_of(const std::string& set_name) { return sets_[set_name].denial; }

  /// Starts a sync that prunes these entries of the parent's status, each `KIND/NAME`.
  void start_pruning(const std::string& parent, const std::set<std::string>& resources);
  /// Has the parent's sync go into its next try.
  void retry(const std::string& parent);

  model::World world;
  policy::Policy policy;
  std::vector<deletion::Memory> replicas;
  deletion::Instant now;
  bool writes_marks = true;
  /// From Argo CD 3.5, a refused deletion is tried again, and shows in the set's condition.
  bool retries = true;
  std::size_t passes = 0;
  /// Called four times a second while a request waits.
  std::function<void()> while_waiting;

 private:
  struct Queued {
    std::set<std::string> surplus;
    deletion::Instant due = deletion::Instant::max();
    std::chrono::milliseconds pause{5};
    std::string denial;
  };

  std::vector<std::string> ask_together(const std::vector<Write>& writes, const std::string& user,
                                        bool dry_run);
  void notify(const model::ObjectPtr& before, const model::ObjectPtr& after);
  void run_pass(const std::string& set_name, Queued& queued);
  void write_marks(deletion::Memory& replica);

  std::map<std::string, Queued> sets_;
  std::mt19937 random_{1};  // NOLINT(bugprone-random-generator-seed): the same run every time.
};

}  // namespace appset::support
