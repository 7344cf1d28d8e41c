// A family chosen at run time, with its knots.
#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "distributions/family.hpp"

namespace plateau {

inline constexpr std::array<std::string_view, 21> kFamilyNames{"exponential",
                                                               "weibull",
                                                               "weibull_ph",
                                                               "lognormal",
                                                               "loglogistic",
                                                               "gamma",
                                                               "gengamma",
                                                               "genf",
                                                               "gompertz",
                                                               "frechet",
                                                               "gmw",
                                                               "ewe",
                                                               "eee",
                                                               "ere",
                                                               "we",
                                                               "ee",
                                                               "re",
                                                               "piecewise",
                                                               "spline",
                                                               "latent_spline",
                                                               "monotone_spline"};

/// Both of a Lifetime's parts, differentiated in each parameter.
struct LifetimeSlopes {
  std::array<double, kMaxParameters> log_survival;
  std::array<double, kMaxParameters> log_hazard;
};

/// What a monotone spline takes beside its knots.
struct MonotoneForm {
  double odds_rate = 0;
  bool zero_tail = false;  ///< Su is 0 after the last knot, not level
};

class Distribution {
 public:
  /// `name` is one of kFamilyNames. `knot_times` suit the family: see knots_suit.
  explicit Distribution(std::string_view name, std::vector<double> knot_times = {},
                        MonotoneForm form = {});
  Distribution with_knots(std::vector<double> knot_times) const {
    return Distribution(info_->name, std::move(knot_times), form_);
  }

  const FamilyInfo& info() const { return *info_; }
  std::size_t index() const { return index_; }
  bool is_spline() const { return info_->knots >= KnotRule::spline; }

  bool is_monotone() const { return info_->knots == KnotRule::monotone; }
  const MonotoneForm& monotone_form() const { return form_; }

  /// What a latency coefficient is.
  std::string_view latency_scale() const;

  const std::vector<double>& knot_times() const { return knot_times_; }
  /// As the family's formula takes them: on the log scale for a spline, and after its form for
  /// a monotone one.
  Knots knots() const { return knots_; }

  std::size_t parameter_count() const;
  /// Those after the latency predictor.
  std::vector<std::string> parameter_names() const;

  /// Each takes a time above 0 and its log.
  double log_survival(double time, double log_time, const double* parameters) const;
  double log_hazard(double time, double log_time, const double* parameters) const;
  LifetimeSlopes slopes(double time, double log_time, const double* parameters) const;

  /// A spline's value and slope at a log time.
  std::array<double, 2> spline(double log_time, const double* parameters) const;

 private:
  std::size_t index_;
  const FamilyInfo* info_;
  MonotoneForm form_;
  std::vector<double> knot_times_;
  std::vector<double> knots_;
};

const FamilyInfo& family_info(std::string_view name);

/// Whether the times rise strictly from above 0 (or, for a monotone spline, from 0), and there are
/// as many as the rule can take.
bool knots_suit(KnotRule rule, Knots times);

}  // namespace plateau
