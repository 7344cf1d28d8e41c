#include "design/formula_tokens.hpp"

#include <algorithm>

#include "support/limits.hpp"

namespace plateau {
namespace {

bool is_name_character(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c == '.' || is_digit(c) ||
         static_cast<unsigned char>(c) >= 0x80;
}

std::size_t word_length(std::string_view text) {
  auto length =
      static_cast<std::size_t>(std::ranges::find_if_not(text, is_name_character) - text.begin());
  const std::string word = lower_case(text.substr(0, length));
  const bool has_signed_exponent = word.ends_with('e') && parse_number(word + "0") &&
                                   text.substr(length, 1).find_first_of("+-") == 0;
  if (has_signed_exponent) {
    for (++length; length < text.size() && is_digit(text[length]);) ++length;
  }
  return length;
}

}  // namespace

FormulaTokens::FormulaTokens(std::string_view option, std::string_view formula)
    : option_(option), formula_(formula) {
  std::size_t position = 0;
  do {
    tokens_.push_back(scan(position));
  } while (tokens_.back().kind != Token::Kind::end);
}

Token FormulaTokens::scan(std::size_t& position) const {
  const std::size_t start =
      std::min(formula_.find_first_not_of(" \t\r\n", position), formula_.size());
  const std::string_view rest = formula_.substr(start);
  if (rest.empty()) return {Token::Kind::end, "", start};
  if (rest[0] == '`') {
    const std::size_t close = rest.find('`', 1);
    if (close == std::string_view::npos) {
      fail(Fault::option, where(start), "this back quote is never closed.");
    }
    position = start + close + 1;
    return {Token::Kind::name, rest.substr(1, close - 1), start};
  }
  const bool is_comparison =
      rest.substr(0, 1).find_first_of("<>=!") == 0 && rest.substr(1).starts_with('=');
  const std::size_t symbol_length = is_comparison ? 2 : 1;
  const bool is_word = is_name_character(rest[0]);
  const std::string_view text = rest.substr(0, is_word ? word_length(rest) : symbol_length);
  position = start + text.size();
  if (!is_word || text == ".") return {Token::Kind::symbol, text, start};
  const bool is_number = (is_digit(text[0]) || text[0] == '.') && parse_number(text);
  return {is_number ? Token::Kind::number : Token::Kind::name, text, start};
}

const Token& FormulaTokens::peek(std::size_t ahead) const {
  return tokens_[std::min(next_ + ahead, tokens_.size() - 1)];
}

const Token& FormulaTokens::take() {
  const Token& token = peek();
  if (token.kind != Token::Kind::end) ++next_;
  return token;
}

bool FormulaTokens::sees(std::string_view symbol, std::size_t ahead) const {
  return peek(ahead).kind == Token::Kind::symbol && peek(ahead).text == symbol;
}

bool FormulaTokens::take_if(std::string_view symbol) {
  if (!sees(symbol)) return false;
  take();
  return true;
}

void FormulaTokens::expect(std::string_view symbol) {
  if (!take_if(symbol)) fail_here("expected ", in_quotes(symbol), ".");
}

std::string FormulaTokens::spelling(std::size_t since) const {
  std::string text;
  for (std::size_t i = since; i < next_; ++i) {
    const Token& token = tokens_[i];
    const bool follows_value =
        i > since && (tokens_[i - 1].kind != Token::Kind::symbol || tokens_[i - 1].text == ")");
    const bool is_symbol = token.kind == Token::Kind::symbol;
    const bool spaced = is_symbol && follows_value && token.text.find_first_of("+-*<>=!") == 0;
    text += spaced ? concat(" ", token.text, " ") : std::string(token.text);
    if (is_symbol && token.text == ",") text += ' ';
  }
  return text;
}

std::string FormulaTokens::where(std::size_t position) const {
  const std::string place = position == formula_.size()
                                ? "at its end"
                                : concat("at ", in_quotes(formula_.substr(position)));
  return concat("Formula ", option_, " = ", in_quotes(formula_), ", ", place, ": ");
}

FormulaTokens::Nested::Nested(FormulaTokens& tokens) : tokens_(&tokens) {
  if (tokens.depth_ == kMaxFormulaNesting) {
    fail(Fault::limit, tokens.where(tokens.peek().position), "it nests deeper than the limit of ",
         kMaxFormulaNesting, ".");
  }
  ++tokens.depth_;
}

}  // namespace plateau
