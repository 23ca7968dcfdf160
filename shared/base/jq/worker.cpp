#include "jq/worker.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <fstream>
#include <limits>
#include <span>

#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include "text/checkpoint.hpp"

namespace appset::jq {
namespace {

using namespace std::chrono_literals;

// For a child that waits without using its CPU time, as on a machine that is out of memory.
constexpr auto longest_silence = 30s;

timeval to_timeval(std::chrono::microseconds length) {
  return {.tv_sec = length / 1s, .tv_usec = static_cast<suseconds_t>((length % 1s).count())};
}

template <typename Byte, typename Call>
bool transfer_all(std::span<Byte> bytes, Call call) {
  while (!bytes.empty()) {
    const auto size = call(bytes.data(), bytes.size());
    if (size < 0 && errno == EINTR) continue;
    if (size <= 0) return false;
    bytes = bytes.subspan(static_cast<std::size_t>(size));
  }
  return true;
}

// A message is its length, then its bytes.
bool send_message(int socket, std::string_view message) {
  const auto call = [&](const void* data, std::size_t size) {
    return send(socket, data, size, MSG_NOSIGNAL);
  };
  const auto length = message.size();
  return transfer_all(std::as_bytes(std::span(&length, 1)), call) && transfer_all(std::span(message), call);
}

std::optional<std::string> receive_message(int socket, std::size_t longest) {
  const auto call = [&](void* data, std::size_t size) { return recv(socket, data, size, 0); };
  std::size_t length = 0;
  if (!transfer_all(std::as_writable_bytes(std::span(&length, 1)), call) || length > longest)
    return std::nullopt;
  std::string message(length, '\0');
  if (!transfer_all(std::span(message), call)) return std::nullopt;
  return message;
}

// The child starts with all of its parent's address space, so the limit comes on top of that. Without /proc,
// as on macOS, only its CPU time bounds it.
void limit_memory(std::size_t bytes) {
  std::size_t pages = 0;
  if (!(std::ifstream("/proc/self/statm") >> pages)) return;
  const rlim_t most = pages * static_cast<std::size_t>(getpagesize()) + bytes;
  const rlimit limit{most, most};
  setrlimit(RLIMIT_AS, &limit);
}

// The parent's handlers would pass a signal on to its own loop, or report the child's crash as its own.
void restore_signals() {
  for (const int signal : {SIGPROF, SIGABRT, SIGSEGV, SIGINT, SIGTERM}) std::signal(signal, SIG_DFL);
  sigset_t none;
  sigemptyset(&none);
  pthread_sigmask(SIG_SETMASK, &none, nullptr);
}

#ifdef __APPLE__
// macOS has no such flag, and the programs that we start there inherit nothing anyway.
constexpr int close_on_exec = 0;

void closefrom(int lowest) {
  for (int descriptor = getdtablesize() - 1; descriptor >= lowest; --descriptor) close(descriptor);
}
#else
constexpr int close_on_exec = SOCK_CLOEXEC;
#endif

[[noreturn]] void serve(int socket, const Worker::Handler& handler, const Limits& limits) {
  // The child keeps no connection of its parent's open, and prints nothing.
  dup2(socket, STDIN_FILENO);
  closefrom(STDIN_FILENO + 1);
  restore_signals();
  const rlimit no_core{0, 0};
  setrlimit(RLIMIT_CORE, &no_core);
  try {
    limit_memory(limits.memory_bytes);
    while (const auto request = receive_message(STDIN_FILENO, std::numeric_limits<std::size_t>::max())) {
      // SIGPROF ends the process. A time of zero would switch the timer off.
      const itimerval timer{.it_value = to_timeval(std::max(limits.cpu_time, 1ms))};
      setitimer(ITIMER_PROF, &timer, nullptr);
      if (!send_message(STDIN_FILENO, handler(*request))) break;
    }
  } catch (...) {
    _exit(1);
  }
  _exit(0);
}

}  // namespace

Worker::Worker(const Handler& handler, const Limits& limits) {
  text::checkpoint(limits.memory_bytes);
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | close_on_exec, 0, ends.data()) != 0) return;
  child_ = fork();
  if (child_ == 0) serve(ends[1], handler, limits);
  close(ends[1]);
  socket_ = ends[0];
  const auto patience = to_timeval(limits.cpu_time + longest_silence);
  for (const int option : {SO_RCVTIMEO, SO_SNDTIMEO}) {
    setsockopt(socket_, SOL_SOCKET, option, &patience, sizeof patience);
  }
}

Worker::~Worker() {
  if (socket_ >= 0) close(socket_);
  if (child_ <= 0) return;
  kill(child_, SIGKILL);
  rusage usage{};
  while (wait4(child_, nullptr, 0, &usage) < 0 && errno == EINTR) {
  }
  for (const auto& time : {usage.ru_utime, usage.ru_stime})
    text::charge_cpu_time(time.tv_sec * 1s + time.tv_usec * 1us);
}

std::optional<std::string> Worker::ask(std::string_view request, std::size_t longest_answer) const {
  if (child_ <= 0 || !send_message(socket_, request)) return std::nullopt;
  return receive_message(socket_, longest_answer);
}

}  // namespace appset::jq
