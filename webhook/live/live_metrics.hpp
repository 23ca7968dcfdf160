#pragma once

#include <memory>
#include <string_view>

#include "kube/mirror.hpp"
#include "webhook/metrics.hpp"

namespace appset::webhook {

/// The metrics of watches and Events. Safe to use from any thread.
class LiveMetrics {
 public:
  explicit LiveMetrics(Metrics& metrics);
  ~LiveMetrics();

  void set_fresh(bool fresh);
  void set_sync(const kube::FeedStatus& status);
  void count_event(std::string_view result);

 private:
  struct Families;
  std::unique_ptr<Families> families_;
};

}  // namespace appset::webhook
