#include "text/thread.hpp"

#include <memory>
#include <system_error>
#include <utility>

namespace appset::text {
namespace {

struct Start {
  Thread::Body body;
  std::stop_token stop;
};

void* run(void* given) noexcept {
  const std::unique_ptr<Start> start(static_cast<Start*>(given));
  start->body(start->stop);
  return nullptr;
}

}  // namespace

Thread::Thread(Body body) : stop_(std::stop_source()) {
  auto* start = new Start{std::move(body), stop_.get_token()};
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, stack_bytes);
  const int error = pthread_create(&handle_.emplace(), &attributes, run, start);
  pthread_attr_destroy(&attributes);
  if (error == 0) return;
  delete start;
  throw std::system_error(error, std::generic_category(), "a thread");
}

Thread::Thread(Thread&& other) noexcept
    : stop_(std::move(other.stop_)), handle_(std::exchange(other.handle_, std::nullopt)) {}

Thread& Thread::operator=(Thread&& other) noexcept {
  Thread ending(std::move(other));
  std::swap(stop_, ending.stop_);
  std::swap(handle_, ending.handle_);
  return *this;
}

Thread::~Thread() {
  if (!handle_) return;
  request_stop();
  pthread_join(*handle_, nullptr);
}

void Thread::detach() {
  if (const auto handle = std::exchange(handle_, std::nullopt)) pthread_detach(*handle);
}

}  // namespace appset::text
