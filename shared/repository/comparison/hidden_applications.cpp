#include "repository/comparison/hidden_applications.hpp"

#include <algorithm>
#include <set>
#include <string>

#include <re2/re2.h>

#include "model/application_view.hpp"
#include "repository/comparison/changed_files.hpp"
#include "repository/expansion/argo_objects.hpp"
#include "text/strings.hpp"

namespace appset::repository {
namespace {

using diff::Remark;
using manifests::Outcome;

/// What a build is given: `options`, and the files of its reach.
std::string inputs_of(const Reach& reach, std::string options = {}) {
  for (const auto& [repository, path] : reach.files) {
    if (may_be_rendered(path)) options.append("\n").append(text_of(*repository, path));
  }
  return options;
}

bool names_the_checkout_as_a_source(const std::string& inputs, Repositories& repositories) {
  static const RE2 url(R"(((?:https?://|ssh://|\bgit@)[^\s"',;\\}\]]+))");
  if (!has_source_url(inputs)) return false;
  std::set<std::string> urls;
  std::string found;
  for (re2::StringPiece rest = inputs; RE2::FindAndConsume(&rest, url, &found);) urls.insert(found);
  return std::ranges::any_of(urls, [&](const std::string& each) { return repositories.is_checkout(each); });
}

class Search {
 public:
  explicit Search(const Side& side) : side_(side) {
    for_each_deployed(side.expansion, [&](const auto&, const Deployed& each) {
      if (!is_set_or_application(*each.object)) return;
      parents_.insert(each.parent);
      entry_points_.insert(each.entry_point);
    });
    for (const auto& installation : side.expansion.installations) add(installation);
  }

  std::vector<Remark> remarks;
  diff::SourcePatterns patterns{{diff::SourcePattern::Kind::folder, "**", "", "**"}};

 private:
  void add(const Installation& installation) {
    for (const auto& each : installation.entry_points) {
      if (each.manifests->outcome() != Outcome::rendered && !entry_points_.contains(&each))
        add({.kind = "Entry point", .name = each.name}, installation, inputs_of(each.reach));
    }
    for (const auto& each : installation.applications) {
      if (each.manifests && each.manifests->outcome() == Outcome::unknown && !parents_.contains(&each))
        add(each.object->key(), installation, inputs_of(each.reach, options_of(*each.object)));
    }
  }

  void add(model::ObjectKey subject, const Installation& installation, const std::string& inputs) {
    if (!seen_.insert(subject).second || !names_the_checkout_as_a_source(inputs, side_.expander.repositories))
      return;
    remarks.push_back({Remark::Kind::unknown, std::move(subject), installation.name, ""});
    patterns.merge(diff::patterns_in_text(inputs));
  }

  const Side& side_;
  // Those with sets or Applications that are known.
  std::set<const Deployed*> parents_;
  std::set<const EntryPoint*> entry_points_;
  std::set<model::ObjectKey> seen_;
};

void drop_files_that_are_read(std::set<std::string>& files, const Side& side) {
  const auto drop = [&](const Reach& reach) {
    for (const auto& [repository, path] : reach.files) files.erase(repository->name_of(path));
  };
  for (const auto& installation : side.expansion.installations) {
    for (const auto& each : installation.entry_points) drop(each.reach);
    for (const auto& each : installation.applications) drop(each.reach);
  }
}

}  // namespace

std::vector<Remark> remarks_on_hidden_applications(const Side& before, const Side& after,
                                                   PossibleReach& reach) {
  Search search(after);
  if (search.remarks.empty()) return {};
  auto files = reach.all_changes_in(search.patterns);
  drop_files_that_are_read(files, before);
  drop_files_that_are_read(files, after);
  if (files.empty()) return {};
  for (auto& remark : search.remarks) {
    remark.text = "unknown: it cannot be built, and Applications that it gives may read " +
                  listed_files({files.begin(), files.end()});
  }
  return std::move(search.remarks);
}

}  // namespace appset::repository
