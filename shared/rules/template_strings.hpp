#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "gotemplate/template.hpp"
#include "render/parameters.hpp"
#include "rules/rule.hpp"

// A set's templates, read without running them, for the generators whose rows we cannot see.
namespace appset::rules {

struct TemplateString {
  const document::Value& value;
  /// Where it goes in an Application. Empty for the patch, and for text inside a generator.
  document::Path field;
};

/// The strings with `{{` that Argo CD renders with the rows of an item of `spec.generators`.
std::vector<TemplateString> template_strings(const Subject& set, const document::Value& entry);

/// Subject::uses holds the result.
std::vector<Use> uses_without_rows(const Subject& set);

/// Of all the set's generators together.
render::ParameterNames all_parameter_names(const Subject& set);

/// Whether braces in this field may be meant for Helm, Prometheus or another later engine.
bool takes_free_text(const document::Path& field);

}  // namespace appset::rules
