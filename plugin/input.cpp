#include "plugin/input.hpp"

#include <fmt/format.h>

#include "plugin/report/skipped.hpp"
#include "text/unicode.hpp"

namespace appset::plugin {

void Input::declare(Flags& flags) {
  flags.repeated("-f,--filename", paths_, "PATH", "A file, a directory or - for standard input; repeatable");
  flags.option("-n,--namespace", namespace_, "NAME",
               "The namespace; in files, of objects that name none (default argocd)");
  flags.option("--now", now_, "TIME", "The time to judge by, in RFC 3339");
}

Loaded Input::load(Console& console) const {
  if (!from_files()) throw UsageError("name a file or directory with -f");
  auto files = files::load_manifests(paths_, fallback_namespace());
  tell_skipped(console, files.skipped);
  auto world = model::World::from_files(files.objects());
  return {std::move(files.manifests), std::move(world), std::move(files.skipped)};
}

std::string Input::fallback_namespace() const {
  return namespace_.empty() ? std::string(model::default_namespace) : namespace_;
}

text::Time Input::now() const {
  if (now_.empty()) return std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now());
  if (const auto time = text::parse_time(now_)) return *time;
  throw UsageError(fmt::format("--now: {} is not a time like 2026-01-31T12:00:00Z", text::quote(now_)));
}

}  // namespace appset::plugin
