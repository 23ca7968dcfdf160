#include <algorithm>
#include <string>

#include "gotemplate/sprig/sprig.hpp"

namespace appset::gotemplate::sprig {
namespace {

constexpr auto nowhere = std::string_view::npos;

Value clean(std::string_view path) {
  const bool is_rooted = path.starts_with('/');
  // Each name is held with the slash before it. Those up to `fixed` are ".." and cannot be taken back.
  std::string names;
  std::size_t fixed = 0;
  while (!path.empty()) {
    const auto name = path.substr(0, path.find('/'));
    path.remove_prefix(std::min(name.size() + 1, path.size()));
    if (name.empty() || name == ".") continue;
    if (name != "..") {
      names.append("/").append(name);
    } else if (names.size() > fixed) {
      names.resize(names.rfind('/'));
    } else if (!is_rooted) {
      fixed = names.append("/..").size();
    }
  }
  if (names.empty()) return is_rooted ? "/" : ".";
  return names.erase(0, is_rooted ? 0 : 1);
}

Value base(const Call& call) {
  auto path = call.text(0);
  if (path.empty()) return ".";
  path = path.substr(0, path.find_last_not_of('/') + 1);
  return path.empty() ? "/" : path.substr(path.rfind('/') + 1);
}

Value extension(const Call& call) {
  const auto path = call.text(0);
  const auto mark = path.find_last_of("./");
  return mark == nowhere || path[mark] == '/' ? "" : path.substr(mark);
}

}  // namespace

void add_paths(Functions& functions) {
  using enum Parameter;
  functions.add({
      {"base", {string}, base},
      {"clean", {string}, [](const Call& call) { return clean(call.text(0)); }},
      {"dir",
       {string},
       [](const Call& call) { return clean(call.text(0).substr(0, call.text(0).rfind('/') + 1)); }},
      {"ext", {string}, extension},
      {"isAbs", {string}, [](const Call& call) -> Value { return call.text(0).starts_with('/'); }},
  });
}

}  // namespace appset::gotemplate::sprig
