// Options by name. Each is declared once, as an Option, beside the code that reads it.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "support/buffer.hpp"

namespace plateau {

enum class OptionType { text, choice, boolean, integer, number, numbers };

/// The calls that read an option, as bits.
inline constexpr unsigned kReadCall = 1;
inline constexpr unsigned kFitCall = 2;
inline constexpr unsigned kPredictCall = 4;

struct Option {
  std::string_view name;
  OptionType type = OptionType::text;
  unsigned calls = kFitCall;
  std::string_view default_value = {};
  std::span<const std::string_view> choices = {};
  double minimum = -kInfinity;
  double maximum = kInfinity;
  std::string_view help;
};

/// "one of a, b", "a number from 0 to 1" and so on.
std::string allowed_values(const Option& option);

/// Returns non-zero to cancel.
using ProgressFunction = int32_t (*)(void* payload, const char* stage, double fraction);

using OptionValues = std::map<std::string, std::string, std::less<>>;

/// What a caller has set.
struct Options {
  OptionValues values;
  ProgressFunction progress = nullptr;
  void* progress_payload = nullptr;

  /// Checks `value` against the option's type and range, and keeps its canonical spelling.
  void set(const Option& option, std::string_view value);
};

/// Reads options for one call and remembers which, so that none is silently ignored.
class OptionReader {
 public:
  explicit OptionReader(const Options& options) : options_(&options) {}

  const Options& options() const { return *options_; }
  bool is_set(const Option& option) const { return options_->values.contains(option.name); }

  std::string_view text(const Option& option);
  bool boolean(const Option& option) { return text(option) == "true"; }
  double number(const Option& option);
  std::vector<double> numbers(const Option& option);

  /// The position of the value among the option's choices, as an enum listed in the same order.
  template <class Enum>
  Enum choice(const Option& option) {
    return static_cast<Enum>(choice_index(option));
  }

  /// Counts as read any option that is set to the value it has in `settled`.
  void accept_if_same(const OptionValues& settled);

  /// Fails on the first option that is set but was not read. `reader` names who cannot honour it.
  void refuse_unread(std::string_view reader) const;

 private:
  std::size_t choice_index(const Option& option);

  const Options* options_;
  std::set<std::string_view> read_;
};

}  // namespace plateau
