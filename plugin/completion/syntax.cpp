#include "plugin/completion/syntax.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "text/strings.hpp"

namespace appset::plugin::completion {
namespace {

struct WrittenFlag {
  std::string_view name;
  std::optional<std::string_view> value;
};

/// `--namespace`, `--namespace=web`, `-n` or `-nweb`.
WrittenFlag split_flag(std::string_view word) {
  if (!word.starts_with("--")) {
    return word.size() > 2 ? WrittenFlag{word.substr(0, 2), word.substr(2)} : WrittenFlag{word};
  }
  const auto sign = word.find('=');
  if (sign == std::string_view::npos) return {word};
  return {word.substr(0, sign), word.substr(sign + 1)};
}

}  // namespace

Parameter& Syntax::add_flag(std::string_view names, std::string placeholder, std::string help) {
  const auto each = text::split_items(names, ',');
  flags_.push_back(
      {.names = {each.begin(), each.end()}, .placeholder = std::move(placeholder), .help = std::move(help)});
  return flags_.back();
}

void Syntax::flag(std::string names, bool& value, std::string help) {
  add_flag(names, "", std::move(help)).assign = [&value](std::string_view given) {
    value = given != "false";
  };
}

void Syntax::option(std::string names, std::string& value, std::string placeholder, std::string help) {
  add_flag(names, std::move(placeholder), std::move(help)).assign = [&value](std::string_view given) {
    value = given;
  };
}

void Syntax::repeated(std::string names, std::vector<std::string>& values, std::string placeholder,
                      std::string help) {
  add_flag(names, std::move(placeholder), std::move(help)).assign = [&values](std::string_view given) {
    values.emplace_back(given);
  };
}

void Syntax::number(std::string names, int& /*value*/, std::string help) {
  add_flag(names, "N", std::move(help));
}

void Syntax::duration(std::string names, std::chrono::milliseconds& /*value*/, std::string help) {
  add_flag(names, "DURATION", std::move(help));
}

void Syntax::choice(std::string names, std::string& /*value*/, std::vector<std::string> choices,
                    std::string help) {
  add_flag(names, "CHOICE", std::move(help)).choices = std::move(choices);
}

void Syntax::argument(std::string name, std::string& /*value*/, std::string help) {
  arguments_.push_back({.placeholder = std::move(name), .help = std::move(help)});
}

void Syntax::optional_argument(std::string name, std::string& value, std::string help) {
  argument(std::move(name), value, std::move(help));
}

void Syntax::arguments(std::string name, std::vector<std::string>& /*values*/, std::string help) {
  arguments_.push_back({.placeholder = std::move(name), .help = std::move(help), .repeats = true});
}

const Parameter* Syntax::find_flag(std::string_view name) const {
  const auto found =
      std::ranges::find_if(flags_, [&](const auto& each) { return text::is_one_of(name, each.names); });
  return found == flags_.end() ? nullptr : &*found;
}

Cursor Syntax::follow(std::span<const std::string> words) const {
  const Parameter* awaiting_value = nullptr;
  bool flags_ended = false;
  std::size_t position = 0;
  for (const auto& word : words.first(words.size() - 1)) {
    if (awaiting_value) {
      std::exchange(awaiting_value, nullptr)->assign(word);
    } else if (flags_ended || !word.starts_with('-')) {
      if (position < arguments_.size() && !arguments_[position].repeats) ++position;
    } else if (word == "--") {
      flags_ended = true;
    } else if (const auto written = split_flag(word); const auto* known = find_flag(written.name)) {
      if (written.value || known->placeholder.empty()) {
        known->assign(written.value.value_or(""));
      } else {
        awaiting_value = known;
      }
    }
  }

  const std::string_view typed = words.back();
  if (awaiting_value) return {.on_value_of = awaiting_value, .typed = typed};
  if (flags_ended || !typed.starts_with('-')) {
    return {.on_value_of = position < arguments_.size() ? &arguments_[position] : nullptr, .typed = typed};
  }
  if (const auto written = split_flag(typed); written.value && typed.starts_with("--")) {
    return {.on_value_of = find_flag(written.name), .typed = *written.value};
  }
  return {.on_flag = true, .typed = typed};
}

}  // namespace appset::plugin::completion
