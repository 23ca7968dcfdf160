#include "redact/scan.hpp"

#include <algorithm>
#include <array>

#include <re2/re2.h>

#include "text/strings.hpp"

namespace appset::redact {
namespace {

// Without a space in it: `xoxb-` and ten more.
constexpr std::size_t shortest_token = 15;

Ranges scan_tokens(std::string_view text) {
  // One group takes part in each match.
  static const RE2 token(
      R"(\b(gh[pousr]_\w{20,}|github_pat_\w{20,}|gl(?:pat|dt)-[\w-]{16,}|xox[abprs]-[\w-]{10,}|)"
      R"(eyJ[\w-]{8,}\.eyJ[\w.-]+)|)"
      R"((?:\bBearer |--passw(?:or)?d +)((?:\{\{[^{}]*\}\}|[^\s"'`,;])+)|)"
      R"((?:hooks\.slack\.com/services|discord(?:app)?\.com/api/webhooks)/([\w/-]+)|)"
      // The secret in our own webhook's URL, which the API server quotes when a call fails.
      R"(\bprivate-([0-9a-f]{32})\b|)"
      R"(-----BEGIN [A-Z ]*PRIVATE KEY-----([\w\s+/=\\]+))");
  if (text.size() < shortest_token && !text::contains(text, " ")) return {};
  Ranges found;
  std::array<re2::StringPiece, 6> groups;
  std::size_t done = 0;
  while (token.Match(text, done, text.size(), RE2::UNANCHORED, groups.data(), groups.size())) {
    for (std::size_t group = 1; group < groups.size(); ++group) {
      if (groups.at(group).empty()) continue;
      const auto begin = static_cast<std::size_t>(groups.at(group).data() - text.data());
      done = begin + groups.at(group).size();
      found.push_back({begin, done});
    }
  }
  return found;
}

}  // namespace

// A login needs `@` or `...`, an assignment `:` or `=`, and a token a space or more bytes.
bool is_short_word(std::string_view text) {
  const auto is_plain = [](char byte) {
    return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z') || (byte >= '0' && byte <= '9') ||
           byte == '-' || byte == '_' || byte == '/';
  };
  return text.size() < shortest_token && std::ranges::all_of(text, is_plain);
}

Ranges scan(std::string_view text, bool nested) {
  if (is_short_word(text)) return {};
  auto found = scan_logins(text);
  for (const auto& more : {scan_assignments(text, nested), scan_tokens(text)})
    found.insert(found.end(), more.begin(), more.end());
  return found;
}

}  // namespace appset::redact
