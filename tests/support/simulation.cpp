#include "tests/support/simulation.hpp"

#include <algorithm>
#include <memory>
#include <utility>

#include "document/patch.hpp"
#include "model/keys.hpp"

namespace appset::support {

using document::Value;
using model::ObjectPtr;
using model::Role;
using namespace std::chrono_literals;

Simulation::Simulation(model::World initial, text::Time start, std::size_t replica_count)
    : world(std::move(initial)), replicas(replica_count), now(start - 1h) {
  restart_replicas();
  now = start;
}

ObjectPtr Simulation::set(const std::string& name) const {
  return world.find(Role::application_set, "argocd", name);
}

ObjectPtr Simulation::application(const std::string& name) const {
  return world.find(Role::application, "argocd", name);
}

void Simulation::notify(const ObjectPtr& before, const ObjectPtr& after) {
  for (auto& replica : replicas) replica.observe(before, after, world, policy, now);
  if (!before || (after && before->annotations() == after->annotations())) return;
  const auto owner =
      before->role() == Role::application_set ? before->name() : std::string(before->owning_set());
  if (const auto queued = sets_.find(owner); queued != sets_.end()) queued->second.due = now;
}

void Simulation::put(const ObjectPtr& object) {
  const auto before = world.find(object->key());
  world.put(object);
  notify(before, world.find(object->key()));
}

void Simulation::patch(const ObjectPtr& object, const Value& merge_patch) {
  const auto current = world.find(object->key());
  if (!current) return;
  auto root = current->root();
  apply_merge_patch(root, merge_patch);
  put(std::make_shared<model::Object>(std::move(root), object->ns()));
}

void Simulation::erase(const ObjectPtr& object) {
  const auto before = world.find(object->key());
  world.erase(object->key());
  if (before) notify(before, nullptr);
}

void Simulation::restart_replicas() {
  for (auto& replica : replicas) {
    replica = {};
    for (const auto& each : world.all(Role::application)) replica.observe(nullptr, each, world, policy, now);
  }
}

std::vector<std::string> Simulation::ask_together(const std::vector<Write>& writes, const std::string& user,
                                                  bool dry_run) {
  std::map<std::size_t, deletion::Memory*> unanswered;
  for (std::size_t index = 0; index < writes.size(); ++index)
    unanswered.emplace(index, &replicas[random_() % replicas.size()]);
  std::vector<std::string> denials(writes.size());
  const auto is_answered = [&](const auto& entry) {
    const auto& [before, after] = writes[entry.first];
    const deletion::Request request{before, after, Value::map({{"username", user}}), {}, dry_run, true};
    const auto assessment = deletion::assess(request, {world}, policy);
    const auto refusal =
        assessment ? judge(request, *assessment, world, policy, *entry.second, now) : std::nullopt;
    denials[entry.first] = refusal ? refusal->message() : "";
    return !refusal || !refusal->can_wait;
  };
  for (std::erase_if(unanswered, is_answered); !unanswered.empty(); std::erase_if(unanswered, is_answered)) {
    if (while_waiting) while_waiting();
    run_for(250ms);
  }
  return denials;
}

std::vector<std::string> Simulation::send_together(const std::vector<Write>& writes,
                                                   const std::string& user) {
  auto denials = ask_together(writes, user, /*dry_run=*/false);
  for (std::size_t index = 0; index < writes.size(); ++index) {
    const auto& [before, after] = writes[index];
    if (denials[index].empty()) after ? put(after) : erase(before);
  }
  return denials;
}

std::string Simulation::ask(const ObjectPtr& before, const ObjectPtr& after, const std::string& user,
                            bool dry_run) {
  return ask_together({{before, after}}, user, dry_run).front();
}

std::string Simulation::remove(const ObjectPtr& object, const std::string& user) {
  auto denial = ask(object, nullptr, user);
  if (denial.empty()) erase(object);
  return denial;
}

std::string Simulation::write(const ObjectPtr& object, const std::string& user) {
  auto denial = ask(world.find(object->key()), object, user);
  if (denial.empty()) put(object);
  return denial;
}

void Simulation::drop(const std::string& set_name, std::set<std::string> names) {
  sets_[set_name].surplus = std::move(names);
  sets_[set_name].due = now;
}

void Simulation::run_pass(const std::string& set_name, Queued& queued) {
  ++passes;
  queued.due = deletion::Instant::max();
  auto owned = world.owned_by("argocd", set_name);
  for (const auto& each : owned) {
    if (!queued.surplus.contains(each->name()) && !each->annotations().members().empty())
      patch(each, Value::map({{"metadata", Value::map({{"annotations", nullptr}})}}));
  }
  std::ranges::shuffle(owned, random_);
  std::map<std::string, std::string> denials;
  for (const auto& each : owned) {
    if (!queued.surplus.contains(each->name())) continue;
    if (auto denial = remove(each, set_controller); !denial.empty())
      denials[each->name()] = std::move(denial);
  }
  queued.denial = denials.empty() ? "" : denials.begin()->second;
  const bool fails = retries && !denials.empty();
  const auto condition = Value::map({{"type", "ErrorOccurred"},
                                     {"status", fails ? "True" : "False"},
                                     {"message", fails ? queued.denial : ""}});
  if (const auto live = set(set_name))
    patch(live, Value::map({{"status", Value::map({{"conditions", Value::list({condition})}})}}));
  queued.pause = fails ? std::min<std::chrono::milliseconds>(queued.pause * 2, 1000s) : 5ms;
  if (fails) queued.due = std::min(queued.due, now + queued.pause);
}

void Simulation::write_marks(deletion::Memory& replica) {
  deletion::Approvals approvals(world, replica.approvals, deletion::whole_seconds(now));
  for (const auto& [target, mark] : replica.attempts.take_writes(world, approvals, now))
    patch(target, deletion::mark_patch(*target, mark));
}

void Simulation::run_for(std::chrono::milliseconds time) {
  for (const auto end = now + time; now < end; now += 250ms) {
    for (auto& [name, queued] : sets_) {
      if (queued.due <= now) run_pass(name, queued);
    }
    if (!writes_marks) continue;
    for (auto& replica : replicas) write_marks(replica);
  }
}

void Simulation::start_pruning(const std::string& parent, const std::set<std::string>& resources) {
  auto root = application(parent)->root();
  for (auto& each : root.edit("status").edit("resources").edit_items()) {
    if (resources.contains(std::string(each["kind"].text()) + "/" + std::string(each["name"].text())))
      each.set("requiresPruning", true);
  }
  root.set("operation",
           Value::map({{"sync", Value::map({{"prune", true}})}, {"retry", Value::map({{"limit", 5}})}}));
  root.edit("status").set("operationState", Value::map({{"phase", "Running"}}));
  put(std::make_shared<model::Object>(std::move(root), "argocd"));
}

void Simulation::retry(const std::string& parent) {
  patch(application(parent),
        Value::map({{"status", Value::map({{"operationState", Value::map({{"retryCount", 1}})}})}}));
}

}  // namespace appset::support
