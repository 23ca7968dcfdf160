#include "status/doctor/checks.hpp"

#include <utility>

namespace appset::doctor {

rules::Finding finding_of(const Check& check, const model::Object& object, const document::Path& path,
                          std::string message, std::string remedy) {
  return {.rule = std::string(check.name),
          .severity = check.severity,
          .message = std::move(message),
          .remedy = std::move(remedy),
          .object = object.key(),
          .path = path,
          .source = object.source(),
          .span = span_of(object.root(), path)};
}

}  // namespace appset::doctor
