#include <algorithm>
#include <map>
#include <optional>
#include <string>
#include <utility>

#include <fmt/format.h>

#include "gotemplate/walk.hpp"
#include "model/schema.hpp"
#include "render/compiled_template.hpp"
#include "render/generators/children.hpp"
#include "render/generators/generators.hpp"
#include "render/rows.hpp"
#include "text/unicode.hpp"

namespace appset::render {
namespace {

using document::Path;
using Item = Generated::Item;

/// The second child, which runs afresh for each row of the first, with that row's parameters filled in.
class SecondChild {
 public:
  SecondChild(const Child& child, bool rows_will_change, Context& context)
      : child_(child),
        entry_(child.entry()),
        rows_will_change_(rows_will_change),
        context_(context),
        selector_(post_selector(entry_, context)),
        compiled_template_(
            entry_.value, model::shape_named("NestedGenerator"),
            [this](const Path& path) { return use_of(path); }, context) {}

  /// Whether it gives the same rows for every row of the first child that is not empty.
  bool is_fixed() const { return compiled_template_.is_fixed() && !rows_will_change_; }

  /// Valid until the next call.
  const Generated& rows_for(const Row& row) {
    if (is_empty(row)) {
      reusable_ = false;
      latest_ = run(entry_.value);
    } else if (!reusable_) {
      context_.meter.budget().scan(compiled_template_.bytes());
      const auto filled = compiled_template_.fill(row);
      latest_ = filled.unknown_fields.empty() ? run(compiled_template_.build(filled, row))
                                              : Generated{.complete = false};
      reusable_ = is_fixed();
    }
    return latest_;
  }

 private:
  Generated run(const document::Value& entry) {
    const auto kind = child_.kind();
    auto generated = generate({kind, entry[kind], entry_.path / kind, rows_will_change_}, context_);
    select_rows(generated, selector_, entry_, context_);
    return generated;
  }

  Use use_of(const Path& path) const {
    const bool is_unused = path.starts_with({"selector"}) || path.starts_with({child_.kind(), "template"});
    const bool has_another_pass =
        !context_.go_mode() && path.starts_with(Path{"matrix", "generators"} / std::size_t{1});
    return {
        .place = {entry_.path / path}, .decides_applications = true, .quiet = is_unused || has_another_pass};
  }

  const Child& child_;
  Entry entry_;
  bool rows_will_change_;
  Context& context_;
  model::Selector selector_;
  CompiledTemplate compiled_template_;
  Generated latest_;
  bool reusable_ = false;
};

class Combiner {
 public:
  Combiner(const Generator& matrix, const Child& first, const Child& second, Context& context)
      : first_(first),
        second_(second),
        context_(context),
        merge_(
            matrix, DeepMerge::InnerMaps::copied, [this](const std::string& name) { note_shadowed(name); },
            context) {}

  Row combine(const Item& left, const Item& right) {
    left_ = &left;
    right_ = &right;
    gotemplate::require_known(right.row);
    context_.meter.hold_rows(1, right.row.member_count());
    if (needs_no_merge(left.row, right.row)) {
      // Whatever reads the whole row copies it after all.
      hold_copy_of(left.row);
      return Row::union_of(left.row, right.row);
    }
    Row row(right.row.members());
    if (context_.go_mode()) {
      merge_.into(row, first_, left);
    } else {
      add_as_text(row.edit_members());
    }
    return row;
  }

  void report_shadowed() {
    for (auto& [name, remark] : shadowed_) context_.report.add(std::move(remark));
  }

 private:
  void hold_copy_of(const Row& row) const {
    context_.meter.hold_row_bytes(row.member_count() * sizeof(Row::Map::value_type) * 2);
  }

  bool needs_no_merge(const Row& left, const Row& right) {
    const auto is_no_text = [](std::string_view, const Row& value) { return !value.is_string(); };
    if (left.identity() != plain_left_ &&
        (left.is_unknown() || (!context_.go_mode() && left.any_member(is_no_text))))
      return false;
    plain_left_ = left.identity();
    return !right.any_member([&](std::string_view key, const Row& value) {
      return left.find(key) != nullptr || (!context_.go_mode() && !value.is_string());
    });
  }

  Row as_text(const Row& value) const {
    if (value.is_string()) return value;
    auto text = gotemplate::to_text(value, context_.meter.budget());
    context_.meter.hold_row_bytes(text.size());
    return text;
  }

  void add_as_text(Row::Map& row) const {
    hold_copy_of(left_->row);
    for (auto& [key, value] : row) {
      if (!value.is_string()) value = as_text(value);
    }
    for (const auto& [key, value] : left_->row.members()) {
      const auto text = as_text(value);
      const auto& held = row.try_emplace(key, text).first->second;
      if (held.text() == text.text()) continue;
      context_.report.fail(
          {.kind = Failure::Kind::matrix_key_clash,
           .place = place_of(key),
           .message = fmt::format("both children of the matrix give {}: one as {}, the other as {}",
                                  text::quote(key), text::quote(text.text()), text::quote(held.text())),
           .name = key,
           .parameters = left_->row});
    }
  }

  Place place_of(const std::string& name) const {
    auto path = second_.place_of(*right_, name);
    if (!path) path = first_.place_of(*left_, name);
    return {path.value_or(second_.generator(false).path)};
  }

  void note_shadowed(const std::string& name) {
    if (const auto known = shadowed_.find(name); known != shadowed_.end()) {
      ++known->second.count;
      return;
    }
    if (shadowed_.size() == most_shadowed) return;
    shadowed_[name] = {
        Remark::Kind::shadowed_matrix_key, place_of(name),
        fmt::format("both children of the matrix give {}, and the second one's is lost", text::quote(name)),
        name, left_->row};
  }

  static constexpr std::size_t most_shadowed = 50;

  const Child& first_;
  const Child& second_;
  Context& context_;
  DeepMerge merge_;
  const Item* left_ = nullptr;
  const Item* right_ = nullptr;
  const void* plain_left_ = nullptr;  ///< The last left row that needed no conversion.
  std::map<std::string, Remark> shadowed_;
};

}  // namespace

Generated matrix_rows(const Generator& generator, Context& context) {
  check_shape(generator, context);
  const Child first(generator, 0, context);
  const auto left = generate(first.entry(), first.kind(), generator.rows_will_change, context);
  if (left.rows.empty() && left.complete) return {};

  // A malformed second child fails even if the first child is unknown.
  const Child second(generator, 1, context);
  if (second.kind() == "matrix" || second.kind() == "merge") check_shape(second.generator(false), context);
  SecondChild runs(second, generator.rows_will_change, context);
  Combiner combiner(generator, first, second, context);
  Generated generated{.complete = left.complete};
  auto still_to_run = static_cast<std::size_t>(
      std::ranges::count_if(left.rows, [](const Item& item) { return !is_empty(item.row); }));
  for (const auto& item : left.rows) {
    const auto& right = runs.rows_for(item.row);
    const auto alike = runs.is_fixed() && !is_empty(item.row) ? still_to_run-- : 1;
    context.meter.check_rows(generated.rows.size() + alike * right.rows.size());
    generated.complete = generated.complete && right.complete;
    if (generated.rows.empty()) generated.rows.reserve(alike * right.rows.size());
    for (const auto& other : right.rows) generated.rows.push_back({combiner.combine(item, other)});
  }
  combiner.report_shadowed();
  return generated;
}

}  // namespace appset::render
