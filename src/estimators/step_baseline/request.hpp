// All that the options say of a model with a step baseline, before the data are seen.
#pragma once

#include "design/spells.hpp"
#include "estimators/estimator.hpp"
#include "estimators/step_baseline/rows.hpp"
#include "estimators/tail.hpp"

namespace plateau {

inline constexpr std::array<std::string_view, 2> kTiesNames{"breslow", "efron"};
inline constexpr Option kTies{.name = "ties",
                              .type = OptionType::choice,
                              .default_value = "breslow",
                              .choices = kTiesNames,
                              .help = "For Cox latency: the rule for events at the same time."};

inline constexpr Option kStrata{
    .name = "strata",
    .help = "For Cox latency: a column, each of whose values has a baseline of its own."};

struct StepRequest {
  StepRequest(Transformation transformation, OptionReader& options, const Refit& refit);

  /// Whether it needs the engine for start-stop rows.
  bool needs_spells() const {
    return !spec.outcomes.entry.empty() || has_strata || efron || tail >= Tail::exponential;
  }

  Model model;
  SampleSpec spec;
  StepForm form;
  Tail tail = Tail::automatic;
  bool efron = false;
  bool has_strata = false;
  IncidenceRow incidence_row = IncidenceRow::first;
  std::string start;
  int max_iterations;

  /// For refusals: "the Cox mixture cure model", say.
  std::string name;
};

}  // namespace plateau
