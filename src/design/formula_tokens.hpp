// The words and symbols of a formula.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "support/error.hpp"

namespace plateau {

struct Token {
  enum class Kind { name, number, symbol, end };

  Kind kind;
  std::string_view text;  ///< a name without its back quotes
  std::size_t position;
};

class FormulaTokens {
 public:
  /// `option` names the formula in messages.
  FormulaTokens(std::string_view option, std::string_view formula);

  const Token& peek(std::size_t ahead = 0) const;
  const Token& take();
  bool sees(std::string_view symbol, std::size_t ahead = 0) const;
  bool take_if(std::string_view symbol);
  void expect(std::string_view symbol);

  /// Whether the next tokens are `name(`.
  bool sees_call() const { return peek().kind == Token::Kind::name && sees("(", 1); }

  /// What was taken since `mark()` returned `since`, spaced as R prints it.
  std::size_t mark() const { return next_; }
  std::string spelling(std::size_t since) const;

  template <class... Parts>
  [[noreturn]] void fail_here(const Parts&... parts) const {
    fail(Fault::option, where(peek().position), parts...);
  }

  /// Counts one level of brackets or operators for as long as it lives.
  class Nested {
   public:
    explicit Nested(FormulaTokens& tokens);
    ~Nested() { --tokens_->depth_; }
    Nested(const Nested&) = delete;
    Nested& operator=(const Nested&) = delete;

   private:
    FormulaTokens* tokens_;
  };

 private:
  Token scan(std::size_t& position) const;
  std::string where(std::size_t position) const;

  std::string_view option_;
  std::string_view formula_;
  std::vector<Token> tokens_;
  std::size_t next_ = 0;
  std::size_t depth_ = 0;
};

}  // namespace plateau
