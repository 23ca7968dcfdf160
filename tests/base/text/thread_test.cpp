#include "text/thread.hpp"

#include <atomic>
#include <future>
#include <thread>
#include <utility>

#include <gtest/gtest.h>

namespace appset::text {
namespace {

#ifdef __GLIBC__
std::size_t own_stack_size() {
  pthread_attr_t attributes;
  pthread_getattr_np(pthread_self(), &attributes);
  std::size_t size = 0;
  pthread_attr_getstacksize(&attributes, &size);
  pthread_attr_destroy(&attributes);
  return size;
}

/// Returns the size that it replaces.
std::size_t set_default_stack_size(std::size_t size) {
  pthread_attr_t attributes;
  pthread_getattr_default_np(&attributes);
  std::size_t before = 0;
  pthread_attr_getstacksize(&attributes, &before);
  pthread_attr_setstacksize(&attributes, size);
  pthread_setattr_default_np(&attributes);
  pthread_attr_destroy(&attributes);
  return before;
}

TEST(Thread, HasItsStackWhateverTheDefault) {
  const auto usual = set_default_stack_size(std::size_t{512} << 10U);
  EXPECT_LT(std::async(std::launch::async, own_stack_size).get(), Thread::stack_bytes);
  std::size_t size = 0;
  {
    const Thread thread([&](const std::stop_token&) { size = own_stack_size(); });
  }
  EXPECT_GE(size, Thread::stack_bytes);
  set_default_stack_size(usual);
}
#endif

TEST(Thread, IsStoppedAndJoinedWhenItIsReplacedButNotWhenItIsMoved) {
  std::atomic<bool> ended = false;
  Thread owner;
  owner = Thread([&](const std::stop_token& stop) {
    while (!stop.stop_requested()) std::this_thread::yield();
    ended = true;
  });
  Thread heir(std::move(owner));
  EXPECT_FALSE(ended);
  heir = {};
  EXPECT_TRUE(ended);
}

TEST(Thread, OutlivesItsOwnerOnceDetached) {
  std::promise<void> owner_gone;
  const auto stopped = std::make_shared<std::promise<bool>>();
  Thread([stopped, gone = owner_gone.get_future().share()](const std::stop_token& stop) {
    gone.wait();
    stopped->set_value(stop.stop_requested());
  }).detach();
  auto answer = stopped->get_future();
  owner_gone.set_value();
  EXPECT_FALSE(answer.get());
}

}  // namespace
}  // namespace appset::text
