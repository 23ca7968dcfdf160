#pragma once

#include <memory>

#include <git2.h>

#include "git/repository.hpp"

namespace appset::git {

template <typename Object>
using Handle = std::unique_ptr<Object, void (*)(Object*)>;

/// Calls a function of libgit2 that makes an object. Null if it fails.
template <typename Object, typename Make, typename... Arguments>
Handle<Object> try_make(void (*free)(Object*), Make make, Arguments... arguments) {
  Object* object = nullptr;
  return {make(&object, arguments...) == 0 ? object : nullptr, free};
}

[[noreturn]] void throw_last_error();

/// As try_make, but throws Error.
template <typename Object, typename Make, typename... Arguments>
Handle<Object> must_make(void (*free)(Object*), Make make, Arguments... arguments) {
  auto handle = try_make(free, make, arguments...);
  if (!handle) throw_last_error();
  return handle;
}

/// Submodules are included where the repository's working tree has their commits. Throws Error.
TreePtr commit_tree(const std::shared_ptr<git_repository>& repository, const git_oid& commit);

/// Null unless the directory itself is a repository. Throws Error.
std::shared_ptr<git_repository> open_exactly(const std::filesystem::path& directory);

}  // namespace appset::git
