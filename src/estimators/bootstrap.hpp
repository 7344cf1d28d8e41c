// The bootstrap of any model. Each function reads the options bootstrap and first_replicate.
#pragma once

#include "model/study.hpp"

namespace plateau {

/// A row for each replicate, as model/replicates.hpp describes.
Table bootstrap_replicates(const Study& study, const Table& data, OptionReader& options, Job& job);

/// The study's model with those replicates and, if it needs one, an ensemble of their fits.
Model bootstrapped(const Study& study, const Table& data, OptionReader& options, Job& job);

/// The columns replicate, row and weight, for each row that a replicate drew.
Table bootstrap_rows(const Study& study, const Table& data, OptionReader& options, Job& job);

}  // namespace plateau
