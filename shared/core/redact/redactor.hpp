#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "document/path.hpp"
#include "document/value.hpp"
#include "redact/names.hpp"
#include "redact/ranges.hpp"
#include "render/result.hpp"

// Every output but the objects themselves goes through here. docs/reference/security.md says what is masked.
namespace appset::redact {

/// Masks the credentials that show by their form: in a URL, after `password=`, as a private key.
std::string text(std::string_view message);

/// The rows that gave an Application or a failure.
std::vector<render::Row> rows_of(const render::Result& result);

/// Masks as `text` does. It also knows the credentials of some objects, and masks them wherever they are
/// repeated, whole or cut short.
class Redactor {
 public:
  Redactor() = default;
  explicit Redactor(const document::Value& object) { learn(object); }

  void learn(const document::Value& object);
  /// Learns the credentials in rows from a repository or a cluster. Call `learn` on their set first.
  void learn_rows(std::span<const render::Row> rows);
  /// Treats a text as a credential, whatever it looks like.
  void remember(std::string_view secret);
  /// Stops masking the strings below a value, because they are shown anyway.
  void forget(const document::Value& shown);

  std::string text(std::string_view message) const;
  /// The same shape, with masks for credentials. A string keeps its number of lines.
  document::Value value(document::Value value, Scope scope = {}) const;
  /// A row with its credentials masked. Call `learn` on its set first.
  document::Value row(const render::Row& row) const;
  /// Masks `words`, which were quoted from the object's value at `path`.
  std::string text_at(const document::Value& object, const document::Path& path,
                      std::string_view words) const;

  Ranges repeats_in(std::string_view text) const;

 private:
  Scope row_scope() const { return {.parameters = &parameters_, .part = Scope::Part::rows}; }
  void learn(const document::Value& value, Scope scope);
  void remember_line(std::string_view line);
  std::size_t repeat_at(std::string_view text, std::size_t at) const;
  void redact(document::Value& value, Scope scope) const;

  Names parameters_;
  /// Sorted, so that a search finds those that start alike. Long ones are kept in pieces.
  Names secrets_;
  /// Ordinary words that are shown anyway: beside `user: postgres`, masking every "postgres" would hide
  /// nothing.
  Names shown_words_;
};

}  // namespace appset::redact
