// Whether a fit ended where it said it did.
#pragma once

#include "validation/random_trial.hpp"

namespace validation {

enum class Verdict {
  optimum,        ///< finite, and verified
  boundary,       ///< said to have no finite maximum, or to lie on a bound, and it does
  refused,        ///< for too few events, and there are too few
  not_converged,  ///< and said so
  lower_peak,     ///< a restart found a higher one
  wrong
};

struct Finding {
  Verdict verdict;
  std::string detail = {};
};

Finding judge(const RandomTrial& trial, const Settings& model, uint64_t seed);

}  // namespace validation
