#include "plugin/review/review.hpp"

#include <algorithm>
#include <iterator>
#include <map>

#include "files/parallel.hpp"
#include "plugin/review/file_names.hpp"
#include "rules/judge.hpp"

namespace appset::plugin {
namespace {

void plan_mends(Review& review) {
  struct Wanted {
    std::vector<std::size_t> findings;
    std::vector<document::Change> changes;
  };
  std::map<const document::Source*, Wanted> by_source;
  review.mends.resize(review.findings.size());
  for (std::size_t index = 0; index < review.findings.size(); ++index) {
    auto& finding = review.findings[index];
    const auto& object = review.object_of(index);
    if (finding.fix && !is_on_disk(object.source().get())) finding.fix.reset();
    if (!finding.fix) continue;
    auto& wanted = by_source[object.source().get()];
    wanted.findings.push_back(index);
    wanted.changes.push_back({object.root(), finding.path, finding.fix->target == rules::Fix::Target::key,
                              finding.fix->replacement});
  }
  for (const auto& [source, wanted] : by_source) {
    auto mends = document::plan_mends(*source, wanted.changes);
    for (std::size_t at = 0; at < mends.size(); ++at) {
      if (mends[at].edits.empty()) review.findings[wanted.findings[at]].fix.reset();
      review.mends[wanted.findings[at]] = std::move(mends[at]);
    }
  }
}

}  // namespace

Review review(std::vector<model::Manifest> manifests, const rules::Context& context,
              std::optional<Baseline> baseline) {
  std::vector<rules::Verdict> verdicts(manifests.size());
  files::for_each_in_parallel(manifests.size(), [&](std::size_t index) {
    verdicts[index] = judge(*manifests[index].object, context, manifests[index].standing);
  });
  Review result{.judged = std::move(manifests)};
  for (std::size_t owner = 0; owner < verdicts.size(); ++owner) {
    for (auto& finding : verdicts[owner].findings) {
      if (baseline && baseline->take(finding, *result.judged[owner].object)) {
        ++result.in_baseline;
      } else {
        result.findings.push_back(std::move(finding));
        result.owners.push_back(owner);
      }
    }
    std::ranges::move(verdicts[owner].unchecked, std::back_inserter(result.unchecked));
  }
  if (baseline) result.unneeded_entries = baseline->unneeded(result.judged);
  plan_mends(result);
  return result;
}

}  // namespace appset::plugin
