#include "repository/comparison/root_changes.hpp"

#include <set>
#include <string>
#include <utility>

#include "deletion/threat.hpp"
#include "diff/resources.hpp"
#include "diff/shown.hpp"
#include "diff/update.hpp"
#include "repository/comparison/changed_files.hpp"
#include "text/strings.hpp"

namespace appset::repository {
namespace {

using diff::Remark;
using manifests::Outcome;

/// Others add to a live object's metadata, and we never read a live Secret's values.
std::optional<Remark> change_of(const model::Object& before, const model::Object& after) {
  const bool is_live = diff::is_live(before);
  if (is_live && before.is_secret()) {
    if (before.role() != model::Role::cluster_secret || !deletion::is_cluster_change(before, &after))
      return std::nullopt;
    return Remark{Remark::Kind::changed, after.key(), "", "it is changed"};
  }
  auto earlier = diff::comparable_resource(before, before.key());
  auto later = diff::comparable_resource(after, after.key());
  if (is_live) later.set("metadata", earlier["metadata"]);
  const auto fields = diff::changes_between(earlier, later, diff::Lists::by_name);
  if (fields.empty()) return std::nullopt;
  redact::Redactor redactor(earlier);
  redactor.learn(later);
  Remark remark{Remark::Kind::changed, after.key(), "", "it is changed"};
  for (const auto& field : diff::show(earlier, later, fields, redactor).fields)
    remark.details.insert(remark.details.end(), field.lines.begin(), field.lines.end());
  return remark;
}

std::optional<Remark> remark_on(const EntryPoint* earlier, const EntryPoint* later) {
  const auto outcome_of = [](const EntryPoint* each) {
    return each ? each->manifests->outcome() : Outcome::rendered;
  };
  const auto* faulty = outcome_of(later) != Outcome::rendered ? later : earlier;
  if (outcome_of(faulty) == Outcome::rendered) return std::nullopt;
  const auto files = changed_files(earlier ? earlier->reach : Reach(), later ? later->reach : Reach());
  if (files.empty()) return std::nullopt;
  Remark remark{Remark::Kind::unknown,
                {.kind = "Entry point", .name = faulty->name},
                "",
                "unknown: it cannot be built in full, and the change touches " + listed_files(files)};
  // A chart that has never built may only lack the values that people give it.
  if (outcome_of(later) == Outcome::failed && earlier && outcome_of(earlier) != Outcome::failed) {
    remark.kind = Remark::Kind::failure;
    remark.text = "it fails to build, so it cannot be applied";
  }
  for (const auto& problem : faulty->manifests->problems) {
    if (!text::is_one_of(problem.message, remark.details)) remark.details.push_back(problem.message);
  }
  return remark;
}

}  // namespace

std::optional<Remark> remark_on(const Deployed* earlier, const Deployed* later, const Removal& removal) {
  const auto& subject = later ? *later : *earlier;
  const auto& key = subject.object->key();
  if (!later && removal.kind == Removal::Kind::undecided)
    return Remark{Remark::Kind::unknown, key, "", "unknown: it may be deleted; " + removal.reason};
  if (!later && removal.kind == Removal::Kind::orphaned)
    return Remark{Remark::Kind::kept, key, "", "it stays: " + removal.reason};
  if (subject.object->role() == model::Role::application_set) {
    if (later || removal.reason.empty()) return std::nullopt;
    return Remark{Remark::Kind::removed, key, "", removal.reason};
  }
  if (subject.parent) return std::nullopt;
  if (!earlier) return Remark{Remark::Kind::created, key, "", "it is new"};
  if (later) return change_of(*earlier->object, *later->object);
  if (removal.kind == Removal::Kind::kept) return std::nullopt;
  return Remark{Remark::Kind::removed, key, "", "it is removed"};
}

std::vector<Remark> remarks_on_entry_points(const Side& before, const Side& after) {
  std::vector<Remark> remarks;
  std::set<std::string> seen;
  for (const auto* side : {&after, &before}) {
    for (const auto& installation : side->expansion.installations) {
      for (const auto& entry_point : installation.entry_points) {
        if (entry_point.manifests->outcome() == Outcome::rendered ||
            !seen.insert(side->relative(entry_point.name)).second)
          continue;
        auto remark = side == &after ? remark_on(same_entry_point(entry_point, after, before), &entry_point)
                                     : remark_on(&entry_point, same_entry_point(entry_point, before, after));
        if (!remark) continue;
        remark->installation = installation.name;
        remarks.push_back(*std::move(remark));
      }
    }
  }
  return remarks;
}

}  // namespace appset::repository
