#pragma once

#include <set>
#include <string>
#include <string_view>

#include "document/value.hpp"

namespace appset::status {

inline constexpr std::string_view redacted = "redacted";

/// A text less the credentials that show by their form: in URLs, after `--set` or `Bearer`, as `password=`.
std::string without_inline_credentials(std::string text);

/// Takes credentials out of one object. It remembers them, since error messages repeat them.
class Redactor {
 public:
  /// Replaces every scalar below a value, and keeps its shape.
  void mask(document::Value& value);

  /// Masks the fields that hold configuration or are named like a credential, wherever they stand.
  void sweep(document::Value& value);

  /// For kinds that we do not know, whose embedded files and command lines may hold anything.
  void sweep_foreign(document::Value& value);

  /// Masks the annotations that hold a whole document, such as an earlier copy of the object.
  void sweep_annotations(document::Value& annotations);

  /// A text that still stands in the open is no secret, and messages need it.
  void forget_what_remains(const document::Value& value);

  /// In every `message` below a value, replaces what has been masked so far.
  void sweep_messages(document::Value& value) const;

 private:
  void mask_field(document::Value& map, std::string_view key);
  void mask_in_items(document::Value& list);
  void sweep_member(std::string_view key, document::Value& value);
  void sweep_template_patch(document::Value& patch);

  std::set<std::string> removed_;
};

}  // namespace appset::status
