#pragma once

#include <cstddef>
#include <optional>

#include "document/path.hpp"
#include "document/value.hpp"
#include "gotemplate/budget.hpp"
#include "model/object.hpp"
#include "model/world.hpp"
#include "render/result.hpp"
#include "render/sources.hpp"

namespace appset::render {

/// Bounds on rendering one set. docs/reference/limits.md states them for users.
struct Limits {
  /// Work outside templates, such as combining rows, counts towards its steps too.
  gotemplate::Limits templates;
  /// The most rows that one generator, or the whole set, may give.
  std::size_t rows = 150'000;
  /// About the memory that all rows may take, intermediate ones included.
  std::size_t row_bytes = std::size_t{160} << 20;
  /// About the memory that the Applications may take. It is estimated before they are made.
  std::size_t application_bytes = std::size_t{512} << 20;
};

struct Options {
  Limits limits;
  /// The controller's --enable-new-git-file-globbing. By default, what argocd-cmd-params-cm says.
  std::optional<bool> new_git_file_globbing;
};

/// The Applications that Argo CD generates from an ApplicationSet, which may hold anything. It changes
/// nothing and throws nothing of its own, and threads may call it at once if their sources allow.
Result render(const model::Object& set, const model::World& world, const Sources& sources = {},
              const Options& options = {});

/// The path in the set that wrote a path of one of its Applications: in `spec.template`, in the generator's
/// template, or `spec.templatePatch`. For a field that nothing wrote, where it would stand in
/// `spec.template`.
document::Path origin_of(const model::Object& set, const Application& application,
                         const document::Path& path);

/// Where a place is written in the set's text, down to the bytes inside a string if the set has a source.
document::Span span_of(const model::Object& set, const Place& place);

/// What the controller writes for a generated Application, before it merges in a live one's preserved fields:
/// the spec is cleaned of empty parts, and under RollingSync automated syncs are switched off.
document::Value as_written(const model::Object& set, const Application& application,
                           bool progressive_syncs = true);

/// An Application's spec as Argo CD reads, cleans and writes it back, so that a live one compares equal to
/// the result of `as_written`.
document::Value normalized_spec(const document::Value& spec);

}  // namespace appset::render
