#include "deletion/waiting.hpp"

#include <chrono>
#include <cstddef>

namespace appset::deletion {
namespace {

using namespace std::chrono_literals;

// Longer than any wait, and than the pause before a sync's first retry.
constexpr auto lifetime = 20s;
// A wave's prunes are sent in parallel.
constexpr auto together = 2s;
constexpr std::size_t most_remembered = 1000;

}  // namespace

Instant WaitingRequests::note(const model::Object& maker, const model::Object& subject, Instant now) {
  const std::pair key(maker.key(), subject.key());
  if (const auto known = first_asked_.find(key);
      known != first_asked_.end() && now - known->second < lifetime)
    return known->second;
  // What cannot be remembered would wait for ever.
  if (first_asked_.size() >= most_remembered) return now - lifetime;
  return first_asked_[key] = now;
}

bool WaitingRequests::has_company(const model::Object& maker, const model::Object& subject) const {
  const auto own = first_asked_.find({maker.key(), subject.key()});
  if (own == first_asked_.end()) return false;
  for (auto each = first_asked_.lower_bound({maker.key(), {}});
       each != first_asked_.end() && each->first.first == maker.key(); ++each) {
    if (each != own && each->first.second.kind == subject.kind() &&
        std::chrono::abs(each->second - own->second) <= together)
      return true;
  }
  return false;
}

void WaitingRequests::forget_expired(Instant now) {
  std::erase_if(first_asked_, [&](const auto& entry) { return now - entry.second >= lifetime; });
}

}  // namespace appset::deletion
