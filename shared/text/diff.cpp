#include "text/diff.hpp"

#include <dtl/dtl.hpp>

namespace appset::text {

std::vector<Difference> differences(const std::vector<std::string_view>& before,
                                    const std::vector<std::string_view>& after) {
  dtl::Diff<std::string_view> diff(before, after);
  diff.compose();
  std::vector<Difference> found;
  std::size_t old_at = 0;
  std::size_t new_at = 0;
  bool in_difference = false;
  for (const auto& [piece, step] : diff.getSes().getSequence()) {
    const bool differs = step.type != dtl::SES_COMMON;
    if (differs && !in_difference) found.push_back({old_at, old_at, new_at, new_at});
    if (step.type != dtl::SES_ADD) ++old_at;
    if (step.type != dtl::SES_DELETE) ++new_at;
    if (differs) {
      found.back().old_end = old_at;
      found.back().new_end = new_at;
    }
    in_difference = differs;
  }
  return found;
}

}  // namespace appset::text
