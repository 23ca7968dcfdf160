#include "repository/expansion/build_order.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <string>

#include "text/strings.hpp"

namespace appset::repository {
namespace {

using Sources = std::vector<const Candidate*>;

/// The values of the keys that end in `path`, as `chartPath` does.
std::vector<std::string> paths_in(std::string_view yaml) {
  constexpr std::string_view key = "ath: ";
  std::vector<std::string> paths;
  for (auto at = yaml.find(key); at != std::string_view::npos; at = yaml.find(key, at)) {
    at += key.size();
    const auto value = yaml.substr(at, yaml.find_first_of("\n,}#", at) - at);
    paths.emplace_back(text::trim(value, " \r\"'./"));
  }
  return paths;
}

class NamedPaths {
 public:
  /// Those that the sources' files name, but for each source's own.
  std::set<std::string_view> by(const Sources& sources) {
    std::set<std::string_view> named;
    for (const auto* source : sources) {
      for (const auto& [repository, path] : source->entry_point.reach.files) {
        const auto [known, is_new] = by_file_.try_emplace({repository.get(), path});
        if (is_new && may_be_rendered(path)) known->second = paths_in(text_of(*repository, path));
        for (const auto& each : known->second) {
          if (each != source->entry_point.path) named.insert(each);
        }
      }
    }
    return named;
  }

 private:
  std::map<std::pair<const FileView*, std::string_view>, std::vector<std::string>> by_file_;
};

}  // namespace

std::vector<Sources> in_build_order(std::span<const Candidate* const> sources, ArgoFiles& argo_files) {
  Sources waiting;
  Sources last;
  for (const auto* source : sources)
    (argo_files.in(source->entry_point.reach) == Mention::sets_or_applications ? waiting : last)
        .push_back(source);

  std::vector<Sources> rounds;
  for (NamedPaths named_paths; !waiting.empty();) {
    const auto named = named_paths.by(waiting);
    auto later = std::ranges::stable_partition(waiting, [&](const Candidate* each) {
                   return !named.contains(each->entry_point.path);
                 }).begin();
    // In a cycle, any may go first.
    if (later == waiting.begin()) later = waiting.end();
    rounds.emplace_back(waiting.begin(), later);
    waiting.erase(waiting.begin(), later);
  }
  rounds.push_back(std::move(last));
  for (auto& round : rounds)
    std::ranges::stable_sort(round, {},
                             [](const Candidate* each) { return each->entry_point.reach.files.size(); });
  return rounds;
}

}  // namespace appset::repository
