#include "document/read.hpp"

#include <fmt/format.h>

#include "document/json_reader.hpp"
#include "document/yaml_reader.hpp"
#include "text/strings.hpp"
#include "text/unicode.hpp"

namespace appset::document {
namespace {

struct Part {
  std::string_view text;
  std::uint32_t first_line;
};

bool is_separator(std::string_view line) {
  if (!line.starts_with("---")) return false;
  const auto rest = text::trim(line.substr(3));
  return rest.empty() || rest.starts_with('#');
}

// kubectl cuts the text at these lines before it parses any YAML.
std::vector<Part> cut_at_separators(std::string_view text) {
  std::vector<Part> parts;
  std::size_t part_begin = 0;
  std::uint32_t part_line = 1;
  std::uint32_t line = 1;
  for (std::size_t begin = 0; begin < text.size(); ++line) {
    const auto end = std::min(text.find('\n', begin), text.size() - 1) + 1;
    const auto before = text.substr(part_begin, begin - part_begin);
    // A directive such as %YAML belongs to the document after the separator.
    const bool after_directive = part_begin == 0 && before.starts_with('%');
    if (is_separator(text.substr(begin, end - begin)) && !after_directive) {
      parts.push_back({before, part_line});
      part_begin = end;
      part_line = line + 1;
    }
    begin = end;
  }
  parts.push_back({text.substr(part_begin), part_line});
  return parts;
}

void check_size(std::string_view text, const Limits& limits) {
  if (text.size() <= limits.bytes) return;
  throw ReadError({1, 1}, fmt::format("larger than the limit of {} bytes", limits.bytes),
                  ReadError::Cause::limit);
}

Stream read_yaml_stream(std::string_view text, Limits limits) {
  Stream stream;
  for (const auto& part : cut_at_separators(text)) {
    try {
      YamlReader reader(part.text, part.first_line, limits);
      while (auto document = reader.next()) stream.documents.push_back(*std::move(document));
    } catch (const ReadError& error) {
      stream.errors.push_back(error);
      if (error.cause() == ReadError::Cause::limit) break;
    }
  }
  return stream;
}

Stream read_either(std::string_view text, const Limits& limits) {
  Stream json;
  try {
    check_size(text, limits);
    if (!text::trim(text).starts_with('{')) return read_yaml_stream(text, limits);
    read_json_values(text, limits, json.documents);
  } catch (const ReadError& error) {
    json.errors.push_back(error);
    // A brace also starts a YAML flow map.
    if (error.cause() == ReadError::Cause::syntax && json.documents.size() <= 1) {
      auto yaml = read_yaml_stream(text, limits);
      if (yaml.errors.empty() || yaml.documents.size() > json.documents.size()) return yaml;
    }
  }
  return json;
}

}  // namespace

Stream read_stream(std::string_view text, const Limits& limits) {
  auto stream = read_either(text, limits);
  std::erase_if(stream.documents, [](const Document& document) { return document.root.is_null(); });
  return stream;
}

Value read_single(std::string_view text) {
  auto stream = read_stream(text);
  if (!stream.errors.empty()) throw ReadError(stream.errors.front());
  if (stream.documents.empty()) throw ReadError({1, 1}, "the file is empty");
  if (stream.documents.size() > 1) {
    throw ReadError(stream.documents[1].root.span().begin, "a second document; this file takes one");
  }
  auto& [root, duplicates] = stream.documents.front();
  if (!duplicates.empty()) {
    const auto& [path, earlier, later] = duplicates.front();
    throw ReadError(later.begin, fmt::format("{} is also set on line {}", text::printable(path.dotted()),
                                             earlier.begin.line));
  }
  return std::move(root);
}

Value read_yaml(std::string_view text, const Limits& limits) {
  check_size(text, limits);
  auto remaining = limits;
  auto document = YamlReader(text, 1, remaining).next();
  return document ? std::move(document->root) : Value();
}

Value read_json(std::string_view text, const Limits& limits) {
  return read_json(text, Sieve(), limits);
}

Value read_json(std::string_view text, const Sieve& sieve, const Limits& limits) {
  check_size(text, limits);
  std::vector<Document> documents;
  read_json_values(text, limits, documents, sieve);
  if (documents.empty()) throw ReadError({1, 1}, "not valid JSON: the text is empty");
  if (documents.size() > 1) throw ReadError(documents[1].root.span().begin, "not valid JSON: a second value");
  return std::move(documents.front().root);
}

}  // namespace appset::document
