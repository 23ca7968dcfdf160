#include "redact/names.hpp"

#include <algorithm>
#include <cctype>
#include <span>
#include <vector>

#include <boost/unordered/unordered_flat_map.hpp>

#include "text/strings.hpp"

namespace appset::redact {
namespace {

using document::Value;
using text::is_one_of;
using Words = std::span<const std::string>;

constexpr std::size_t longest_name = 200;

/// In lower case and without digits: `dbPassword2` and `DB_PASSWORD` both give "db" and "password".
std::vector<std::string> words_of(std::string_view name) {
  std::vector<std::string> words;
  unsigned char previous = ' ';
  for (const unsigned char letter : name) {
    if (std::isalpha(letter)) {
      if (!std::isalpha(previous) || (std::islower(previous) && std::isupper(letter))) words.emplace_back();
      words.back() += static_cast<char>(std::tolower(letter));
    }
    previous = letter;
  }
  return words;
}

bool ends_in(std::string_view word, std::initializer_list<std::string_view> endings) {
  if (word.ends_with('s')) word.remove_suffix(1);
  return std::ranges::any_of(endings, [&](std::string_view ending) { return word.ends_with(ending); });
}

bool is_password(std::string_view word) {
  return ends_in(word,
                 {"password", "passwd", "passphrase", "apikey", "accesskey", "secretkey", "privatekey"});
}

bool is_credential(std::string_view word) {
  return is_password(word) ||
         ends_in(word, {"token", "secret", "credential", "pwd", "dsn", "dockerconfigjson"}) ||
         is_one_of(word, {"pass", "pw", "dbpass", "requirepass", "cred", "creds", "pat", "psk", "salt",
                          "authorization"});
}

/// Whether a name that ends in this word describes or locates a credential, and does not hold one.
bool is_attribute(std::string_view word) {
  static const Names words = {
      "algorithm", "annotation", "annotations", "audience", "condition", "conditions", "create",   "dir",
      "duration",  "email",      "enable",      "enabled",  "endpoint",  "expiration", "expiry",   "file",
      "filename",  "files",      "format",      "header",   "host",      "image",      "interval", "issuer",
      "kind",      "label",      "labels",      "length",   "lifetime",  "limit",      "manager",  "message",
      "method",    "mode",       "mount",       "name",     "names",     "namespace",  "optional", "path",
      "phase",     "policy",     "port",        "prefix",   "provider",  "ref",        "refs",     "region",
      "required",  "rotation",   "seconds",     "selector", "size",      "source",     "state",    "status",
      "store",     "suffix",     "timeout",     "ttl",      "type",      "uri",        "url",      "user",
      "username",  "version",    "volume",      "arn",      "role",      "from"};
  return words.contains(word);
}

/// `existingSecret`, `imagePullSecrets` and `tlsSecret` name a Secret; `clientSecret` is one.
bool refers_to_secret(std::string_view qualifier) {
  return is_one_of(qualifier, {"pull", "tls", "external", "sealed", "cert", "certificate", "ca", "from",
                               "use", "create", "config", "password", "credential", "credentials"});
}

/// `topologyKey` and `passwordKey` name an entry of a map; `licenseKey` is a credential.
bool refers_to_entry(std::string_view qualifier) {
  return is_one_of(
      qualifier,
      {"topology",  "label",    "annotation", "match",   "merge",    "list",  "public",      "ref",
       "selector",  "password", "token",      "user",    "username", "name",  "config",      "map",
       "partition", "sort",     "cache",      "host",    "url",      "node",  "tolerations", "expressions",
       "items",     "id",       "values",     "project", "database", "taint", "signature"});
}

Meaning meaning_of_last(Words words) {
  const auto& last = words.back();
  const std::string_view qualifier = words.size() > 1 ? std::string_view(words[words.size() - 2]) : "";
  if (last == "key" || last == "keys") {
    if (qualifier.empty()) return Meaning::neutral;
    return refers_to_entry(qualifier) ? Meaning::harmless : Meaning::credential;
  }
  if (ends_in(last, {"secret"}) && refers_to_secret(qualifier)) return Meaning::harmless;
  if (is_credential(last)) return qualifier == "max" ? Meaning::harmless : Meaning::credential;
  const auto pair = std::string(qualifier) + last;
  if (is_one_of(pair, {"connectionstring", "webhookurl", "stringdata", "basicauth", "keydata"}))
    return Meaning::credential;
  return is_attribute(last) ? Meaning::harmless : Meaning::neutral;
}

bool apply(Meaning meaning, bool inherited) {
  return meaning == Meaning::neutral ? inherited : meaning == Meaning::credential;
}

/// Whether a parameter, a variable or a JSON patch operation is named like a credential.
bool is_named_like_credential(const Value& pair) {
  const auto path = pair["path"].text();
  return names_credential(pair["name"].text()) || names_credential(pair["key"].text()) ||
         (pair.find("op") && (names_credential(path) || path.starts_with("/stringData/")));
}

Meaning meaning_of_words(std::string_view name) {
  name.remove_prefix(name.rfind('/') + 1);
  const auto all = words_of(name.substr(name.size() - std::min(name.size(), longest_name)));
  if (all.empty()) return Meaning::neutral;
  if (is_one_of("existing", all)) return Meaning::harmless;
  for (Words words = all; !words.empty(); words = words.first(words.size() - 1)) {
    if (const auto meaning = meaning_of_last(words); meaning != Meaning::neutral) return meaning;
    // These say how a credential is spelt, or which one it is: `tokenBase64`, `SECRET_KEY_BASE`,
    // `TOKEN_PROD`.
    if (!is_one_of(words.back(),
                   {"value", "b", "base", "data", "json", "pem", "hash", "string", "text", "plain", "content",
                    "contents", "env", "vars", "prod", "production", "staging", "dev"}))
      break;
  }
  const bool is_variable = std::ranges::none_of(name, [](unsigned char each) { return std::islower(each); });
  return std::ranges::any_of(all, is_variable ? is_credential : is_password) ? Meaning::credential
                                                                             : Meaning::neutral;
}

}  // namespace

Meaning meaning_of(std::string_view name) {
  // Every row of a set repeats the same few names, so the latest are remembered.
  constexpr std::size_t most_remembered = 256;
  thread_local boost::unordered_flat_map<std::string, Meaning, text::StringHash, std::equal_to<>> recent;
  if (name.size() > longest_name) return meaning_of_words(name);
  if (const auto known = recent.find(name); known != recent.end()) return known->second;
  if (recent.size() == most_remembered) recent.clear();
  return recent.emplace(name, meaning_of_words(name)).first->second;
}

bool names_credential(std::string_view path) {
  bool secret = false;
  for (const auto segment : text::split(path, '.')) secret = apply(meaning_of(segment), secret);
  return apply(meaning_of(path), secret);
}

std::string_view last_segment(std::string_view path) {
  return path.substr(path.rfind('.') + 1);
}

Scope Scope::of_member(const Value& map, std::string_view key) const {
  auto below = *this;
  if (part != Part::rows && key == "generators") below.part = Part::generators;
  if (part == Part::generators && key == "template") below.part = Part::other;
  if (part == Part::generators && is_one_of(key, {"elements", "elementsYaml", "values"}))
    below.part = Part::rows;
  const bool is_parameter = part == Part::rows && parameters && parameters->contains(last_segment(key));
  // An embedded Secret, and the login in a Docker configuration.
  const bool is_encoded =
      (key == "data" && map["kind"].text() == "Secret") || (key == "auth" && map[key].is_string());
  if (is_parameter || is_encoded) {
    below.secret = true;
  } else if (is_one_of(key, {"value", "string", "array", "map"})) {
    below.secret = secret || is_named_like_credential(map);
  } else if (key == "key") {
    // Beside `name` or `value`, `key` names an entry and is no credential.
    below.secret = secret && !map.find("name") && !map.find("value");
  } else if (!text::contains(key, " ")) {  // A sentence with a colon in it reads as a map too.
    below.secret = apply(meaning_of(key), secret);
  }
  return below;
}

Scope Scope::of_item(const Value& list, std::size_t index) const {
  auto below = *this;
  const auto flag = index > 0 ? list.item(index - 1).text() : "";
  if (flag.starts_with("--") && !text::contains(flag, "=") && !list.item(index).text().starts_with("--"))
    below.secret = apply(meaning_of(flag), secret);
  return below;
}

}  // namespace appset::redact
