#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "document/value.hpp"
#include "render/compiled_template.hpp"
#include "render/context.hpp"

namespace appset::render {

/// Makes the Applications of one top-level generator: its template over the set's, then the patch.
class ApplicationMaker {
 public:
  /// `spec` is the set's, decoded.
  ApplicationMaker(const document::Value& spec, std::size_t generator_index, std::string_view generator_kind,
                   Context& context);

  bool changes_rows() const {
    return compiled_template_.changes_row() || (patch_text_ && patch_text_->changes_row());
  }
  /// Checks that so many Applications are within the budget, before any is made.
  void expect(std::size_t count);
  /// Adds the row's Application to the report, unless its name is unknown.
  void make(const Row& row);

 private:
  document::Value unrendered() const;
  void patch(Application& application, const Row& row);
  void read(std::string_view rendered);

  Context& context_;
  const document::Value& spec_;
  Application blank_;
  CompiledTemplate compiled_template_;
  const Text* patch_text_;
  Use patch_use_;
  // The last patch is cached, because many rows render it to the same text.
  std::string last_patch_text_;
  std::shared_ptr<const document::Value> last_patch_;
};

/// The template of the generator that gave an Application, in a set's spec. Null if it has none.
const document::Value& own_template(const document::Value& spec, const Application& application);

/// Whether the generator's own template, and not the set's, gives the value at a path of an Application.
bool overrides(const document::Value& generator_template, const document::Path& path);

}  // namespace appset::render
