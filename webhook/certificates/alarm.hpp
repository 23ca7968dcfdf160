#pragma once

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <stop_token>
#include <thread>
#include <vector>

#include "kube/client.hpp"

namespace appset::webhook {

/// Watches some objects, only to say when to look at them again.
class Alarm {
 public:
  Alarm(kube::Client& client, const std::vector<kube::Query>& queries);

  /// Returns early if anything has changed since the last call returned.
  void wait(std::chrono::milliseconds longest, const std::stop_token& stop);

 private:
  void watch(kube::Client& client, const kube::Query& query, const std::stop_token& stop);
  void ring();

  std::mutex mutex_;
  std::condition_variable_any wake_;
  bool rung_ = false;
  std::vector<std::jthread> threads_;
};

}  // namespace appset::webhook
