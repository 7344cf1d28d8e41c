// A tree of named values: what each part of a model saves itself as.
#pragma once

#include <cstddef>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace plateau {

/// Holds what JSON holds. Reading it as the wrong kind reports a damaged model file.
class Document {
 public:
  using List = std::vector<Document>;
  using Fields = std::map<std::string, Document, std::less<>>;
  using Value = std::variant<Fields, List, std::string, double>;

  Document() = default;
  // NOLINTBEGIN(google-explicit-constructor): so that a document reads like the JSON it becomes
  Document(Fields fields) : value_(std::move(fields)) {}
  Document(List items) : value_(std::move(items)) {}
  Document(std::string text) : value_(std::move(text)) {}
  Document(double number);
  Document(const std::vector<std::string>& texts) : value_(List(texts.begin(), texts.end())) {}
  // NOLINTEND(google-explicit-constructor)

  /// A short list of finite numbers stays readable; any other is packed into one base64 string.
  static Document of_numbers(std::span<const double> numbers);

  const Value& value() const { return value_; }
  Value& value() { return value_; }

  const Document& operator[](std::string_view name) const;
  const Fields& fields() const;
  bool has(std::string_view name) const { return fields().contains(name); }
  const List& items() const;
  const std::string& text() const;
  double number() const;
  std::vector<std::string> texts() const;
  std::vector<double> numbers() const;
  std::vector<double> numbers(std::size_t expected_count) const;

 private:
  Value value_;
};

/// Reports a damaged model file unless `sound`.
void require_sound(bool sound, std::string_view what);

}  // namespace plateau
