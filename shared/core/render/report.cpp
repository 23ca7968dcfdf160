#include "render/report.hpp"

#include <fmt/format.h>

namespace appset::render {
namespace {

constexpr std::size_t applications_per_remark = 5;

template <typename Kind>
std::string cause_of(Kind kind, const Place& place, std::string_view name = {}) {
  return fmt::format("{} {} {} {} {}", static_cast<int>(kind), place.in_key, place.extent.offset,
                     place.path.dotted(), name);
}

/// Adds the entry, or adds its count to the entry with the same cause. Returns its index.
template <typename Entry>
std::size_t count_in(std::vector<Entry>& entries, std::unordered_map<std::string, std::size_t>& index,
                     std::string cause, Entry entry) {
  const auto [known, is_new] = index.try_emplace(std::move(cause), entries.size());
  if (is_new) {
    entries.push_back(std::move(entry));
  } else {
    entries[known->second].count += entry.count;
  }
  return known->second;
}

}  // namespace

void Report::fail(Failure failure) {
  failure.from_set_alone = from_set_alone_;
  auto cause = cause_of(failure.kind, failure.place);
  count_in(result_.failures, failures_, std::move(cause), std::move(failure));
  throw Abandoned();
}

void Report::stop(Place place, std::string reason) {
  stopped_ = true;
  add(Unknown{Unknown::Kind::budget, std::move(place), std::move(reason)});
  throw OutOfBudget();
}

void Report::add(Unknown unknown) {
  ++additions_;
  auto cause = cause_of(unknown.kind, unknown.place, unknown.hides_applications ? "hides" : "");
  count_in(result_.unknowns, unknowns_, std::move(cause), std::move(unknown));
}

void Report::add(Remark remark) {
  ++additions_;
  const bool one_per_name =
      remark.kind == Remark::Kind::shared_cluster_name || remark.kind == Remark::Kind::shadowed_matrix_key;
  auto cause = cause_of(remark.kind, remark.place, one_per_name ? remark.name : "");
  pending_remarks_.push_back(count_in(result_.remarks, remarks_, std::move(cause), std::move(remark)));
}

void Report::matched_nothing(Remark remark) {
  auto cause = cause_of(remark.kind, remark.place);
  const auto [filter, is_new] = filters_.try_emplace(std::move(cause));
  if (is_new) filter->second = std::move(remark);
}

void Report::matched(Remark::Kind kind, const document::Path& path) {
  filters_[cause_of(kind, {path})].reset();
}

void Report::reserve(std::size_t more_applications) {
  // Later generators grow the list as usual, or many small ones would move it each time.
  if (result_.applications.empty()) result_.applications.reserve(more_applications);
}

void Report::add(Application&& application) {
  for (const auto index : pending_remarks_) {
    auto& touched = result_.remarks[index].applications;
    const bool is_listed = !touched.empty() && touched.back() == applications();
    if (!is_listed && touched.size() < applications_per_remark) touched.push_back(applications());
  }
  result_.applications.push_back(std::move(application));
}

Result Report::finish(std::size_t steps) && {
  for (auto& [cause, remark] : filters_) {
    if (remark) result_.remarks.push_back(std::move(*remark));
  }
  if (stopped_ || !result_.failures.empty()) {
    result_.applications.clear();
    for (auto& remark : result_.remarks) remark.applications.clear();
  }
  result_.steps = steps;
  return std::move(result_);
}

}  // namespace appset::render
