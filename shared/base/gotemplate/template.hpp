#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "gotemplate/budget.hpp"
#include "gotemplate/error.hpp"
#include "gotemplate/functions.hpp"
#include "gotemplate/value.hpp"

namespace appset::gotemplate {

struct Program;

enum class MissingKey { invalid, zero, error };

/// Reads an option such as "missingkey=error". Nothing for an invalid one, on which Go panics.
std::optional<MissingKey> parse_option(std::string_view option);

/// An action that printed something probably unintended: `<no value>`, a whole map or a whole list.
struct SuspiciousOutput {
  enum class Kind { no_value, map, list };

  Kind kind = Kind::no_value;
  Extent action;  ///< With its braces.
  /// For `no_value`, the fields that the action read, up to the one that is absent or null. Empty if the
  /// value came another way.
  std::vector<std::string> chain;
  bool from_root = false;  ///< Whether `chain` starts at the template's data.
};

struct Options {
  MissingKey missing_key = MissingKey::invalid;
  /// If given, receives each SuspiciousOutput, once for each action in an execution.
  std::vector<SuspiciousOutput>* oddities = nullptr;
};

/// Text, or the reason why there is none.
struct Result {
  std::string text;
  std::optional<Error> error;

  bool ok() const { return !error; }
  bool is_unknown() const { return error && error->is_unknown(); }
  bool failed() const { return error && !error->is_unknown(); }
};

/// A chain of keys that a template reads from its data: `.a.b`, `$.a.b` or `index .a "b"`.
struct Reference {
  std::vector<std::string> chain;
  Extent extent;
  /// Whether the template allows for its absence, as with `default`, `if`, `with`, `hasKey` or `or`.
  bool guarded = false;
};

/// A parsed Go text/template. It is immutable and cheap to copy, and threads may share it.
class Template {
 public:
  /// Text that does not parse gives a template with an `error`, which every execution returns.
  /// `name` is the one by which the template can call or redefine itself.
  static Template parse(std::string_view text, const Functions& functions, std::string_view name = "base");

  /// Whether the text has `{{`. If not, it renders as itself and need not be parsed.
  static bool has_actions(std::string_view text) { return text.find("{{") != std::string_view::npos; }

  const std::optional<Error>& error() const;

  /// Whether it calls a function that changes its argument, such as `set`. If so, give it a `deep_copy` of
  /// data that must stay as it is, or that threads share.
  bool changes_data() const;

  /// If a template that changes data has an unknown result, the maps in `data` are marked unknown, so that
  /// later executions on them are unknown and not wrong.
  Result execute(const Value& data, Budget& budget, const Options& options = {}) const;

  /// In the order of the text. Fields of a dot that `range`, `with` or `define` has rebound are left out.
  std::vector<Reference> references() const;

  /// Keys of its data such that data which agrees in them gives the same result. Nothing if the text does not
  /// show them, as in `toJson .`.
  std::optional<std::vector<std::string_view>> keys_read() const;

 private:
  explicit Template(std::shared_ptr<const Program> program) : program_(std::move(program)) {}

  std::shared_ptr<const Program> program_;
};

}  // namespace appset::gotemplate
