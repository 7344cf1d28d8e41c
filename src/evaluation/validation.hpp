// Metrics on the rows given, by cross-validation, or corrected for optimism by the bootstrap.
#pragma once

#include "evaluation/analysis.hpp"
#include "evaluation/metrics.hpp"

namespace plateau {

inline constexpr std::array<std::string_view, 4> kValidationNames{"auto", "none",
                                                                  "cross_validation", "bootstrap"};
inline constexpr Option kValidation{
    .name = "validation",
    .type = OptionType::choice,
    .calls = kAnalyseCall,
    .default_value = "auto",
    .choices = kValidationNames,
    .help =
        "How to allow for a model being judged on its own data. auto follows option folds or "
        "bootstrap, and without either is none."};

inline constexpr Option kFolds{.name = "folds",
                               .type = OptionType::integer,
                               .calls = kAnalyseCall,
                               .minimum = 2,
                               .maximum = 1'000,
                               .help = "The folds of a cross-validation. Otherwise there are 10."};

/// Every metric of the analysis's model, a row for each metric and time.
Table evaluate(Analysis& analysis);

/// The Brier score, and that of the Kaplan-Meier curve, on a fine grid of times.
Table brier_curve(Analysis& analysis);
Table unvalidated_brier_curve(Analysis& analysis);

/// The differences between its model's metrics and `other`'s, on the rows that both can score.
Table evaluate_pair(Analysis& analysis, const std::shared_ptr<const Model>& other);

}  // namespace plateau
