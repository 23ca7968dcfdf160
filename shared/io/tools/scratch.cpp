#include "tools/scratch.hpp"

#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <map>
#include <mutex>
#include <shared_mutex>
#include <system_error>
#include <thread>
#include <tuple>
#include <utility>

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

namespace appset::tools {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t most_bytes = std::size_t{512} << 20U;

[[noreturn]] void fail(const std::string& what) {
  throw std::system_error(errno, std::generic_category(), what);
}

void remove_folder(const fs::path& folder) {
  std::error_code ignored;
  fs::remove_all(folder, ignored);
}

/// Knows the folders and their programs, and does away with them when a signal comes.
class Cleaner {
 public:
  /// Never destroyed, as its thread runs until the process ends.
  static Cleaner& instance() {
    static auto& cleaner = *new Cleaner;
    return cleaner;
  }

  /// Keeps the cleaning back while a folder is changed or a program is started. After a signal it never
  /// returns.
  std::shared_lock<std::shared_mutex> hold() {
    while (received != 0) pause();
    return std::shared_lock(changing_);
  }

  /// `group` is the process group that runs in the folder, or 0.
  void track(const fs::path& folder, pid_t group) {
    const std::scoped_lock lock(mutex_);
    groups_[folder] = group;
  }

  void forget(const fs::path& folder) {
    const std::scoped_lock lock(mutex_);
    groups_.erase(folder);
  }

 private:
  Cleaner() {
    if (pipe(signalled.data()) != 0) fail("a pipe");
    for (const int end : signalled) fcntl(end, F_SETFD, FD_CLOEXEC);
    std::thread([this] { clean_after_signal(); }).detach();
    for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
      struct sigaction action{};
      sigaction(signal, nullptr, &action);
      if (action.sa_handler != SIG_DFL) continue;
      action.sa_flags = SA_RESTART;
      action.sa_handler = [](int number) {
        if (received.exchange(number) == 0) std::ignore = ::write(signalled[1], "", 1);
      };
      sigaction(signal, &action, nullptr);
    }
  }

  void clean_after_signal() {
    for (char byte = 0; read(signalled[0], &byte, 1) != 1;) continue;
    const std::scoped_lock lock(changing_, mutex_);
    for (const auto& [folder, group] : groups_) {
      if (group != 0 && kill(-group, SIGKILL) == 0) waitpid(group, nullptr, 0);
      remove_folder(folder);
    }
    std::signal(received, SIG_DFL);
    std::raise(received);
    // The first process of a container cannot end itself by a signal.
    _exit(128 + received);
  }

  static inline std::atomic<int> received = 0;
  /// A pipe, since macOS has no unnamed semaphores.
  static inline std::array<int, 2> signalled{};

  std::shared_mutex changing_;
  std::mutex mutex_;
  std::map<fs::path, pid_t> groups_;
};

}  // namespace

Scratch::Scratch() {
  auto name = (fs::canonical(fs::temp_directory_path()) / "appset-build-XXXXXX").string();
  const auto held = Cleaner::instance().hold();
  if (!mkdtemp(name.data())) fail("a temporary folder");
  path_ = name;
  Cleaner::instance().track(path_, 0);
}

Scratch::~Scratch() {
  const auto held = Cleaner::instance().hold();
  remove_folder(path_);
  Cleaner::instance().forget(path_);
}

void Scratch::make_directory(const std::string& name) {
  if (directories_.contains(name)) return;
  if (const auto slash = name.rfind('/'); slash != std::string::npos) make_directory(name.substr(0, slash));
  if (mkdir((path_.native() + '/' + name).c_str(), S_IRWXU) != 0) fail(name);
  directories_.insert(name);
}

void Scratch::write(const std::string& name, std::string_view bytes) {
  bytes_written_ += bytes.size();
  if (bytes_written_ > most_bytes) throw std::system_error(std::make_error_code(std::errc::file_too_large));
  const auto held = Cleaner::instance().hold();
  if (const auto slash = name.rfind('/'); slash != std::string::npos) make_directory(name.substr(0, slash));
  const int file = open((path_.native() + '/' + name).c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC,
                        S_IRUSR | S_IWUSR);
  if (file < 0) fail(name);
  while (!bytes.empty()) {
    const auto size = ::write(file, bytes.data(), bytes.size());
    if (size < 0) break;
    bytes.remove_prefix(static_cast<std::size_t>(size));
  }
  if (close(file) != 0 || !bytes.empty()) fail(name);
}

process::Finished Scratch::run(process::Program program, process::Options options) const {
  auto& cleaner = Cleaner::instance();
  program.directory = path_;
  program.environment["HOME"] = program.environment["TMPDIR"] = path_;
  auto held = cleaner.hold();
  options.has_own_group = true;
  options.on_start = [&, on_start = std::move(options.on_start)](int id) {
    cleaner.track(path_, id);
    held.unlock();
    if (on_start) on_start(id);
  };
  auto finished = process::run(program, options);
  // This does not return if the cleaning is what ended the program.
  held = cleaner.hold();
  cleaner.track(path_, 0);
  return finished;
}

}  // namespace appset::tools
