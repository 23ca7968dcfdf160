#include "plugin/report/skipped.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "text/strings.hpp"

namespace appset::plugin {

void tell_skipped(const Console& console, std::span<const files::SkippedFile> skipped) {
  using enum files::SkippedFile::Reason;
  if (skipped.empty()) return;
  for (const auto& file : skipped) {
    if (file.reason == unreadable) console.tell("skipped " + file.fault);
  }
  std::vector<std::string> counts;
  for (const auto& [reason, noun] :
       {std::pair{helm_template, "Helm template"}, std::pair{kustomize_file, "kustomize file"},
        std::pair{unreadable, "unreadable file"}, std::pair{not_a_manifest, "other file"}}) {
    const auto count =
        static_cast<std::size_t>(std::ranges::count(skipped, reason, &files::SkippedFile::reason));
    if (count > 0) counts.push_back(text::counted(count, noun));
  }
  console.tell(fmt::format("skipped what is no whole manifest: {}", text::listed(counts)));
}

}  // namespace appset::plugin
