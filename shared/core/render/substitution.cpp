#include "render/substitution.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "model/set_view.hpp"
#include "render/argo_functions.hpp"
#include "text/checkpoint.hpp"
#include "text/strings.hpp"
#include "text/unicode.hpp"

namespace appset::render {
namespace {

using gotemplate::Error;

constexpr std::size_t memory_per_template_byte = 32;
constexpr std::size_t steps_per_entry = 40;
constexpr std::size_t steps_per_error = 200;

Failure::Kind kind_of(const Error& error) {
  switch (error.kind) {
    case Error::Kind::syntax: return Failure::Kind::template_syntax;
    case Error::Kind::undefined_function: return Failure::Kind::undefined_function;
    case Error::Kind::missing_key:
    case Error::Kind::no_such_field:
    case Error::Kind::field_of_nil: return Failure::Kind::missing_key;
    default: return Failure::Kind::execution;
  }
}

// Argo CD detects a missing parameter by the text of the error, whatever raised it.
bool lacks_parameter(const Error& error) {
  return text::contains(error.message, "map has no entry for key") ||
         text::contains(error.message, "can't evaluate field");
}

}  // namespace

std::optional<std::vector<std::string_view>> Text::parameters() const {
  if (go) return go->keys_read();
  std::vector<std::string_view> names;
  names.reserve(placeholders.found.size());
  for (const auto& placeholder : placeholders.found) names.push_back(placeholder.name);
  return names;
}

Substitution::Substitution(const model::Object& set, Meter& meter, Report& report)
    : set_(set), meter_(meter), report_(report), go_mode_(model::SetView(set).is_go_template()) {
  const auto options = set.spec()["goTemplateOptions"].items();
  for (std::size_t index = 0; go_mode_ && !bad_option_ && index < options.size(); ++index) {
    if (const auto option = gotemplate::parse_option(options[index].text())) {
      missing_key_ = *option;
    } else {
      bad_option_ = index;
    }
  }
}

const Text* Substitution::parse(std::string_view source) {
  if (!gotemplate::Template::has_actions(source)) return nullptr;
  meter_.budget().scan(source.size());
  const auto [entry, is_new] = texts_.try_emplace(std::string(source));
  auto& text = entry->second;
  if (is_new) {
    meter_.hold_row_bytes(source.size() * memory_per_template_byte);
    text.source = entry->first;
    if (go_mode_) {
      text.go = gotemplate::Template::parse(text.source, argo_functions());
    } else {
      text.placeholders = find_placeholders(text.source);
    }
  }
  return text.go || !text.placeholders.found.empty() ? &text : nullptr;
}

void Substitution::check_options() {
  if (!bad_option_) return;
  const auto option = set_.spec()["goTemplateOptions"].item(*bad_option_).text();
  report_.fail({Failure::Kind::panic,
                {document::Path{"spec", "goTemplateOptions"} / *bad_option_},
                fmt::format("Argo CD's controller panics on the template option {}", text::quote(option)),
                std::string(option)});
}

std::optional<std::string_view> Substitution::fill(const Text& text, const Row& row, const Use& use) {
  return text.go ? execute(text, row, use) : fill_placeholders(text, row, use);
}

std::string_view Substitution::fill_placeholders(const Text& text, const Row& row, const Use& use) {
  if (const auto& unclosed = text.placeholders.unclosed) {
    report_.fail({.kind = Failure::Kind::template_syntax,
                  .place = place_of(text, use, *unclosed),
                  .message = "invalid template: these braces are never closed",
                  .parameters = row});
  }
  filled_.clear();
  const auto append = [&](std::string_view part) {
    if (part.empty()) return;
    meter_.budget().output(part.size());
    if (filled_.size() + part.size() > filled_.capacity()) text::checkpoint(part.size());
    filled_ += part;
  };
  meter_.step(text.placeholders.found.size());
  std::size_t done = 0;
  for (const auto& [extent, name] : text.placeholders.found) {
    if (const auto* value = row.find(name); value && value->is_string() && !name.empty()) {
      append(text.source.substr(done, extent.offset - done));
      append(value->text());
      done = extent.offset + extent.size;
    } else if (!use.quiet) {
      meter_.step(steps_per_entry);
      meter_.look_up(set_.root(), use.place.path);
      const auto* cause = value ? "the parameter {} is not a string" : "no parameter is called {}";
      report_.add(Remark{Remark::Kind::unreplaced_placeholder, place_of(text, use, extent),
                         fmt::format(fmt::runtime(cause), text::quote(name)) + ", so the braces stay",
                         std::string(name), row});
    }
  }
  append(text.source.substr(done));
  return filled_;
}

std::optional<std::string_view> Substitution::execute(const Text& text, const Row& row, const Use& use) {
  oddities_.clear();
  const auto missing_key = use.may_wait ? gotemplate::MissingKey::error : missing_key_;
  auto result = text.go->execute(row, meter_.budget(), {missing_key, use.quiet ? nullptr : &oddities_});
  if (result.ok()) {
    for (const auto& oddity : oddities_) remark_on(oddity, text, row, use);
    return filled_ = std::move(result.text);
  }
  const auto& error = *result.error;
  if (error.kind != Error::Kind::budget_spent) meter_.step(steps_per_error);
  if (use.may_wait && lacks_parameter(error)) return text.source;
  auto place = place_of(text, use, error.extent);
  auto message = text::printable(error.message);
  if (error.kind == Error::Kind::budget_spent) report_.stop(std::move(place), std::move(message));
  meter_.look_up(set_.root(), use.place.path);
  if (!error.is_unknown()) {
    report_.fail({.kind = kind_of(error),
                  .place = std::move(place),
                  .message = std::move(message),
                  .name = error.name,
                  .parameters = row});
  }
  report_.add(Unknown{Unknown::Kind::value, std::move(place), std::move(message), use.decides_applications});
  return std::nullopt;
}

void Substitution::remark_on(const gotemplate::SuspiciousOutput& oddity, const Text& text, const Row& row,
                             const Use& use) {
  using enum gotemplate::SuspiciousOutput::Kind;
  meter_.look_up(set_.root(), use.place.path);
  meter_.step(steps_per_entry);
  const auto kind = oddity.kind == no_value ? Remark::Kind::no_value
                    : oddity.kind == map    ? Remark::Kind::map_printed
                                            : Remark::Kind::list_printed;
  const auto* printed = oddity.kind == no_value ? "<no value>"
                        : oddity.kind == map    ? "a whole map, as map[key:value]"
                                                : "a whole list, as [a b]";
  const auto action = text.source.substr(oddity.action.offset, oddity.action.size);
  report_.add(Remark{kind, place_of(text, use, oddity.action),
                     fmt::format("{} prints {}", text::quote(action), printed),
                     oddity.from_root ? fmt::format("{}", fmt::join(oddity.chain, ".")) : "", row});
}

// After a matrix has filled a string in, its offsets say nothing about the set's text.
Place Substitution::place_of(const Text& text, const Use& use, gotemplate::Extent extent) const {
  auto place = use.place;
  const auto* written = document::find(set_.root(), place.path);
  if (written && (place.in_key || written->text() == text.source)) place.extent = extent;
  return place;
}

}  // namespace appset::render
