#include <algorithm>
#include <utility>

#include "gotemplate/runes.hpp"
#include "gotemplate/sprig/sprig.hpp"
#include "gotemplate/writer.hpp"
#include "text/strings.hpp"

namespace appset::gotemplate::sprig {
namespace {

/// `change` is given each character and the one before it, which for the first is a space.
template <typename Change>
Value mapped(const Call& call, Change change) {
  call.budget.step(call.text(0).size() / 2);
  Writer out(call.budget);
  char32_t previous = ' ';
  for (const auto& character : Characters(call.text(0))) {
    out << change(character.code, std::exchange(previous, character.code));
  }
  return out.take();
}

Value lower(const Call& call) {
  const auto written = call.text(0);
  if (!text::is_ascii(written)) return mapped(call, [](char32_t code, char32_t) { return to_lower(code); });
  call.budget.step(written.size() / 2);
  call.budget.allocate(written.size());
  auto lowered = text::ascii_lower(written);
  return lowered == written ? call[0] : Value(std::move(lowered));
}

Value title(const Call& call) {
  return mapped(call, [](char32_t code, char32_t previous) {
    const bool starts_word =
        previous < 0x80 ? !is_ascii_alphanumeric(previous) && previous != '_' : is_space(previous);
    return starts_word ? to_title(code) : code;
  });
}

Value untitle(const Call& call) {
  return mapped(call,
                [](char32_t code, char32_t previous) { return is_space(previous) ? to_lower(code) : code; });
}

Value swap_case(const Call& call) {
  return mapped(call, [](char32_t code, char32_t previous) {
    if (is_upper(code) || is_title(code)) return to_lower(code);
    if (!is_lower(code)) return code;
    return is_space(previous) ? to_title(code) : to_upper(code);
  });
}

bool is_connector(char32_t code) {
  return code == '-' || code == '_' || is_space(code);
}

// Of the connectors between two words the last is dropped. A word's leading run of capitals keeps only one.
Value camel_case(const Call& call) {
  call.budget.step(call.text(0).size() / 2);
  Writer out(call.budget);
  char32_t connector = 0;
  bool has_word = false;
  bool in_capitals = false;
  for (const auto& character : Characters(call.text(0))) {
    const auto code = character.code;
    if (is_connector(code)) {
      if (connector != 0) out << connector;
      connector = code;
    } else if (connector != 0 || !has_word) {
      if (connector != 0 && !has_word) out << connector;
      out << to_upper(code);
      in_capitals = is_upper(code);
      connector = 0;
      has_word = true;
    } else {
      in_capitals = in_capitals && is_upper(code);
      out << (in_capitals ? to_lower(code) : code);
    }
  }
  if (connector != 0) out << connector;
  // If the text has only connectors, sprig repeats the last one.
  if (connector != 0 && !has_word) out << connector;
  return out.take();
}

struct Word {
  enum class Kind { none, number, capitalized, letters, connectors, punctuation, other };

  Kind kind = Kind::none;
  std::string_view text;

  bool separates() const { return kind == Kind::connectors || kind == Kind::punctuation; }
};

// Chinese characters are letters to Unicode, but make words of their own here.
bool is_alphabetic(char32_t code) {
  const bool is_han = (code >= 0x3400 && code <= 0x4D85) || (code >= 0x4E00 && code <= 0x9FCC) ||
                      (code >= 0x20000 && code <= 0x2B81D);
  return !is_han && is_letter(code);
}

bool is_small(char32_t code) {
  return is_alphabetic(code) && !is_upper(code);
}

bool is_other(char32_t code) {
  return !is_connector(code) && !is_alphabetic(code) && !is_number(code) && !is_punctuation(code);
}

// Cuts text into words, as in "HTTP", "Server", "_", "2". A U+FFFD counts as part of the next character.
class Words {
 public:
  explicit Words(std::string_view text) : rest_(text) {}

  bool at_end() const { return rest_.empty(); }

  Word next() {
    if (rest_.empty()) return {};
    const auto text = rest_;
    const auto kind = take_word();
    return {kind, text.substr(0, text.size() - rest_.size())};
  }

 private:
  text::Rune peek() const {
    text::Rune found{last_, 0};
    for (const auto& character : Characters(rest_)) {
      found.size += character.bytes.size();
      if (character.code != text::replacement_character) return {character.code, found.size};
    }
    return found;
  }

  bool accept(bool (*belongs)(char32_t)) {
    const auto rune = peek();
    if (rune.size == 0 || !belongs(rune.code)) return false;
    before_last_ = rest_;
    rest_.remove_prefix(rune.size);
    last_ = rune.code;
    return true;
  }

  bool accept_all(bool (*belongs)(char32_t)) {
    const auto size = rest_.size();
    while (accept(belongs)) continue;
    return rest_.size() < size;
  }

  Word::Kind take_word() {
    last_ = text::replacement_character;
    if (accept_all(is_connector)) return Word::Kind::connectors;
    if (accept_all(is_punctuation)) return Word::Kind::punctuation;
    if (accept(is_upper)) {
      if (!accept_all(is_upper)) {
        accept_all(is_small);
      } else if (!rest_.empty() && is_alphabetic(peek().code)) {
        rest_ = before_last_;  // The last capital starts the next word.
      }
      return Word::Kind::capitalized;
    }
    if (accept_all(is_small)) return Word::Kind::letters;
    if (accept_all(is_number)) return Word::Kind::number;
    accept_all(is_other);
    return last_ == text::replacement_character ? Word::Kind::none : Word::Kind::other;
  }

  std::string_view rest_;
  std::string_view before_last_;
  char32_t last_ = 0;
};

// snake_case and kebab-case. A number joins the letters after it if there are any, else the word before it.
class Joiner {
 public:
  Joiner(const Call& call, char connector) : words_(call.text(0)), out_(call.budget), connector_(connector) {
    call.budget.step(3 * call.text(0).size());
  }

  Value run() {
    word_ = words_.next();
    while (!words_.at_end()) {
      const auto previous = advance();
      if (previous.separates()) continue;
      if (previous.kind == Word::Kind::number) {
        finish_numbered_word();
      } else if (word_.kind != Word::Kind::number) {
        if (!word_.separates()) out_ << connector_;
      } else if (!words_.at_end()) {
        number_after_word();
      }
    }
    write(word_);
    return out_.take();
  }

 private:
  Word advance() {
    write(word_);
    return std::exchange(word_, words_.next());
  }

  void number_after_word() {
    const bool leads_letters = Words(words_).next().kind == Word::Kind::letters;
    if (leads_letters) {
      out_ << connector_;
      finish_numbered_word();
    } else {
      advance();
      if (!word_.separates()) out_ << connector_;
    }
  }

  void finish_numbered_word() {
    while (word_.kind == Word::Kind::letters || word_.kind == Word::Kind::number) advance();
    if (word_.kind != Word::Kind::none && !word_.separates()) out_ << connector_;
  }

  void write(const Word& word) {
    if (word.kind != Word::Kind::capitalized && word.kind != Word::Kind::connectors) {
      out_ << word.text;
      return;
    }
    for (const auto& character : Characters(word.text)) {
      const auto code = character.code;
      out_ << (is_connector(code) ? static_cast<char32_t>(connector_)
               : is_upper(code)   ? to_lower(code)
                                  : code);
    }
  }

  Words words_;
  Word word_;
  Writer out_;
  char connector_;
};

}  // namespace

void add_cases(Functions& functions) {
  using enum Parameter;
  functions.add({
      {"camelcase", {string}, camel_case},
      {"kebabcase", {string}, [](const Call& call) { return Joiner(call, '-').run(); }},
      {"lower", {string}, lower},
      {"snakecase", {string}, [](const Call& call) { return Joiner(call, '_').run(); }},
      {"swapcase", {string}, swap_case},
      {"title", {string}, title},
      {"untitle", {string}, untitle},
      {"upper",
       {string},
       [](const Call& call) { return mapped(call, [](char32_t code, char32_t) { return to_upper(code); }); }},
  });
}

}  // namespace appset::gotemplate::sprig
