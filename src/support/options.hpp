// Options by name. Each is declared once, as an Option, beside the code that reads it.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "support/buffer.hpp"

namespace plateau {

class Table;

enum class OptionType { text, choice, boolean, integer, number, numbers, table };

/// The calls that read an option, as bits.
inline constexpr unsigned kReadCall = 1;
inline constexpr unsigned kFitCall = 2;
inline constexpr unsigned kPredictCall = 4;
inline constexpr unsigned kCompareCall = 8;  ///< which also takes the options of a fit
inline constexpr unsigned kSimulateCall = 16;
inline constexpr unsigned kDrawCall = 32;
inline constexpr unsigned kAnalyseCall = 64;  ///< analyses, plots, metrics and reports
inline constexpr unsigned kDesignCall = 128;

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
  std::set<std::string, std::less<>> at_default;  ///< set, but asking nothing of a model
  std::map<std::string, std::shared_ptr<const Table>, std::less<>> tables;
  ProgressFunction progress = nullptr;
  void* progress_payload = nullptr;

  /// Checks `value` against the option's type and range, and keeps its canonical spelling.
  void set(const Option& option, std::string_view value);
  void set_table(const Option& option, std::shared_ptr<const Table> table);
};

/// Reads options for one call and remembers which, so that none is silently ignored.
class OptionReader {
 public:
  explicit OptionReader(const Options& options) : options_(&options) {}

  const Options& options() const { return *options_; }
  /// Options that are not set will take the values in `settings`, which must outlive this.
  void inherit(const OptionValues& settings) { inherited_ = &settings; }

  /// Whether the caller set it to something other than its default.
  bool is_set(const Option& option) const {
    const auto found = options_->values.find(option.name);
    return found != options_->values.end() && found->second != option.default_value;
  }

  /// Whether the caller or the inherited settings name it at all.
  bool has(const Option& option) const {
    return options_->values.contains(option.name) ||
           (inherited_ != nullptr && inherited_->contains(option.name));
  }

  /// The inherited value, or else the default.
  std::string_view inherited(const Option& option) const;

  /// Null unless it was given as a table rather than as a path.
  std::shared_ptr<const Table> table(const Option& option);

  std::string_view text(const Option& option);
  bool boolean(const Option& option) { return text(option) == "true"; }
  double number(const Option& option);
  std::vector<double> numbers(const Option& option);

  /// The position of the value among the option's choices, as an enum listed in the same order.
  template <class Enum>
  Enum choice(const Option& option) {
    return static_cast<Enum>(choice_index(option));
  }

  /// Whether refuse_unread would, as yet, refuse it.
  bool is_unread(const Option& option) const {
    return is_set(option) && !read_.contains(option.name) &&
           inherited(option) != options_->values.find(option.name)->second;
  }

  /// Fails on the first option that is set but was not read, unless it is at its default or
  /// inherited value. `reader` names who cannot honour it.
  void refuse_unread(std::string_view reader) const;

 private:
  std::size_t choice_index(const Option& option);

  const Options* options_;
  const OptionValues* inherited_ = nullptr;
  std::set<std::string_view> read_;
};

}  // namespace plateau
