// Predictions for groups of patients: averages, and differences or ratios between groups.
#pragma once

#include <array>

#include "model/model.hpp"
#include "nonparametric/cases.hpp"

namespace plateau {

inline constexpr Option kAverage{
    .name = "average",
    .type = OptionType::boolean,
    .calls = kPredictCall,
    .default_value = "false",
    .help = "Give one curve for the whole cohort in place of one per row."};

inline constexpr std::array<std::string_view, 3> kContrastNames{"none", "difference", "ratio"};
inline constexpr Option kContrast{.name = "contrast",
                                  .type = OptionType::choice,
                                  .calls = kPredictCall,
                                  .default_value = "none",
                                  .choices = kContrastNames,
                                  .help =
                                      "Set each group of option by, or else each row, against the "
                                      "one that comes first in the data."};

inline bool asks_for_groups(const OptionReader& options) {
  return options.is_set(kAverage) || options.is_set(kBy) || options.is_set(kContrast);
}

Table predict_groups(std::shared_ptr<const Model> model, const Table& data, OptionReader& options,
                     Job& job);

}  // namespace plateau
