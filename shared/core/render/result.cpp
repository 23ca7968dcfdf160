#include "render/result.hpp"

#include <algorithm>

#include "render/filled_template.hpp"

namespace appset::render {

const document::Value& Application::object() const {
  return filled_template ? filled_template->object(row) : built;
}

document::Value Application::copy_of_object() const {
  return filled_template ? filled_template->build(row) : built;
}

std::string_view Application::name() const {
  return filled_template ? filled_template->name(row) : built["metadata"]["name"].text();
}

document::Path Application::generator() const {
  return document::Path{"spec", "generators"} / generator_index / generator_kind;
}

bool Application::knows(const document::Path& path) const {
  return std::ranges::none_of(unknown_fields, [&](const document::Path& unknown) {
    return path.starts_with(unknown) || unknown.starts_with(path);
  });
}

Outcome Result::outcome() const {
  if (!failures.empty()) return Outcome::failed;
  if (unknowns.empty()) return Outcome::rendered;
  return applications.empty() ? Outcome::unknown : Outcome::partly_unknown;
}

bool Result::lists_every_application() const {
  return failures.empty() && std::ranges::none_of(unknowns, &Unknown::hides_applications);
}

}  // namespace appset::render
