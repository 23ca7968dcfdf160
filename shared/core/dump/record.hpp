#pragma once

#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "document/value.hpp"
#include "model/object.hpp"
#include "model/version.hpp"
#include "model/world.hpp"
#include "text/time.hpp"

// A dump's first item says what was read, so that "none" and "not allowed to look" stay apart in the file.
namespace appset::dump {

struct DumpRecord {
  text::Time captured;
  /// The roles and namespaces of which the dump holds every object. An empty namespace stands for all.
  std::set<std::pair<model::Role, std::string>> complete;
  std::vector<std::string> gaps;
  model::VersionsByNamespace argocd_versions{};

  document::Value to_value() const;
};

bool is_dump_record(const model::Object& object);
bool has_dump_record(const model::World& world);

/// If there are records, the World then counts as complete only what they list as complete, and follows
/// their versions of Argo CD. Returns their gaps.
std::vector<std::string> apply_dump_records(std::span<const model::ObjectPtr> records, model::World& world);

}  // namespace appset::dump
