#include "files/parallel.hpp"

#include <algorithm>
#include <atomic>
#include <future>
#include <thread>
#include <vector>

#include "text/thread.hpp"

namespace appset::files {

void for_each_in_parallel(std::size_t count, const std::function<void(std::size_t)>& work,
                          std::size_t calls_worth_a_thread) {
  std::atomic<std::size_t> next = 0;
  const auto drain = [&] {
    for (auto index = next++; index < count; index = next++) work(index);
  };
  // Asking reads a file.
  static const std::size_t cores = std::thread::hardware_concurrency();
  const auto threads = std::min(cores, count / calls_worth_a_thread);
  std::vector<std::packaged_task<void()>> tasks;
  for (std::size_t helper = 1; helper < threads; ++helper) tasks.emplace_back(drain);
  {
    std::vector<text::Thread> others;
    others.reserve(tasks.size());
    for (auto& task : tasks) others.emplace_back([&task](const std::stop_token&) { task(); });
    drain();
  }
  for (auto& task : tasks) task.get_future().get();
}

void in_parallel(const std::function<void()>& one, const std::function<void()>& other) {
  for_each_in_parallel(2, [&](std::size_t index) { index == 0 ? one() : other(); }, 1);
}

}  // namespace appset::files
