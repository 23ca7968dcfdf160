#include "process/process.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <system_error>
#include <thread>
#include <utility>

#define BOOST_PROCESS_USE_STD_FS
#include <boost/asio/io_context.hpp>
#include <boost/asio/local/stream_protocol.hpp>
#include <boost/asio/posix/stream_descriptor.hpp>
#include <boost/asio/read.hpp>
#include <boost/asio/read_until.hpp>
#include <boost/asio/write.hpp>
#include <fcntl.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

// Boost 1.86 moved it, and Homebrew has only newer ones.
#if __has_include(<boost/process/v1/search_path.hpp>)
#define BOOST_PROCESS_VERSION 1
#include <boost/process/v1/search_path.hpp>
#else
#include <boost/process/search_path.hpp>
#endif

#ifndef __GLIBC__
extern char** environ;
#endif

namespace appset::process {
namespace {

namespace asio = boost::asio;
namespace fs = std::filesystem;
using Descriptor = asio::posix::stream_descriptor;

[[noreturn]] void fail(const Program& program, std::errc cause) {
  throw std::system_error(std::make_error_code(cause), program.command);
}

// A program must inherit no descriptor but its three streams, or it would keep another's pipe open. macOS
// cannot mark a descriptor for that as it is made, so there `Child` has all others closed.
#ifdef __APPLE__
constexpr int spawn_flags = POSIX_SPAWN_CLOEXEC_DEFAULT;

int open_pipe(std::array<int, 2>& ends) {
  return pipe(ends.data());
}

int open_sockets(std::array<int, 2>& ends) {
  if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()) != 0) return -1;
  // Asio sets this only on the sockets that it opens.
  const int on = 1;
  setsockopt(ends[0], SOL_SOCKET, SO_NOSIGPIPE, &on, sizeof on);
  return 0;
}

void inherit(posix_spawn_file_actions_t& actions, int stream) {
  posix_spawn_file_actions_addinherit_np(&actions, stream);
}
#else
constexpr int spawn_flags = 0;

int open_pipe(std::array<int, 2>& ends) {
  return pipe2(ends.data(), O_CLOEXEC);
}

int open_sockets(std::array<int, 2>& ends) {
  return socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data());
}

void inherit(posix_spawn_file_actions_t& /*actions*/, int /*stream*/) {}
#endif

struct Pipe {
  explicit Pipe(asio::io_context& context) : ours(context), theirs(context) {
    std::array<int, 2> ends{};
    if (open_pipe(ends) != 0) throw std::system_error(errno, std::generic_category(), "pipe");
    ours.assign(ends[0]);
    theirs.assign(ends[1]);
  }

  Descriptor ours;
  Descriptor theirs;
};

std::vector<char*> null_terminated(std::vector<std::string>& words) {
  std::vector<char*> pointers(words.size() + 1);
  std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });
  return pointers;
}

/// A running program, which is killed unless it was waited for. Boost.Process 1.81 is not used for this, as
/// it strips quotes from arguments and reads past an empty one.
class Child {
 public:
  static constexpr int null_device = -1;

  /// `streams` become its standard input, output and error.
  Child(const Program& program, std::array<int, 3> streams, bool has_own_group = false)
      : has_own_group_(has_own_group) {
    const auto path = find_program(program.command);
    if (path.empty()) fail(program, std::errc::no_such_file_or_directory);
    auto words = program.arguments;
    words.insert(words.begin(), program.command);
    std::vector<std::string> variables;
    for (const auto& [name, value] : program.environment)
      variables.emplace_back(name).append("=").append(value);

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int target = 0; const int stream : streams) {
      if (stream == null_device) {
        posix_spawn_file_actions_addopen(&actions, target, "/dev/null", O_RDWR, 0);
      } else if (stream == target) {
        inherit(actions, stream);
      } else {
        posix_spawn_file_actions_adddup2(&actions, stream, target);
      }
      ++target;
    }
    if (!program.directory.empty()) posix_spawn_file_actions_addchdir_np(&actions, program.directory.c_str());
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes,
                             static_cast<short>(spawn_flags | (has_own_group ? POSIX_SPAWN_SETPGROUP : 0)));
    const int error = posix_spawn(&id_, path.c_str(), &actions, &attributes, null_terminated(words).data(),
                                  null_terminated(variables).data());
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    if (error != 0) fail(program, static_cast<std::errc>(error));
  }
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child() {
    if (id_ == 0) return;
    kill(has_own_group_ ? -id_ : id_, SIGKILL);
    wait(0);
  }

  pid_t id() const { return id_; }

  /// Its status as a shell gives it. With WNOHANG, nothing if it still runs.
  std::optional<int> wait(int flags) {
    int status = 0;
    auto ended = waitpid(id_, &status, flags);
    while (ended < 0 && errno == EINTR) ended = waitpid(id_, &status, flags);
    if (ended == 0) return std::nullopt;
    id_ = 0;
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  }

 private:
  pid_t id_ = 0;
  bool has_own_group_;
};

void check(const boost::system::error_code& error) {
  if (error) throw std::system_error(error);
}

}  // namespace

Environment our_environment() {
  Environment variables;
  for (char** entry = environ; *entry; ++entry) {
    const std::string_view text = *entry;
    const auto equals = text.find('=');
    variables.emplace(text.substr(0, equals), text.substr(equals + 1));
  }
  return variables;
}

fs::path find_program(const std::string& command) {
  const bool has_slash = command.find('/') != std::string::npos;
  const auto found = has_slash ? fs::path(command) : boost::process::search_path(command);
  // A relative path must not be looked up in the directory that the program runs in.
  return found.empty() ? found : fs::absolute(found);
}

Finished run(const Program& program, const Options& options) {
  using Clock = std::chrono::steady_clock;
  const auto deadline = options.timeout ? Clock::now() + *options.timeout : Clock::time_point::max();
  Finished finished;
  asio::io_context context;
  Pipe output(context);
  Pipe errors(context);
  Child child(program,
              {options.reads_our_input ? STDIN_FILENO : Child::null_device, output.theirs.native_handle(),
               options.writes_our_errors ? STDERR_FILENO : errors.theirs.native_handle()},
              options.has_own_group);
  if (options.on_start) options.on_start(child.id());

  const auto collect = [&](Pipe& pipe, std::string& bytes) {
    pipe.theirs.close();
    asio::async_read(pipe.ours, asio::dynamic_buffer(bytes, options.most_output + 1),
                     [&](const boost::system::error_code&, std::size_t size) {
                       if (size > options.most_output) fail(program, std::errc::file_too_large);
                     });
  };
  collect(output, finished.output);
  collect(errors, finished.errors);
  context.run_until(deadline);
  // A program may close its streams and go on running.
  while (Clock::now() < deadline) {
    if (const auto status = child.wait(options.timeout ? WNOHANG : 0)) {
      finished.status = *status;
      return finished;
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  fail(program, std::errc::timed_out);
}

struct Coprocess::Running {
  std::string take(std::size_t size) {
    auto bytes = unread.substr(0, size);
    unread.erase(0, size);
    return bytes;
  }

  asio::io_context context;
  /// Not a pipe, as writing to one whose reader has ended raises SIGPIPE.
  asio::local::stream_protocol::socket socket{context};
  std::optional<Child> child;
  std::string unread;
};

Coprocess::Coprocess(const Program& program) : running_(std::make_unique<Running>()) {
  std::array<int, 2> ends{};
  if (open_sockets(ends) != 0) throw std::system_error(errno, std::generic_category(), "socketpair");
  running_->socket.assign({}, ends[0]);
  const Descriptor closes_their_end(running_->context, ends[1]);
  running_->child.emplace(program, std::array{ends[1], ends[1], Child::null_device});
}

Coprocess::~Coprocess() = default;

void Coprocess::write(std::string_view bytes) {
  boost::system::error_code error;
  asio::write(running_->socket, asio::buffer(bytes), error);
  check(error);
}

std::string Coprocess::read_line() {
  boost::system::error_code error;
  const auto size = asio::read_until(running_->socket, asio::dynamic_buffer(running_->unread), '\n', error);
  check(error);
  auto line = running_->take(size);
  line.pop_back();
  return line;
}

std::string Coprocess::read(std::size_t size) {
  auto& unread = running_->unread;
  boost::system::error_code error;
  asio::read(running_->socket, asio::dynamic_buffer(unread),
             asio::transfer_exactly(size - std::min(size, unread.size())), error);
  check(error);
  return running_->take(size);
}

}  // namespace appset::process
