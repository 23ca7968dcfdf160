#include "plugin/report/fixes.hpp"

#include <cstdint>
#include <filesystem>
#include <map>

#include <fmt/format.h>

#include "plugin/report/patch.hpp"
#include "plugin/report/secret_lines.hpp"
#include "plugin/review/file_names.hpp"
#include "text/strings.hpp"

namespace appset::plugin {

void print_patches(const Console& console, const Fixer& fixer, std::span<const model::Manifest> unmended) {
  const SecretLines secret_lines(unmended);
  std::map<std::filesystem::path, const document::Source*> with_secrets;
  for (const auto& [object, standing] : unmended) {
    const auto* source = object->source().get();
    if (object->is_secret() && is_on_disk(source))
      with_secrets[std::filesystem::canonical(source->name())] = source;
  }
  for (const auto& [path, file] : fixer.files()) {
    const auto* source = with_secrets[path];
    const auto name = portable_name(path);
    const auto left_out = print_patch(console, name, file.original, file.bytes,
                                      [&](std::uint32_t line) { return secret_lines.include(source, line); });
    if (left_out == 0) continue;
    console.tell(fmt::format("{}: the diff leaves out {} that would show lines of a Secret", name.string(),
                             text::counted(left_out, "change")));
  }
}

void tell_fixes(const Console& console, const Fixer& fixer, const Review& left, std::string_view verb) {
  for (const auto& [path, file] : fixer.files()) {
    console.tell(
        fmt::format("{} {} in {}", verb, text::counted(file.mends, "finding"), portable_name(path).string()));
  }
  for (const auto& [path, reason] : fixer.refusals()) {
    console.tell(fmt::format("cannot mend {}: {}", portable_name(path).string(), reason));
  }
  for (std::size_t index = 0; index < left.findings.size(); ++index) {
    const auto& finding = left.findings[index];
    if (left.mends[index].obstacle.empty()) continue;
    console.tell(fmt::format("cannot mend {} at {}:{}: {}", finding.rule,
                             left.object_of(index).source()->name(), finding.span.begin.line,
                             left.mends[index].obstacle));
  }
}

}  // namespace appset::plugin
