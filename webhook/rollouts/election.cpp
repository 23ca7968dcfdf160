#include "webhook/rollouts/election.hpp"

namespace appset::webhook {

using document::Value;

std::optional<Value> Election::bid(const Value& lease, Instant now, text::Time wall_clock) {
  const auto& spec = lease["spec"];
  if (spec != seen_) {
    seen_ = spec;
    seen_since_ = now;
  }
  const auto holder = spec["holderIdentity"].text();
  const std::chrono::seconds its_term(spec["leaseDurationSeconds"].integer().value_or(0));
  if (!holder.empty() && holder != identity_ && now - seen_since_ < its_term) return std::nullopt;

  auto micro_time = text::format_time(wall_clock);
  micro_time.insert(micro_time.size() - 1, ".000000");
  auto claim = Value::map(
      {{"holderIdentity", identity_}, {"leaseDurationSeconds", term_.count()}, {"renewTime", micro_time}});
  if (holder != identity_) claim.set("acquireTime", micro_time);
  auto patch = Value::map({{"spec", std::move(claim)}});
  if (!lease.is_null()) patch.edit("metadata").set("resourceVersion", lease["metadata"]["resourceVersion"]);
  return patch;
}

}  // namespace appset::webhook
