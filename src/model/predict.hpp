// Predictions for every row of a table.
#pragma once

#include <memory>

#include "model/model.hpp"

namespace plateau {

inline constexpr Option kIntervals{.name = "intervals",
                                   .type = OptionType::boolean,
                                   .calls = kPredictCall | kAnalyseCall,
                                   .default_value = "true",
                                   .help = "Compute confidence intervals. Without them is faster."};

/// One result per input row and time, in order. A row that cannot be scored is marked, not dropped.
Table predict(std::shared_ptr<const Model> model, const Table& data, const Options& options);

}  // namespace plateau
