#include "webhook/transport/connections.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace appset::webhook {
namespace {

// Shedding takes a moment, so it keeps this far ahead of the need.
std::size_t less_headroom(std::size_t most) {
  return most - most / 16;
}

}  // namespace

Connections::Entry::Entry(Connections& connections, std::function<void()> alert, Clock::time_point now)
    : connections_(connections), alert_(std::move(alert)), since_(now) {
  const std::scoped_lock lock(connections_.mutex_);
  place_ = connections_.entries_.insert(connections_.entries_.end(), this);
}

Connections::Entry::~Entry() {
  const std::scoped_lock lock(connections_.mutex_);
  connections_.bytes_ -= bytes_;
  connections_.entries_.erase(place_);
}

void Connections::Entry::enter(Phase phase, Clock::time_point now) {
  since_.store(now, std::memory_order_relaxed);
  phase_.store(phase, std::memory_order_relaxed);
}

Connections::Grant Connections::Entry::hold(std::size_t bytes, Clock::time_point now) {
  if (bytes == bytes_) return Grant::now;
  const std::scoped_lock lock(connections_.mutex_);
  const auto grant = bytes < bytes_ ? Grant::now : connections_.make_room(*this, bytes, now);
  if (grant == Grant::now) connections_.bytes_ += bytes - std::exchange(bytes_, bytes);
  return grant;
}

std::size_t Connections::staying(const Measure& measure) const {
  std::size_t total = 0;
  for (const auto* entry : entries_) total += entry->shed_ ? 0 : measure(*entry);
  return total;
}

Connections::Entry* Connections::choose(const Measure& measure, Clock::time_point now) const {
  struct Group {
    std::size_t total = 0;
    double worst_cost = 0;
    Entry* worst = nullptr;
  };
  std::array<Group, static_cast<std::size_t>(Phase::deferred)> groups;
  for (auto* entry : entries_) {
    const Phase phase = entry->phase_;
    const auto amount = measure(*entry);
    if (entry->shed_ || phase == Phase::deferred || amount == 0) continue;
    auto& group = groups.at(static_cast<std::size_t>(phase));
    group.total += amount;
    const auto cost =
        static_cast<double>(amount) * std::chrono::duration<double>(now - entry->since()).count();
    if (group.worst && cost <= group.worst_cost) continue;
    group.worst = entry;
    group.worst_cost = cost;
  }
  return std::ranges::max(groups, {}, &Group::total).worst;
}

void Connections::shed(Entry& entry) {
  entry.shed_ = true;
  entry.alert_();
}

Connections::Grant Connections::make_room(const Entry& asking, std::size_t bytes, Clock::time_point now) {
  const auto total = bytes_ - asking.bytes_ + bytes;
  if (total <= less_headroom(most_bytes_)) return Grant::now;
  const auto fixed =
      staying([](const Entry& each) { return each.phase_ == Phase::deferred ? each.bytes_ : 0; });
  if (fixed + bytes > most_bytes_) return Grant::never;

  const Measure held = [&](const Entry& each) { return &each == &asking ? bytes : each.bytes_; };
  for (auto left = staying(held); left > less_headroom(most_bytes_);) {
    auto* chosen = choose(held, now);
    if (!chosen || chosen == &asking) {
      if (left > most_bytes_) return Grant::never;
      break;
    }
    left -= std::min(left, chosen->bytes_);
    shed(*chosen);
  }
  return total <= most_bytes_ ? Grant::now : Grant::soon;
}

bool Connections::make_way(std::size_t most, Clock::time_point now) {
  const std::scoped_lock lock(mutex_);
  if (entries_.size() < less_headroom(most)) return true;
  const Measure one = [](const Entry&) { return std::size_t{1}; };
  for (auto left = staying(one); left >= less_headroom(most); --left) {
    auto* chosen = choose(one, now);
    if (!chosen) break;
    shed(*chosen);
  }
  return entries_.size() < most;
}

std::size_t Connections::size() const {
  const std::scoped_lock lock(mutex_);
  return entries_.size();
}

std::size_t Connections::bytes() const {
  const std::scoped_lock lock(mutex_);
  return bytes_;
}

}  // namespace appset::webhook
