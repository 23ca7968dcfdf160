#include "gotemplate/pipeline_parser.hpp"

#include <charconv>
#include <memory>
#include <utility>

#include <fmt/format.h>

#include "gotemplate/complex.hpp"
#include "gotemplate/literals.hpp"
#include "text/strings.hpp"

namespace appset::gotemplate {
namespace {

using Kind = Token::Kind;

// docs/reference/templates.md states these for users.
constexpr std::size_t most_tokens = 250'000;
constexpr std::size_t deepest_nesting = 500;

std::string describe(const Token& token) {
  constexpr std::size_t longest = 10;
  if (token.kind == Kind::end) return "EOF";
  if (token.kind == Kind::keyword || token.kind == Kind::dot || token.kind == Kind::nil) {
    return fmt::format("<{}>", token.text);
  }
  return quoted(token.text.substr(0, longest)) + (token.text.size() > longest ? "..." : "");
}

// An integer from 2^63 up to 2^64, which parses and then fails wherever an `int` is wanted.
std::optional<std::uint64_t> parse_large(std::string_view literal) {
  const auto plain = text::ascii_lower(text::replace_all(literal, "_", ""));
  std::string_view digits = plain;
  int base = digits.starts_with('0') ? 8 : 10;
  if (digits.starts_with("0x")) base = 16;
  if (digits.starts_with("0b")) base = 2;
  if (base == 16 || base == 2 || digits.starts_with("0o")) digits.remove_prefix(2);
  std::uint64_t number = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), number, base);
  if (error != std::errc{} || end != digits.end() || number >> 63U == 0) return std::nullopt;
  return number;
}

Value number_constant(const Token& token) {
  const auto literal = token.text;
  const bool looks_real = literal.find_first_of(".eEpP") != std::string_view::npos;
  if (const auto number = parse_integer(literal)) {
    // In a signed hexadecimal number, Go mistakes the digit e for an exponent and makes it a float.
    if (looks_real && !literal.starts_with('0')) return static_cast<double>(*number);
    return Value::integer(*number);
  }
  if (const auto number = parse_large(literal)) return Value::uint64(*number);
  const auto number = parse_float(literal);
  if (!number) syntax_error(token.extent(), "illegal number syntax: " + quoted(literal));
  if (!looks_real) syntax_error(token.extent(), "integer overflow: " + quoted(literal));
  return *number;
}

std::complex<double> complex_constant(const Token& token) {
  const auto parts = token.text.substr(0, token.text.size() - 1);
  if (const auto imaginary = parse_float(parts)) return {0, *imaginary};
  for (auto sign = parts.find_first_of("+-", 1); sign != std::string_view::npos;
       sign = parts.find_first_of("+-", sign + 1)) {
    const auto real = parse_float(parts.substr(0, sign));
    const auto imaginary = parse_float(parts.substr(sign));
    if (real && imaginary) return {*real, *imaginary};
  }
  syntax_error(token.extent(), "illegal number syntax: " + quoted(token.text));
}

bool is_plain_value(const Operand& operand) {
  return operand.kind <= Operand::Kind::dot && operand.fields.empty();
}

}  // namespace

void syntax_error(Extent extent, std::string message) {
  throw Failure({.kind = Error::Kind::syntax, .message = std::move(message), .extent = extent});
}

PipelineParser::PipelineParser(Program& program, const Functions& functions)
    : program_(program),
      functions_(functions),
      lexer_(program.source),
      next_(lexer_.next()),
      budget_({.steps = most_tokens, .depth = deepest_nesting}) {}

Token PipelineParser::take() {
  budget_.step();
  taken_end_ = next_.end_offset();
  return std::exchange(next_, lexer_.next());
}

Token PipelineParser::expect(Kind kind, std::string_view context) {
  if (next_.kind != kind) unexpected(context);
  return take();
}

void PipelineParser::unexpected(std::string_view context) const {
  if (next_.kind == Kind::error) syntax_error(next_.extent(), lexer_.complaint());
  syntax_error(next_.extent(), fmt::format("unexpected {} in {}", describe(next_), context));
}

Value PipelineParser::string_constant(std::string_view context) {
  const auto token = expect(Kind::string, context);
  auto text = unquote(token.text);
  if (!text) syntax_error(token.extent(), "invalid syntax");
  return std::move(*text);
}

VariableName PipelineParser::intern(std::string_view name) {
  const auto [entry, is_new] = variables_.try_emplace(name, static_cast<VariableName>(variables_.size()));
  if (is_new) program_.variable_names.push_back(name);
  return entry->second;
}

Pipeline PipelineParser::pipeline(std::string_view context, Kind last, Scope& scope) {
  const Budget::Level level(budget_);
  Pipeline result;
  const auto begin = next_.offset;
  targets(result, context, scope);
  while (next_.starts_operand()) result.commands.push_back(command(scope));
  const auto closing = expect(last, context);
  if (result.commands.empty()) syntax_error(closing.extent(), fmt::format("missing value for {}", context));
  for (std::size_t stage = 1; stage < result.commands.size(); ++stage) {
    if (const auto& head = result.commands[stage].operands.front(); is_plain_value(head)) {
      syntax_error(head.extent, fmt::format("non executable command in pipeline stage {}", stage + 1));
    }
  }
  const auto final_extent = result.commands.back().extent;
  result.extent = {begin, final_extent.offset + final_extent.size - begin};
  return result;
}

void PipelineParser::targets(Pipeline& pipeline, std::string_view context, Scope& scope) {
  while (next_.kind == Kind::variable) {
    const auto after = Lexer(lexer_).next();
    const bool is_comma = after.kind == Kind::punctuation && after.text == ",";
    if (!is_comma && after.kind != Kind::assign && after.kind != Kind::declare) return;
    pipeline.targets.push_back(intern(take().text));
    scope.declare(pipeline.targets.back());
    pipeline.assigns = take().kind == Kind::assign;
    if (!is_comma) return;
    if (context != "range" || pipeline.targets.size() > 1) {
      syntax_error(after.extent(), fmt::format("too many declarations in {}", context));
    }
    if (next_.kind != Kind::variable && next_.kind != Kind::close) {
      syntax_error(next_.extent(), "range can only initialize variables");
    }
  }
}

Command PipelineParser::command(Scope& scope) {
  Command result;
  const auto begin = next_.offset;
  do {
    result.operands.push_back(operand(scope));
  } while (next_.after_space && next_.starts_operand());
  result.extent = extent_from(begin);
  if (next_.kind != Kind::close && next_.kind != Kind::right_paren) expect(Kind::pipe, "operand");
  return result;
}

Operand PipelineParser::operand(Scope& scope) {
  Operand result;
  const auto begin = next_.offset;
  const auto at_field = [&] { return next_.kind == Kind::field && !next_.after_space; };
  if (next_.kind == Kind::field) {
    result.fields.push_back(take().text.substr(1));
  } else {
    term(result, scope);
    if (at_field() && is_plain_value(result)) {
      syntax_error(next_.extent(), "unexpected . after term " + quoted(program_.text_of(extent_from(begin))));
    }
  }
  while (at_field()) result.fields.push_back(take().text.substr(1));
  result.extent = extent_from(begin);
  return result;
}

void PipelineParser::term(Operand& operand, Scope& scope) {
  operand.kind = Operand::Kind::constant;
  if (next_.kind == Kind::string) {
    operand.constant = string_constant("operand");
    return;
  }
  switch (const auto token = take(); token.kind) {
    case Kind::dot: operand.kind = Operand::Kind::dot; break;
    case Kind::nil: operand.kind = Operand::Kind::nil; break;
    case Kind::boolean: operand.constant = token.text == "true"; break;
    case Kind::character: {
      const auto code = unquote_character(token.text);
      if (!code) syntax_error(token.extent(), fmt::format("malformed character constant: {}", token.text));
      operand.constant = Value::integer(*code);
      break;
    }
    case Kind::number:
      if (token.text.ends_with('i')) {
        const auto number = complex_constant(token);
        operand.constant = Value::object(std::make_shared<Complex>(number));
        // Go lets a complex constant with no imaginary part pass for a real or an integer, as each use
        // requires.
        if (number.imag() == 0) operand.kind = Operand::Kind::complex;
      } else {
        operand.constant = number_constant(token);
      }
      break;
    case Kind::variable:
      operand.kind = Operand::Kind::variable;
      operand.variable = intern(token.text);
      if (!scope.has(operand.variable))
        syntax_error(token.extent(), "undefined variable " + quoted(token.text));
      break;
    case Kind::identifier:
      operand.kind = Operand::Kind::function;
      operand.function = functions_.find(token.text);
      if (operand.function == nullptr) {
        throw Failure({.kind = Error::Kind::undefined_function,
                       .message = fmt::format("function {} not defined", quoted(token.text)),
                       .name = std::string(token.text),
                       .extent = token.extent()});
      }
      if (operand.function->effect == Function::Effect::changes_argument) program_.changes_data = true;
      break;
    default:
      operand.kind = Operand::Kind::pipeline;
      operand.pipeline =
          std::make_unique<Pipeline>(pipeline("parenthesized pipeline", Kind::right_paren, scope));
  }
}

}  // namespace appset::gotemplate
