// Choosing the bandwidth of Beran's estimator at given values of the covariate.
#pragma once

#include "estimators/kernel/curves.hpp"
#include "nonparametric/beran.hpp"
#include "support/job.hpp"
#include "support/random.hpp"

namespace plateau {

enum class BandwidthRule { cure, latency, cross_validation, pooled_cross_validation };

class BandwidthChooser {
 public:
  /// With more patients than this, it works on an even sample of them, and scales its answers.
  static constexpr std::size_t kMostPatients = 1'000;

  BandwidthChooser(const OrderedOutcomes& rows, std::span<const double> covariate, double seed,
                   Job& job);

  /// The least and the greatest that it considers.
  std::array<double, 2> range() const {
    return {scale_ * grid_.front(), scale_ * grid_[kBandwidthCount - 1]};
  }

  /// The oversmoothing bandwidth that the bootstrap draws from: it spans a quarter of the patients
  /// on each side.
  double pilot(double at) const;

  std::vector<double> choose(BandwidthRule rule, std::span<const double> at) const;

 private:
  struct Patient {
    double x;
    double time;
    bool had_event;
    std::size_t steps = 0;  ///< the event times up to its own

    /// Sorts patients by time, events first.
    std::size_t key() const { return 2 * steps - (had_event ? 1 : 0); }
  };
  class Scorer;

  std::vector<double> curve_at(double at, double bandwidth) const;
  std::vector<double> by_bootstrap_of_cure(std::span<const double> at) const;
  std::vector<double> by_bootstrap_of_latency(std::span<const double> at) const;
  std::vector<double> by_cross_validation(std::span<const double> at, bool pooled) const;
  void list_known_times(const Patient& out, Scorer& scorer) const;
  std::vector<double> censoring_distribution() const;

  /// The sum over `count` tasks of the losses that each adds.
  PerBandwidth total_losses(std::size_t count,
                            const std::function<void(std::size_t, Scorer&)>& task) const;
  double least(const PerBandwidth& losses) const;

  std::vector<Patient> patients_;  ///< in order of x
  KernelCells cells_;
  PerBandwidth grid_{};
  PerBandwidth inverse_squares_{};
  double scale_ = 1;
  double seed_;
  Job* job_;
};

}  // namespace plateau
