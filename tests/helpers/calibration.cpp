#include "helpers/calibration.hpp"

#include <algorithm>
#include <functional>

#include "helpers/draws.hpp"
#include "numerics/gamma_functions.hpp"
#include "numerics/normal.hpp"
#include "numerics/triangular.hpp"
#include "plateau/plateau.hpp"
#include "support/buffer.hpp"
#include "support/text.hpp"

namespace testing {
namespace {

using plateau::kInfinity;
using plateau::kMissing;
using plateau::Matrix;
using Values = std::vector<double>;

constexpr std::size_t kPatients = 120;
constexpr double kEnd = 10;
constexpr double kEffectScale = 0.6;
constexpr double kLimitZ = 1.959963984540054;

/// Option prior_time of 1/4 to 4 gives log times a mean of 0 and this deviation.
const double kTimeDeviation = std::log(4) / kLimitZ;

/// One set of truths, and patients who follow them.
class World {
 public:
  World(const std::string& sampler, uint64_t stream) : random_(stream) {
    for (std::size_t i = 0; i < kPatients; ++i) columns_["x"].push_back(normal());
    Values& x = columns_["x"];
    const double mean = std::reduce(x.begin(), x.end()) / kPatients;
    const double deviation = plateau::weighted_deviation(x, Values(kPatients, 1));
    for (double& value : x) value = (value - mean) / deviation;
    // Option prior_cure of 0.2 to 0.5 has logits of being uncured from 0 to log 4.
    truths["incidence:(Intercept)"] = std::log(2) * (1 + normal() / kLimitZ);
    truths["incidence:x"] = kEffectScale * normal();
    truths["latency:x"] = kEffectScale * normal();
    const std::map<std::string, void (World::*)()> makers{
        {"weibull_ph", &World::weibull},      {"lognormal_nonmixture", &World::lognormal},
        {"pspline", &World::pspline},         {"monotone_spline", &World::monotone},
        {"aft_dirichlet", &World::dirichlet}, {"spatial", &World::spatial}};
    (this->*makers.at(sampler))();
  }

  bool is_usable() const {
    const Values& events = columns_.at("event");
    const Values& times = columns_.at("time");
    return std::reduce(events.begin(), events.end()) >= 5 && std::ranges::max(times) == kEnd &&
           (columns_.contains("upper") || std::ranges::min(times) > 1e-8);
  }

  plateau::Table data() const {
    plateau::Table table;
    for (const auto& [name, values] : columns_) table.add_numbers(name, values);
    return table;
  }

  std::map<std::string, double> truths;
  plateau::Options options{{"method", "mcmc"},     {"incidence", "x"},         {"latency", "x"},
                           {"prior_scale", "0.6"}, {"prior_cure", "0.2, 0.5"}, {"chains", "2"}};

 private:
  double normal() { return random_.normal(); }
  double exponential() { return random_.exponential(); }
  /// Johnk's method, for a shape below 1.
  double small_gamma(double shape) {
    const double one = std::pow(random_.uniform(), 1 / shape);
    const double other = std::pow(random_.uniform(), 1 / (1 - shape));
    return one + other > 1 ? small_gamma(shape) : exponential() * one / (one + other);
  }
  double slope_term(std::size_t i) { return truths["latency:x"] * columns_["x"][i]; }
  double uncured_share(std::size_t i, double shift = 0) {
    return 1 / (1 + std::exp(-truths["incidence:(Intercept)"] -
                             truths["incidence:x"] * columns_["x"][i] - shift));
  }
  void observe(double onset) {
    const double censoring = std::min(kEnd, 20 * random_.uniform());
    columns_["time"].push_back(std::min(onset, censoring));
    columns_["event"].push_back(onset < censoring ? 1 : 0);
  }
  void observe_mixture(const std::function<double(std::size_t)>& onset) {
    for (std::size_t i = 0; i < kPatients; ++i)
      observe(random_.uniform() < uncured_share(i) ? onset(i) : kInfinity);
  }
  void choose(const std::string& latency_model) {
    options.set("latency_model", latency_model);
    options.set("prior_time", "0.25, 4");
  }

  /// Normal with this precision.
  Values correlated_normals(const Matrix& precision) {
    Values values(precision.rows());
    for (double& value : values) value = normal();
    plateau::backward_solve(plateau::cholesky_factor(precision), values);
    return values;
  }

  void weibull() {
    choose("weibull_ph");
    const double level = truths["latency:(Intercept)"] = -1.2825 * 0.45 + 2.5 * normal();
    const double log_shape = truths["baseline:log_shape"] =
        std::log(1.2825 / kTimeDeviation) + 2.5 * normal();
    observe_mixture([&](std::size_t i) {
      return std::exp((std::log(exponential()) - level - slope_term(i)) / std::exp(log_shape));
    });
  }

  void lognormal() {
    choose("lognormal");
    options.set("structure", "nonmixture");
    const double level = truths["latency:(Intercept)"] = 2.5 * normal();
    const double log_sigma = truths["baseline:log_sigma"] =
        std::log(kTimeDeviation) + 2.5 * normal();
    for (std::size_t i = 0; i < kPatients; ++i) {
      const double promoted = exponential() / -std::log1p(-uncured_share(i));
      observe(promoted < 1 ? std::exp(level + slope_term(i) +
                                      std::exp(log_sigma) * plateau::normal_quantile(promoted))
                           : kInfinity);
    }
  }

  // Curves are kept with the chance that 100 uncured patients all have the event by time 5.
  void pspline() {
    constexpr int kSteps = 2'000;
    options.set("splines", "7");
    options.set("prior_time", "1, 5");
    const auto time_at = [](double step) { return kEnd * std::pow(step / kSteps, 3); };
    Values cumulative;
    while (cumulative.empty() ||
           random_.uniform() >
               std::pow(-std::expm1(-cumulative[1'587] / 2 - cumulative[1'588] / 2), 100)) {
      const Values theta = spline_coefficients();
      cumulative = {0};
      for (int step = 0; step < kSteps; ++step) {
        double log_hazard = 0;
        for (std::size_t k = 0; k < theta.size(); ++k) {
          const double gap = std::abs(4 * (step + 0.5) / kSteps + 1 - static_cast<double>(k));
          const auto cube = [](double x) { return x > 0 ? x * x * x : 0; };
          log_hazard += theta[k] * (cube(2 - gap) - 4 * cube(1 - gap)) / 6;
        }
        cumulative.push_back(cumulative.back() +
                             std::exp(log_hazard) * (time_at(step + 1) - time_at(step)) / kEnd);
      }
    }
    observe_mixture([&](std::size_t i) {
      const double target = exponential() * std::exp(-slope_term(i));
      const auto above = std::ranges::lower_bound(cumulative, target);
      if (above == cumulative.end()) return kInfinity;
      const auto step = static_cast<double>(above - cumulative.begin());
      return std::lerp(time_at(step), time_at(step - 1), (*above - target) / (*above - above[-1]));
    });
  }

  Values spline_coefficients() {
    const double lambda = std::exp(truths["log_lambda"] = 2 + 2 * normal());
    const Values stencil{1, -3, 3, -1};
    Matrix precision(7, 7);
    for (std::size_t k = 0; k < 4; ++k) {
      for (std::size_t j = 0; j < 4; ++j)
        plateau::add_scaled(precision.column(k + j).subspan(k), lambda * stencil[j], stencil);
    }
    for (const std::size_t k : {0U, 3U, 6U}) precision(k, k) += 1.0 / 16;
    Values theta = correlated_normals(precision);
    for (double& value : theta) value += 2;
    truths["baseline:theta2"] = theta[1];
    truths["baseline:theta6"] = theta[5];
    return theta;
  }

  // With no inner knot, the I-splines are sums of Bernstein polynomials. Patients are seen yearly.
  void monotone() {
    options.set("time_upper", "upper");
    options.set("knots", "0, 10");
    const double rate = exponential();
    Values c;
    for (const char* name : {"baseline:c1", "baseline:c2"})
      c.push_back(truths[name] = exponential() / rate);
    c.push_back(truths["baseline:c3"] = (exponential() + exponential() + exponential()) / 0.3);
    const auto cumulative = [&](double u) {
      return c[0] * (1 - std::pow(1 - u, 3)) + c[1] * u * u * (3 - 2 * u) + c[2] * u * u * u;
    };
    for (std::size_t i = 0; i < kPatients; ++i) {
      const double target = random_.uniform() < uncured_share(i)
                                ? exponential() * std::exp(-slope_term(i))
                                : kInfinity;
      double visit = 0;
      while (visit < kEnd && cumulative((visit + 1) / kEnd) < target) ++visit;
      columns_["time"].push_back(visit);
      columns_["upper"].push_back(visit < kEnd ? visit + 1 : kMissing);
      columns_["event"].push_back(visit < kEnd ? 1 : 0);
    }
  }

  void dirichlet() {
    choose("aft_dirichlet");
    const double concentration = (exponential() + exponential()) / 2;
    Values totals;
    Values means;
    Values deviations;
    double sum = 0;
    for (double total = 0; totals.size() < 30;) {
      const double mean = kTimeDeviation * normal();
      if (mean > std::log(4)) continue;
      const double weight = small_gamma(concentration / 30);
      totals.push_back(total += weight);
      sum += weight * mean;
      means.push_back(mean);
      deviations.push_back(kTimeDeviation / 2 / std::sqrt((exponential() + exponential())));
    }
    truths["error_mean"] = sum / totals.back();
    observe_mixture([&](std::size_t i) {
      const auto k = static_cast<std::size_t>(
          std::ranges::lower_bound(totals, totals.back() * random_.uniform()) - totals.begin());
      return std::exp(slope_term(i) + means[k] + deviations[k] * normal());
    });
  }

  // Seven regions in a line, and an island.
  void spatial() {
    constexpr std::size_t kJoined = 7;
    choose("exponential");
    options.set("cluster", "region");
    plateau::Table borders;
    borders.add_numbers("region", {0, 1, 2, 3, 4, 5, 1, 2, 3, 4, 5, 6, 7});
    borders.add_numbers("neighbour", {1, 2, 3, 4, 5, 6, 0, 1, 2, 3, 4, 5, kMissing});
    options.set_table("neighbours", borders);
    const double level = truths["latency:(Intercept)"] = -0.45 * kTimeDeviation + 2.5 * normal();
    const double incidence_sd = truths["incidence_sd"] = std::abs(normal());
    const double latency_sd = truths["latency_sd"] = std::abs(normal());
    const double correlation = truths["correlation"] = 2 * random_.uniform() - 1;
    const double alpha = truths["spatial_dependence"] = 0.999 * random_.uniform();
    const Values degrees{1, 2, 2, 2, 2, 2, 1};
    Matrix precision = Matrix::identity(kJoined + 1);
    for (std::size_t r = 0; r < kJoined; ++r) {
      precision(r, r) = degrees[r];
      if (r > 0) precision(r, r - 1) = -alpha;
    }
    std::array fields{correlated_normals(precision), correlated_normals(precision)};
    for (Values& field : fields)
      plateau::add_scaled(field, -plateau::dot(degrees, field) / 12, Values(kJoined, 1));
    for (std::size_t i = 0; i < kPatients; ++i) {
      const std::size_t r = i % (kJoined + 1);
      const double frailty = latency_sd * (correlation * fields[0][r] +
                                           std::sqrt(1 - correlation * correlation) * fields[1][r]);
      columns_["region"].push_back(static_cast<double>(r));
      observe(random_.uniform() < uncured_share(i, incidence_sd * fields[0][r])
                  ? exponential() * std::exp(-level - slope_term(i) - frailty)
                  : kInfinity);
    }
  }

  Draws random_;
  std::map<std::string, Values> columns_;
};

}  // namespace

Ranks calibrate(const std::string& sampler, std::size_t replications, std::size_t chain_length) {
  Ranks ranks;
  for (uint64_t stream = 0, done = 0; done < replications; ++stream) {
    World world(sampler, stream);
    if (!world.is_usable()) continue;
    ++done;
    world.options.set("seed", plateau::concat(stream + 2));
    world.options.set("chain_length", plateau::concat(chain_length));
    world.options.set("warm_up", plateau::concat(std::max<std::size_t>(100, chain_length / 2)));
    const plateau::Table draws = plateau::Model::fit(world.data(), world.options).table("draws");
    for (const auto& entry : world.truths) {
      const Values values = draws.numbers(entry.first);
      const auto below =
          std::ranges::count_if(values, [&](double value) { return value < entry.second; });
      ranks[entry.first].push_back((static_cast<double>(below) + 0.5) /
                                   static_cast<double>(values.size() + 1));
    }
  }
  return ranks;
}

double uniformity_p_value(const std::vector<double>& ranks, std::size_t bins) {
  const double expected = static_cast<double>(ranks.size()) / static_cast<double>(bins);
  Values excess(bins, -expected);
  for (const double rank : ranks)
    excess[static_cast<std::size_t>(rank * static_cast<double>(bins))] += 1;
  return plateau::chi_squared_p_value(plateau::dot(excess, excess) / expected,
                                      static_cast<double>(bins - 1));
}

}  // namespace testing
