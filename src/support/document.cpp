#include "support/document.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>

#include "support/error.hpp"

namespace plateau {
namespace {

static_assert(std::endian::native == std::endian::little, "packed numbers are little-endian");

constexpr std::size_t kLongestReadableList = 64;
constexpr std::string_view kBase64 =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

std::string pack(std::span<const double> numbers) {
  std::string text;
  text.reserve(numbers.size_bytes() / 3 * 4 + 4);
  unsigned bits = 0;
  unsigned pending = 0;
  for (const std::byte byte : std::as_bytes(numbers)) {
    bits = (bits << 8U) | std::to_integer<unsigned>(byte);
    for (pending += 8; pending >= 6; pending -= 6) text += kBase64[(bits >> (pending - 6)) & 63U];
  }
  if (pending > 0) text += kBase64[(bits << (6 - pending)) & 63U];
  text.append((4 - text.size() % 4) % 4, '=');
  return text;
}

std::vector<double> unpack(std::string_view text) {
  constexpr auto kDigitValues = [] {
    std::array<uint8_t, 256> values{};
    values.fill(64);
    for (uint8_t digit = 0; digit < 64; ++digit)
      values[static_cast<uint8_t>(kBase64[digit])] = digit;
    return values;
  }();
  while (text.ends_with('=')) text.remove_suffix(1);
  require_sound(text.size() * 6 / 8 % sizeof(double) == 0, "a packed array has a wrong length");
  std::vector<double> numbers(text.size() * 6 / 8 / sizeof(double));
  auto next = std::as_writable_bytes(std::span(numbers)).begin();
  unsigned bits = 0;
  unsigned pending = 0;
  for (const char c : text) {
    const unsigned digit = kDigitValues[static_cast<uint8_t>(c)];
    require_sound(digit < 64, "a packed array is not base64");
    bits = (bits << 6U) | digit;
    pending += 6;
    if (pending >= 8) {
      pending -= 8;
      *next++ = static_cast<std::byte>(bits >> pending);
    }
  }
  return numbers;
}

template <class Kind>
const Kind& as(const Document::Value& value) {
  require_sound(std::holds_alternative<Kind>(value), "a value is of the wrong kind");
  return std::get<Kind>(value);
}

}  // namespace

void require_sound(bool sound, std::string_view what) {
  if (!sound) fail(Fault::model_file, "The model file is damaged: ", what, ". Use an intact copy.");
}

// JSON has no infinity or NaN, so those are kept as text.
Document::Document(double number)
    : value_(std::isfinite(number) ? Value(number) : Value(format_number(number))) {}

Document Document::of_numbers(std::span<const double> numbers) {
  const bool readable = numbers.size() <= kLongestReadableList &&
                        std::ranges::all_of(numbers, [](double x) { return std::isfinite(x); });
  return readable ? Document(List(numbers.begin(), numbers.end())) : Document(pack(numbers));
}

const Document& Document::operator[](std::string_view name) const {
  const auto found = fields().find(name);
  if (found == fields().end()) require_sound(false, concat(in_quotes(name), " is missing"));
  return found->second;
}

const Document::Fields& Document::fields() const { return as<Fields>(value_); }
const Document::List& Document::items() const { return as<List>(value_); }
const std::string& Document::text() const { return as<std::string>(value_); }

double Document::number() const {
  if (const auto* spelt = std::get_if<std::string>(&value_)) {
    if (const auto value = parse_number(*spelt)) return *value;
  }
  return as<double>(value_);
}

std::vector<std::string> Document::texts() const {
  std::vector<std::string> result;
  for (const Document& item : items()) result.push_back(item.text());
  return result;
}

std::vector<double> Document::numbers() const {
  if (std::holds_alternative<std::string>(value_)) return unpack(text());
  std::vector<double> result;
  for (const Document& item : items()) result.push_back(item.number());
  return result;
}

std::vector<double> Document::numbers(std::size_t expected_count) const {
  std::vector<double> result = numbers();
  require_sound(result.size() == expected_count, "an array has a wrong length");
  return result;
}

}  // namespace plateau
