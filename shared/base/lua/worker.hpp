#pragma once

#include <condition_variable>
#include <future>
#include <memory>
#include <mutex>
#include <utility>

#include "document/value.hpp"
#include "text/thread.hpp"

namespace appset::lua {

/// A thread for one job at a time, which its owner never waits for: a job must own all that it touches.
class Worker {
 public:
  using Job = std::packaged_task<document::Value()>;

  Worker() {
    text::Thread([inbox = inbox_](const std::stop_token&) { serve(inbox); }).detach();
  }
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  ~Worker() {
    const std::scoped_lock lock(inbox_->mutex);
    inbox_->closed = true;
    inbox_->changed.notify_one();
  }

  std::future<document::Value> post(Job job) {
    auto result = job.get_future();
    {
      const std::scoped_lock lock(inbox_->mutex);
      inbox_->job = std::move(job);
    }
    inbox_->changed.notify_one();
    return result;
  }

 private:
  struct Inbox {
    std::mutex mutex;
    std::condition_variable changed;
    Job job;
    bool closed = false;
  };

  static void serve(const std::shared_ptr<Inbox>& inbox) {
    while (true) {
      std::unique_lock lock(inbox->mutex);
      inbox->changed.wait(lock, [&] { return inbox->closed || inbox->job.valid(); });
      if (inbox->closed) return;
      auto job = std::exchange(inbox->job, {});
      lock.unlock();
      job();
    }
  }

  std::shared_ptr<Inbox> inbox_ = std::make_shared<Inbox>();
};

}  // namespace appset::lua
