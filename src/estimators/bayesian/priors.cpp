#include "estimators/bayesian/priors.hpp"

#include "estimators/bayesian/options.hpp"
#include "model/coefficients.hpp"

namespace plateau {
namespace {

constexpr double kBaselineDeviation = 2.5;
constexpr double kIntervalLevel = 0.95;
constexpr double kWidestScale = 1e6;

std::array<double, 2> read_interval(OptionReader& options, const Option& option, double ceiling,
                                    std::string_view example) {
  const std::vector<double> limits = options.numbers(option);
  if (limits.size() != 2 || !(limits[0] > 0 && limits[0] < limits[1] && limits[1] < ceiling)) {
    fail(Fault::option, "Option ", option.name, " cannot be ", in_quotes(options.text(option)),
         ", which makes the prior improper. Give a lower limit above 0 and a higher one ",
         ceiling == 1 ? "below 1" : "that is finite", ", such as \"", example, "\".");
  }
  return {limits[0], limits[1]};
}

double deviation_within(double one_limit, double other_limit) {
  return std::abs(other_limit - one_limit) / (2 * two_sided_z(kIntervalLevel));
}

/// The gap between a column's values if it has only two, and otherwise their deviation.
double natural_step(std::span<const double> values, std::span<const double> weights) {
  const std::ranges::minmax_result<double> ends = std::ranges::minmax(values);
  return std::ranges::all_of(values, [&](double x) { return x == ends.min || x == ends.max; })
             ? ends.max - ends.min
             : weighted_deviation(values, weights);
}

}  // namespace

PriorWishes::PriorWishes(OptionReader& options, bool uses_times)
    : scale(options.number(kPriorScale)) {
  if (!(scale >= 1 / kWidestScale && scale <= kWidestScale))
    fail(Fault::option, "Option prior_scale cannot be ", scale,
         ", which makes the prior improper, or as good as. Give a number from ", 1 / kWidestScale,
         " to ", kWidestScale, ".");
  if (options.text(kStructure) != "none") cure = read_interval(options, kPriorCure, 1, "0.2, 0.4");
  if (!uses_times || !options.is_set(kPriorTime)) return;
  const auto [early, late] = read_interval(options, kPriorTime, kMaxMagnitude, "0.1, 5");
  times = {std::midpoint(std::log(early), std::log(late)),
           deviation_within(std::log(early), std::log(late))};
}

double latest_log_time(const EventTimes& times) {
  return times.mean + two_sided_z(kIntervalLevel) * times.deviation;
}

double GaussianPrior::log_density(std::span<const double> point, std::span<double> gradient) const {
  double value = 0;
  for (std::size_t j = 0; j < centre.size(); ++j) {
    double pull = 0;
    for (std::size_t i = 0; i < centre.size(); ++i)
      pull += precision(i, j) * (centre[i] - point[i]);
    gradient[j] += pull;
    value += pull * (point[j] - centre[j]) / 2;
  }
  return value;
}

GaussianPrior coefficient_prior(const PriorWishes& wishes, const Groundwork& ground,
                                const Matrix& coupling, std::vector<double> centre) {
  const Model& model = *ground.outline;
  const DesignMatrix& design = *ground.design;
  struct Source {
    std::size_t predictor;
    const double* column;
    double tightness;
  };
  std::vector<Source> sources;
  for (std::size_t p = 0; p < design.predictors().size(); ++p) {
    const Design& terms = model.encoding.designs[p];
    if (!terms.has_constant && !terms.columns.empty())
      fail(Fault::option, "Option ", p < model.latency_design() ? "incidence" : "latency",
           " must keep its intercept with a Bayesian method, whose priors describe an average "
           "patient.");
    for (const double* column : design.predictors()[p].columns) {
      sources.push_back(
          {p, column,
           is_intercept(model.encoding, sources.size())
               ? 1 / kBaselineDeviation
               : natural_step({column, design.row_count()}, design.weights()) / wishes.scale});
    }
  }
  GaussianPrior prior{std::move(centre), Matrix(sources.size(), sources.size())};
  for (std::size_t j = 0; j < sources.size(); ++j) {
    for (std::size_t i = 0; i < sources.size(); ++i) {
      if (sources[i].column == sources[j].column)
        prior.precision(i, j) = coupling(sources[i].predictor, sources[j].predictor) *
                                sources[i].tightness * sources[j].tightness;
    }
  }
  if (!model.has_cure()) return prior;
  if (!is_intercept(model.encoding, 0) || model.encoding.designs[0].columns.empty())
    fail(Fault::option, "Option incidence must keep its intercept with a Bayesian method.");
  const double one_limit = predictor_for_cure(model.link, wishes.cure[0]);
  const double other_limit = predictor_for_cure(model.link, wishes.cure[1]);
  prior.centre[0] = std::midpoint(one_limit, other_limit);
  prior.precision(0, 0) = std::pow(deviation_within(one_limit, other_limit), -2);
  return prior;
}

GaussianPrior regression_prior(const PriorWishes& wishes, const Groundwork& ground) {
  const std::size_t predictors = ground.design->predictors().size();
  Matrix coupling(predictors, predictors);
  for (std::size_t p = 0; p <= ground.outline->latency_design(); ++p) coupling(p, p) = 1;
  return coefficient_prior(wishes, ground, coupling,
                           std::vector<double>(ground.design->coefficient_count()));
}

void warn_of_weak_terms(const PriorWishes& wishes, const Groundwork& ground, Model& model) {
  constexpr double kNarrowEnough = 1.0 / 3;
  const GaussianPrior prior = regression_prior(wishes, ground);
  std::vector<std::string> terms;
  for (std::size_t j = 0; const Coefficient& c : list_coefficients(model)) {
    if (!is_intercept(model.encoding, j) &&
        c.standard_error * std::sqrt(prior.precision(j, j)) > kNarrowEnough)
      terms.push_back(concat(c.term, " (", c.part, ")"));
    ++j;
  }
  if (terms.empty()) return;
  model.report.warnings.push_back(
      {"rests_on_prior", concat("The data say little about ", join(terms),
                                ", so the estimates rest largely on option prior_scale. The usual "
                                "cause is a group in which nobody or everybody has the event.")});
}

}  // namespace plateau
