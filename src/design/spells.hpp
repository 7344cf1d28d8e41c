// Start-stop rows: several for a subject, each with the covariates that held during it.
#pragma once

#include "design/sample.hpp"

namespace plateau {

enum class IncidenceRow { first, last, mean };
inline constexpr std::array<std::string_view, 3> kIncidenceRowNames{"first", "last", "mean"};
inline constexpr Option kIncidenceRow{
    .name = "incidence_row",
    .type = OptionType::choice,
    .default_value = "first",
    .choices = kIncidenceRowNames,
    .help =
        "With start-stop rows: which of a subject's rows gives the incidence covariates. The last, "
        "and the mean over time, depend on how long the subject lasted."};

/// A sample's rows by subject, and within a subject by time. Without both an id and entry times,
/// each row is a subject.
struct Spells {
  Buffer<uint32_t> rows;
  std::vector<Range> subjects = {};  ///< each one's run of `rows`
};

/// Fails, naming the subject, on rows that overlap or follow an event, or that differ in weight.
Spells group_spells(const Sample& sample);

}  // namespace plateau
