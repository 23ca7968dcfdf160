#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "gotemplate/template.hpp"
#include "model/object.hpp"
#include "render/meter.hpp"
#include "render/placeholders.hpp"
#include "render/report.hpp"

namespace appset::render {

/// A string with placeholders or actions, parsed.
struct Text {
  std::string_view source;
  std::optional<gotemplate::Template> go;
  Placeholders placeholders;

  bool changes_row() const { return go && go->changes_data(); }
  /// The parameters that decide its result, if the text shows them.
  std::optional<std::vector<std::string_view>> parameters() const;
};

/// Where a Text is written in the set, and how its result is used.
struct Use {
  Place place;
  /// If its result is unknown, so is which Applications there are.
  bool decides_applications = false;
  /// Set for a generator's `values` while a matrix fills them in. If the text needs a parameter of the
  /// generator's own row, it is left unrendered for later.
  bool may_wait = false;
  /// Its result is rendered again or thrown away, so no remark is made on it.
  bool quiet = false;
};

/// Fills strings with a row's parameters, in the set's template mode. Each text is parsed once.
class Substitution {
 public:
  Substitution(const model::Object& set, Meter& meter, Report& report);

  bool go_mode() const { return go_mode_; }

  /// Null if the string has nothing to fill in. The Text lives as long as this object.
  const Text* parse(std::string_view source);

  /// Argo CD reads `goTemplateOptions` for every string, with actions or without, and panics on a bad one.
  void check_options();

  /// The filled-in string, or nothing if it is unknown. Unknown results, failures and remarks go to the
  /// Report. It is valid until the next call.
  std::optional<std::string_view> fill(const Text& text, const Row& row, const Use& use);

 private:
  std::string_view fill_placeholders(const Text& text, const Row& row, const Use& use);
  std::optional<std::string_view> execute(const Text& text, const Row& row, const Use& use);
  void remark_on(const gotemplate::SuspiciousOutput& oddity, const Text& text, const Row& row,
                 const Use& use);
  Place place_of(const Text& text, const Use& use, gotemplate::Extent extent) const;

  const model::Object& set_;
  Meter& meter_;
  Report& report_;
  bool go_mode_;
  gotemplate::MissingKey missing_key_ = gotemplate::MissingKey::invalid;
  std::optional<std::size_t> bad_option_;
  std::unordered_map<std::string, Text> texts_;
  std::string filled_;
  std::vector<gotemplate::SuspiciousOutput> oddities_;
};

}  // namespace appset::render
