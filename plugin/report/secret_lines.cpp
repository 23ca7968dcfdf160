#include "plugin/report/secret_lines.hpp"

namespace appset::plugin {
namespace {

// Value by value, because an alias brings in text from outside the Secret's own lines.
void mark(const document::Value& value, std::vector<bool>& lines) {
  const auto [begin, end] = value.span();
  // A block scalar ends at the start of the next line.
  const auto past = end.line + (end.column > 1 ? 1 : 0);
  if (lines.size() < past) lines.resize(past);
  for (auto line = begin.line; line < past; ++line) lines[line] = true;
  for (const auto& item : value.items()) mark(item, lines);
  for (const auto& member : value.members()) mark(member.value, lines);
}

}  // namespace

SecretLines::SecretLines(std::span<const model::Manifest> manifests) {
  for (const auto& [object, standing] : manifests) {
    if (object->is_secret() && object->source()) mark(object->root(), lines_[object->source().get()]);
  }
}

bool SecretLines::include(const document::Source* source, std::uint32_t line) const {
  const auto found = lines_.find(source);
  return found != lines_.end() && line < found->second.size() && found->second[line];
}

}  // namespace appset::plugin
