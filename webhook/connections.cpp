#include "webhook/connections.hpp"

#include <sys/socket.h>

namespace appset::webhook {

Connections::Entry::Entry(Connections& connections, int socket, Clock::duration allowed)
    : connections_(connections), socket_(socket), deadline_(Clock::now() + allowed) {
  const std::scoped_lock lock(connections_.mutex_);
  place_ = connections_.entries_.insert(connections_.entries_.end(), this);
}

Connections::Entry::~Entry() {
  const std::scoped_lock lock(connections_.mutex_);
  connections_.entries_.erase(place_);
}

void Connections::Entry::busy_for(Clock::duration allowed) {
  deadline_ = Clock::now() + allowed;
  idle_ = false;
}

void Connections::Entry::idle_for(Clock::duration allowed) {
  idle_ = true;
  deadline_ = Clock::now() + allowed;
}

// Unlike closing, this is safe while another thread uses the socket. Its pending read or write fails, and
// its owner then closes it.
void Connections::end(Entry& entry) {
  ::shutdown(entry.socket_, SHUT_RDWR);
  entry.ended_ = true;
}

std::size_t Connections::end_late(Clock::time_point now) {
  const std::scoped_lock lock(mutex_);
  std::size_t busy = 0;
  for (auto* entry : entries_) {
    if (entry->ended_ || now < entry->deadline_.load()) continue;
    if (!entry->idle_) ++busy;
    end(*entry);
  }
  return busy;
}

void Connections::end_idle() {
  const std::scoped_lock lock(mutex_);
  for (auto* entry : entries_) {
    if (entry->idle_) end(*entry);
  }
}

std::size_t Connections::size() const {
  const std::scoped_lock lock(mutex_);
  return entries_.size();
}

}  // namespace appset::webhook
