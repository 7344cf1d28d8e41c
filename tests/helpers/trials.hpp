// Simulated trials from any curve, and how often intervals cover its truth.
#pragma once

#include <functional>

#include "helpers/draws.hpp"
#include "helpers/fits.hpp"

namespace testing {

/// A patient's time to the event: infinite if they are cured.
using Onset = std::function<double(double arm, double age, Draws& draws)>;

/// The columns arm (0 or 1), age (standard normal), time and event, censored uniformly.
Columns simulate_trial(std::size_t rows, uint64_t seed, double follow_up, const Onset& onset);

/// For each of some figures over many trials: its mean, and how often its interval held the truth.
class Recovery {
 public:
  explicit Recovery(Numbers truths)
      : truths_(std::move(truths)), sums_(truths_.size()), hits_(truths_.size()) {}

  /// One trial's figures: the rows of these tables in turn, up to the number of truths.
  void add(std::initializer_list<Table> results);

  const Numbers& truths() const { return truths_; }
  Numbers means() const;
  Numbers coverages() const;
  Numbers nominal() const { return Numbers(truths_.size(), 0.95); }

 private:
  Numbers truths_;
  Numbers sums_;
  Numbers hits_;
  double trials_ = 0;
};

}  // namespace testing
