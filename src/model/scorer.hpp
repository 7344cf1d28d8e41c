// Answers an inquiry for one patient, without allocating.
#pragma once

#include <cstdint>

#include "model/inquiry.hpp"

namespace plateau {

/// Arrays with one entry per question. Any but `estimates` may be null; `lower` and `upper` go
/// together.
struct Scores {
  double* estimates = nullptr;
  double* lower = nullptr;
  double* upper = nullptr;
  int32_t* statuses = nullptr;
};

/// `patient` holds a value for each of the inquiry's inputs. Threads may share the inquiry.
void score(const Inquiry& inquiry, const double* patient, const Scores& out);

/// What the times in a question, or in its answer, say about extrapolation.
RowStatus reach_status(const Inquiry& inquiry, const Question& question, double estimate);

}  // namespace plateau
