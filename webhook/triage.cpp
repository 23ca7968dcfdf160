#include "webhook/triage.hpp"

#include <algorithm>

#include "webhook/log.hpp"
#include "webhook/review_cost.hpp"

namespace appset::webhook {
namespace {

// More would keep a loop's other connections waiting, even if there is room for it.
constexpr std::size_t most_parsed_in_a_hurry = std::size_t{2} << 20;

// In a hurry, a small body is taken for the worst of its size. The sum that counts is always the exact one.
std::size_t reckon(const HttpRequest& request) {
  if (request.room.tree_bytes > 0) return request.room.tree_bytes;
  const auto worst = most_memory_to_parse(request.body.size());
  return request.room.hurried && worst <= request.room.bytes / 3 ? worst : memory_to_parse(request.body);
}

HttpResponse deferred(const HttpRequest& request, std::size_t tree, std::size_t for_judging) {
  return {.deferral = Deferral{tenant_of(request.body), tree + for_judging, tree}};
}

}  // namespace

HttpResponse triage(const HttpRequest& request, Metrics& metrics,
                    const std::function<HttpResponse(RenderBudget&)>& attempt) {
  const auto& room = request.room;
  const auto tree = reckon(request);
  if (tree > room.bytes || (room.hurried && tree > most_parsed_in_a_hurry)) {
    // With no room to render in, a set would be parsed only to be deferred again.
    return deferred(request, tree,
                    std::min(RenderBudget::middle_bytes(), std::max(room.most_bytes, tree) - tree));
  }
  RenderBudget budget(
      {.bytes = room.bytes - tree, .most_bytes = room.most_bytes - tree, .hurried = room.hurried});
  try {
    return attempt(budget);
  } catch (const RenderBudget::Outgrown& outgrown) {
    return deferred(request, memory_to_parse(request.body), outgrown.wanted_bytes);
  } catch (const RenderBudget::OutOfTime&) {
    metrics.count_overload(Overload::time);
    log::warning("a review ran out of time", {{"tenant", tenant_of(request.body)}});
    return {503, "judging this object takes too long\n"};
  }
}

}  // namespace appset::webhook
