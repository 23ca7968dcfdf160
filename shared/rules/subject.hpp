#pragma once

#include <string_view>
#include <vector>

#include "model/object.hpp"
#include "rules/context.hpp"

namespace appset::rules {

/// A `metadata` that ends up on some object: the subject's own, or that of a Job or Pod template in it.
struct Site {
  const document::Value& metadata;
  std::string_view kind;
  bool is_template = false;

  const document::Value& annotations() const { return metadata["annotations"]; }
};

/// What a rule looks at. A set is judged once as itself, and again as each Application that it makes.
struct Subject {
  Subject(const model::Object& judged, const Context& surroundings, model::Standing how_final);

  const model::Object& object;
  const Context& context;
  model::Standing standing;
  std::vector<Site> sites;

  /// For an Application that a set makes: that set.
  const model::Object* set = nullptr;
  /// The Application is the set's template, with its placeholders still in it.
  bool unrendered = false;

  const document::Value& spec() const { return object.spec(); }
  model::Role role() const { return object.role(); }

  /// Whether Argo CD will see this very text.
  bool is_final(std::string_view text) const;
  /// Whether what is absent now stays absent. An overlay or a patch may yet add it.
  bool is_complete() const { return standing != model::Standing::base; }

  /// One of the object's own annotations, if it is a string and final.
  const document::Value* annotation(std::string_view key) const;
};

}  // namespace appset::rules
