#include "webhook/admission/triage.hpp"

#include <chrono>
#include <cstddef>

#include <fmt/format.h>

#include "text/strings.hpp"

namespace appset::webhook {
namespace {

using model::Role;

// docs/reference/limits.md states these for users. Any body of the first size can be read within the second.
constexpr std::size_t small_body_bytes = std::size_t{32} << 10;
constexpr std::size_t io_thread_bytes = std::size_t{4} << 20;
constexpr std::chrono::seconds cpu_time{2};

// The API server writes these fields before the objects. What is found here only chooses where
// a review is judged, never how.
std::string_view first_field(std::string_view body, std::string_view quoted_key) {
  constexpr std::size_t searched_bytes = 4096;
  constexpr std::size_t most_bytes = 256;
  const auto key = body.substr(0, searched_bytes).find(quoted_key);
  if (key == std::string_view::npos) return "";
  const auto value = text::trim(body.substr(key + quoted_key.size(), most_bytes), " \"");
  return value.substr(0, value.find('"'));
}

bool belongs_to_argo_cd(const model::ObjectPtr& object) {
  if (!object) return false;
  const auto role = object->role();
  return role != Role::other && role != Role::other_secret && role != Role::other_config_map;
}

}  // namespace

bool is_large(std::string_view body) {
  return body.size() > small_body_bytes;
}

bool is_costly(const Review& review) {
  return review.operation == Operation::remove || belongs_to_argo_cd(review.object) ||
         belongs_to_argo_cd(review.old_object);
}

bool seems_costly(std::string_view body) {
  return first_field(body, R"("group":)") == "argoproj.io";
}

std::string_view namespace_of(std::string_view body) {
  return first_field(body, R"("namespace":)");
}

HttpResponse deferred(std::string_view body) {
  const auto user = first_field(body, R"("username":)");
  return {.deferral = Deferral{fmt::format("{} {}", namespace_of(body), user)}};
}

RequestBudget::Limits limits_for(const HttpRequest& request) {
  auto limits = request.on_io_thread ? RequestBudget::Limits{.bytes = io_thread_bytes} : request.limits;
  limits.cpu_time = cpu_time;
  return limits;
}

Review read_within(RequestBudget& budget, std::string_view body, Reading wanted) {
  try {
    auto review = read_review(body, wanted);
    // Judging may copy an object twice between one checkpoint and the next.
    text::checkpoint(2 * budget.held_bytes());
    return review;
  } catch (const RequestBudget::Exceeded&) {
    // This takes time in proportion to the body, and without it there is no verdict.
    budget.lift_time_limit();
    return read_review(body, Reading::outline);
  }
}

}  // namespace appset::webhook
