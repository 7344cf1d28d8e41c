// Bootstrap replicates and folds, over subjects or clusters.
#pragma once

#include "nonparametric/cases.hpp"

namespace plateau {

inline constexpr Option kBootstrap{.name = "bootstrap",
                                   .type = OptionType::integer,
                                   .calls = kFitCall | kAnalyseCall,
                                   .default_value = "0",
                                   .minimum = 0,
                                   .maximum = 100'000,
                                   .help =
                                       "Bootstrap replicates. In a fit they give percentile "
                                       "intervals; in an evaluation they correct for optimism."};

inline constexpr Option kFirstReplicate{
    .name = "first_replicate",
    .type = OptionType::integer,
    .calls = kFitCall | kAnalyseCall,
    .default_value = "1",
    .minimum = 1,
    .maximum = 1e9,
    .help =
        "The number of the first bootstrap replicate, so that ranges can run apart and be merged."};

/// A unit is a cluster, a subject or else a row. Its rows are always drawn, or held out, together.
class Resampler {
 public:
  /// Reads the options seed and stratify. The cases must outlive this.
  Resampler(const Cases& cases, const Table& table, OptionReader& options);

  double seed() const { return seed_; }
  std::size_t unit_count() const;

  /// How many times a replicate draws.
  double draw_count() const {
    return weights_are_counts_ ? cases_->total_weight() : static_cast<double>(unit_count());
  }

  /// Whether rows come in groups, or carry weights that are not counts of patients.
  bool rows_are_dependent() const;

  /// Fails if replicates could vary too little to show the error of so many `coefficients`.
  void check_room_to_vary(std::size_t coefficients) const;

  /// Each case's weight in a replicate, which depends on nothing but the seed and its `number`.
  Buffer<double> replicate(uint64_t number) const;

  /// Each case's fold. Strata, and within them events, are spread evenly.
  Buffer<uint32_t> folds(std::size_t count) const;

 private:
  using Stratum = std::vector<uint32_t>;  ///< its units

  const Cases* cases_;
  double seed_;
  Buffer<uint32_t> unit_of_case_;  ///< units are numbered as they first appear in the table
  std::vector<Stratum> strata_;
  bool weights_are_counts_ = false;  ///< if so, a row stands for several subjects, each drawn alone
  Buffer<double> unit_weights_;
};

/// Runs task(0, job) to task(count - 1, job), where each refits `rows` rows. Small fits run side by
/// side. Large ones take turns with all the threads, which bounds memory and keeps cancelling
/// prompt.
void for_each_refit(std::size_t count, std::size_t rows, const char* stage, Job& job,
                    const std::function<void(std::size_t, Job&)>& task);

}  // namespace plateau
