// The Bayesian models.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "helpers/reference.hpp"
#include "numerics/curvature.hpp"

using namespace testing;

namespace {

/// The P-spline posterior, written plainly: as the cases describe it, or with the differences that
/// docs/bayesian.md lists.
class PlainSpline {
 public:
  PlainSpline(const Table& data, std::size_t splines, std::size_t order, bool as_peer)
      : time_(data.numbers("time")),
        event_(data.numbers("status")),
        splines_(splines),
        order_(order),
        as_peer_(as_peer),
        last_(std::ranges::max(time_)) {
    for (const char* name : {"SEX", "TRT", "AGE"}) x_.push_back(data.numbers(name));
    for (std::size_t i = 0; i < time_.size(); ++i)
      last_event_ = std::max(last_event_, time_[i] * event_[i]);
  }

  /// The point has the incidence's four coefficients, the latency's three, and the free splines'.
  double log_likelihood(const Numbers& point) const {
    const Numbers totals = totals_at(point);
    double sum = 0;
    for (std::size_t i = 0; i < time_.size(); ++i) {
      double a = point[0];
      double b = 0;
      for (std::size_t j = 0; j < 3; ++j) {
        a += point[1 + j] * x_[j][i];
        b += point[4 + j] * (x_[j][i] - (as_peer_ ? 0 : mean(j)));
      }
      const double hazard = std::exp(b) * cumulative(point, totals, time_[i]);
      const double p = 1 / (1 + std::exp(-a));
      sum += event_[i] == 1 ? std::log(p) + b + log_hazard(point, time_[i]) - hazard
                            : std::log(1 - p + p * std::exp(-hazard));
    }
    return sum;
  }

  double log_prior(const Numbers& point, double log_lambda) const {
    Numbers theta(point.begin() + 7, point.end());
    double squares = 0;
    if (as_peer_) {
      theta.push_back(1);
      squares = 1e-6 * std::exp(log_lambda) * plateau::dot(theta, theta);
    } else {
      for (std::size_t k = 0; k < order_; ++k)
        squares += std::pow((theta[k * (splines_ - 1) / (order_ - 1)] - 2) / 4, 2);
      squares -= 200 * std::log(-std::expm1(-cumulative(point, totals_at(point), last_event_)));
    }
    for (std::size_t pass = 0; pass < order_; ++pass) {
      std::adjacent_difference(theta.begin(), theta.end(), theta.begin());
      theta.erase(theta.begin());
    }
    squares += std::exp(log_lambda) * plateau::dot(theta, theta);
    const Numbers steps{1, 1, plateau::weighted_deviation(x_[2], Numbers(time_.size(), 1))};
    double level = point[0];
    for (std::size_t j = 0; j < 6; ++j) {
      squares += std::pow(point[1 + j] * (as_peer_ ? 1e-3 : steps[j % 3] / 2.5), 2);
      if (j < 3) level += point[1 + j] * mean(j);
    }
    return -(squares + std::pow(as_peer_ ? point[0] * 1e-3 : level * 1.959964 / std::log(99), 2)) /
           2;
  }

  struct Peak {
    Numbers point;
    Numbers errors;
    double log_marginal;  ///< under our prior on lambda
  };

  /// One Newton step, by finite differences, from a point that should be near the mode.
  Peak step_from(Numbers point, double log_lambda) const {
    const auto value = [&](std::size_t i, double one, std::size_t j, double other) {
      Numbers moved = point;
      moved[i] += one * stride(i);
      moved[j] += other * stride(j);
      return log_likelihood(moved) + log_prior(moved, log_lambda);
    };
    plateau::Matrix information(point.size(), point.size());
    Numbers gradient;
    const double middle = value(0, 0, 0, 0);
    for (std::size_t i = 0; i < point.size(); ++i) {
      const double up = value(i, 1, i, 0);
      const double down = value(i, -1, i, 0);
      gradient.push_back((up - down) / (2 * stride(i)));
      information(i, i) = (2 * middle - up - down) / std::pow(stride(i), 2);
      for (std::size_t j = 0; j < i; ++j)
        information(i, j) = ((2 * middle - value(i, 1, j, 1) - value(i, -1, j, -1)) -
                             information(i, i) * std::pow(stride(i), 2) -
                             information(j, j) * std::pow(stride(j), 2)) /
                            (2 * stride(i) * stride(j));
    }
    const plateau::Matrix covariance = plateau::generalised_inverse(information);
    const plateau::Matrix root = plateau::cholesky_factor(information);
    const Numbers step = plateau::multiplied(covariance, gradient);
    Peak peak{point,
              {},
              middle + plateau::dot(step, gradient) / 2 +
                  static_cast<double>(splines_ - order_) * log_lambda / 2 -
                  std::pow(log_lambda - 2, 2) / 8};
    plateau::add_scaled(peak.point, 1, step);
    for (std::size_t j = 0; j < point.size(); ++j) {
      peak.errors.push_back(std::sqrt(covariance(j, j)));
      peak.log_marginal -= std::log(root(j, j));
    }
    return peak;
  }

 private:
  static double stride(std::size_t j) { return j == 3 || j == 6 ? 1e-4 : 1e-3; }
  double mean(std::size_t j) const {
    if (std::isnan(means_[j]))
      means_[j] = std::reduce(x_[j].begin(), x_[j].end()) / static_cast<double>(x_[j].size());
    return means_[j];
  }
  double scaled(double time) const { return as_peer_ ? time / last_ : std::cbrt(time / last_); }
  double edge(double bin) const { return last_ * std::pow(bin / bins(), as_peer_ ? 1 : 3); }
  double bins() const { return as_peer_ ? 300 : 100; }

  /// By the midpoint rule for the peer, and otherwise by Simpson's.
  double integral(const Numbers& point, double from, double to) const {
    const auto hazard = [&](double time) { return std::exp(log_hazard(point, time)); };
    const double middle = hazard((from + to) / 2);
    return (to - from) * (as_peer_ ? middle : (hazard(from) + 4 * middle + hazard(to)) / 6);
  }
  Numbers totals_at(const Numbers& point) const {
    Numbers totals{0};
    for (int bin = 0; bin < bins(); ++bin)
      totals.push_back(totals.back() + integral(point, edge(bin), edge(bin + 1)));
    return totals;
  }
  double cumulative(const Numbers& point, const Numbers& totals, double time) const {
    const double bin = std::min(
        std::floor(as_peer_ ? time / (last_ / bins()) : scaled(time) * bins()), bins() - 1);
    const auto first = static_cast<std::size_t>(bin);
    return as_peer_ ? totals[first + 1] : totals[first] + integral(point, edge(bin), time);
  }
  double log_hazard(const Numbers& point, double time) const {
    const double position = scaled(time) * static_cast<double>(splines_ - 3) + 1;
    double sum = as_peer_ ? 0 : -std::log(last_);
    for (auto k = static_cast<std::size_t>(position - 1);
         k < splines_ && static_cast<double>(k) < position + 2; ++k) {
      const double gap = std::abs(position - static_cast<double>(k));
      const double basis =
          gap < 1 ? 2.0 / 3 - gap * gap * (1 - gap / 2) : (2 - gap) * (2 - gap) * (2 - gap) / 6;
      sum += (k + 1 == splines_ && as_peer_ ? 1 : point[7 + k]) * basis;
    }
    return sum;
  }

  Numbers time_;
  Numbers event_;
  std::vector<Numbers> x_;
  mutable Numbers means_ = Numbers(3, std::nan(""));
  std::size_t splines_;
  std::size_t order_;
  bool as_peer_;
  double last_;
  double last_event_ = 0;
};

Numbers field_of(const Document& rows, const std::string& name) {
  Numbers values;
  for (const Document& row : rows.items()) values.push_back(row[name].number());
  return values;
}

Numbers first_seven(Numbers values) {
  values.resize(7);
  return values;
}

/// In the case's standard errors, if it has any.
void check_within(const Model& model, const Document& rows, double deviations) {
  for (const Document& row : rows.items()) {
    INFO(name_of(row));
    const double error =
        std::holds_alternative<double>(row["se"].value()) ? row["se"].number() : std::nan("");
    CHECK_CLOSE(coefficient(model, name_of(row)), row["estimate"].number(),
                deviations * (std::isnan(error) ? coefficient(model, name_of(row), "se") : error));
  }
}

}  // namespace

TEST_CASE(
    "one plain posterior gives the cases' modes with the peer's choices, and ours with our own") {
  for (const ReferenceCase& known : reference_cases("lpsmc_*")) {
    INFO(known.name);
    const Document& mode = known.expected()["exact_mode_at_peer_lambda"];
    const Numbers splines = mode["spline_coefficients"].numbers();
    const std::size_t order = known.name.ends_with("order2") ? 2 : 3;
    Numbers point = field_of(mode["coefficients"], "estimate");
    point.insert(point.end(), splines.begin(), splines.end() - 1);
    const PlainSpline peer(known.data(), splines.size(), order, true);
    const Document& tolerance = known.file["tolerance"]["exact_mode_at_peer_lambda"];
    const PlainSpline::Peak theirs = peer.step_from(point, mode["log_lambda"].number());
    CHECK_CLOSE(peer.log_likelihood(point), mode["loglik"].number(),
                tolerance["loglik_abs"].number());
    CHECK_CLOSE(theirs.point, point, tolerance["estimate_abs"].number());
    CHECK_CLOSE(first_seven(theirs.errors), field_of(mode["coefficients"], "se"), 0,
                tolerance["se_rel"].number());

    const Model model =
        fit(known.data(), known.settings() + Settings{{"method", "laplace"},
                                                      {"splines", std::to_string(splines.size())},
                                                      {"differences", std::to_string(order)}});
    const PlainSpline plain(known.data(), splines.size(), order, false);
    const double log_lambda = statistic(model, "log_lambda");
    const PlainSpline::Peak ours = plain.step_from(estimates(model), log_lambda);
    CHECK_CLOSE(statistic(model, "loglik"), plain.log_likelihood(estimates(model)), 1e-3);
    CHECK_CLOSE(first_seven(estimates(model)), first_seven(ours.point), 1e-5);
    CHECK_CLOSE(estimates(model), ours.point, 1e-3);
    CHECK_CLOSE(errors(model), ours.errors, 0, 1e-3);
    for (const double other : {log_lambda - 0.1, log_lambda + 0.1}) {
      if (order == 3)
        CHECK_LT(plain.step_from(plain.step_from(ours.point, other).point, other).log_marginal,
                 ours.log_marginal);
    }
    check_within(model, mode["coefficients"], order == 3 ? 0.2 : 0.5);
  }
}

TEST_CASE("the P-spline's chains match the Langevin sampler's") {
  for (const ReferenceCase& known : reference_cases("langevin_*")) {
    const Model model = fit(known.data(), known.settings() + Settings{{"method", "mcmc"}});
    CHECK_EQ(statistic(model, "converged"), 1);
    check_within(model, known.expected()["coefficients"],
                 known.tolerance("estimate_in_posterior_sd"));
    for (const Document& row : known.expected()["coefficients"].items())
      CHECK_CLOSE(coefficient(model, name_of(row), "se"), row["se"].number(), 0,
                  known.tolerance("se_rel"));
  }
}

TEST_CASE("the chains mix on ecog1684, where the peer's did not") {
  for (const ReferenceCase& known : reference_cases("lpsmc_ecog1684")) {
    const Model model = fit(known.data(), known.settings() + Settings{{"method", "mcmc"}});
    CHECK_EQ(statistic(model, "converged"), 1);
    check_within(model, known.expected()["coefficients"], 0.5);
  }
}

TEST_CASE("the I-spline and Dirichlet posteriors lie near their frequentist kin") {
  for (const ReferenceCase& known : reference_cases("gorcure_sim_r0")) {
    const Model model =
        fit(known.data(), known.settings() +
                              Settings{{"method", "mcmc"},
                                       {"knots", comma_list(known.expected()["knots"].numbers())}});
    CHECK_EQ(statistic(model, "converged"), 1);
    check_within(model, known.expected()["coefficients"], 0.5);
  }
  for (const ReferenceCase& known : reference_cases("rank_aft_sim")) {
    const Model model =
        fit(known.data(),
            known.settings() + Settings{{"method", "mcmc"}, {"latency_model", "aft_dirichlet"}});
    CHECK_EQ(statistic(model, "converged"), 1);
    check_within(model, known.expected()["coefficients"], 0.5);
  }
}
