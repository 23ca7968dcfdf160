#include "render/versions.hpp"

#include <algorithm>
#include <map>
#include <string_view>

#include <fmt/format.h>

namespace appset::render {

bool has(const model::Since& since, const document::Path& path, Context& context) {
  const auto answer = support(context.installation.version, since);
  if (answer == model::Support::unknown) {
    const auto release = last_without(since);
    if (!context.older || release > context.older->release) context.older = {release, path};
  }
  return answer != model::Support::no;
}

void keep_what_agrees(Result& result, const Result& older, const document::Path& path,
                      const model::VersionRange& version) {
  result.steps += older.steps;
  if (!result.failures.empty() && !older.failures.empty()) return;

  std::multimap<std::string_view, const document::Value*> others;
  for (const auto& each : older.applications) others.emplace(each.name(), &each.object());
  const auto dropped = std::erase_if(result.applications, [&](const Application& each) {
    const auto [first, last] = others.equal_range(each.name());
    return std::none_of(first, last, [&](const auto& other) { return *other.second == each.object(); });
  });
  if (dropped == 0 && result.applications.size() == others.size() && result.outcome() == older.outcome())
    return;

  result.failures.clear();
  result.remarks.clear();
  auto reason = fmt::format("it differs between the releases of Argo CD {}; say which with --argocd-version",
                            version.text());
  if (std::ranges::count(result.unknowns, reason, &Unknown::reason) == 0)
    result.unknowns.push_back({Unknown::Kind::generator, {path}, std::move(reason)});
}

}  // namespace appset::render
