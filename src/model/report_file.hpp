// The part of a model file that holds the fit's report: its settings, tables and warnings.
#pragma once

#include "model/model.hpp"

namespace plateau {

Document save_report(const FitReport& report);
FitReport load_report(const Document& saved);

// An enum is saved by its name. `names` are in its order.

template <class Enum>
std::string name_of(Enum value, std::span<const std::string_view> names) {
  return std::string(names[static_cast<std::size_t>(value)]);
}

template <class Enum>
Enum named(const Document& saved, std::span<const std::string_view> names) {
  const auto found = std::ranges::find(names, saved.text());
  require_sound(found != names.end(), concat(in_quotes(saved.text()), " is not known"));
  return static_cast<Enum>(found - names.begin());
}

}  // namespace plateau
