// Fits many parametric models to the same rows, and ranks them.
#pragma once

#include "model/model.hpp"

namespace plateau {

inline constexpr Option kLatencyModels{
    .name = "latency_models",
    .calls = kCompareCall | kAnalyseCall,
    .default_value = "exponential, weibull, lognormal, loglogistic, gamma, gengamma, gompertz",
    .help =
        "The families to compare, or all. For receus they are otherwise exponential, weibull, "
        "gamma and loglogistic."};

inline constexpr Option kStructures{.name = "structures",
                                    .calls = kCompareCall,
                                    .default_value = "mixture, none",
                                    .help = "The structures to fit each family with."};

/// A row per model, best AIC first. A fit that fails gets a row with the reason.
Table compare(const Table& data, const Options& options);

}  // namespace plateau
