#include "estimators/bayesian/sampled_model.hpp"

#include "estimators/fit_report.hpp"
#include "model/ensemble.hpp"
#include "table/row_writer.hpp"

namespace plateau {
namespace {

/// The shares of the draws, those nearest the middle, whose means are tried after that of all.
constexpr std::array kInnerShares{0.25, 0.05, 0.01};

constexpr double kLargestDrawShare = 0.5;

struct Centre {
  std::vector<double> draw;
  double log_likelihood;
  bool is_plain_mean = true;
};

double mean_log_likelihood(const Chains& chains) {
  const std::vector<double> values = row_of(chains.shown, chains.names.size() - 1);
  return std::reduce(values.begin(), values.end()) / as_number(values.size());
}

Centre centre_among(const Posterior& posterior, const Draws& draws,
                    std::span<const std::size_t> chosen) {
  std::vector<double> draw = posterior.centre_of(draws, chosen);
  const std::span<const double> weights = posterior.ground().design->weights();
  Buffer<double> values(weights.size());
  posterior.row_values(draw, posterior.effects_at(draw), values);
  const double sum = dot(values, weights);
  return {std::move(draw), std::isnan(sum) ? -kInfinity : sum, chosen.size() == draws.columns()};
}

std::vector<std::size_t> innermost_first(const Draws& draws, std::size_t coefficient_count) {
  std::vector<double> distances(draws.columns());
  for (std::size_t j = 0; j < coefficient_count; ++j) {
    const std::vector<double> values = row_of(draws, j);
    const Credible half(values, 0.5);
    for (std::size_t k = 0; half.upper > half.lower && k < values.size(); ++k)
      distances[k] += std::pow(
          (values[k] - std::midpoint(half.lower, half.upper)) / (half.upper - half.lower), 2);
  }
  std::vector<std::size_t> order = evenly_spaced(draws.columns(), draws.columns());
  std::ranges::stable_sort(order, {}, [&](std::size_t k) { return distances[k]; });
  return order;
}

/// The posterior mean, unless the draws lie along a bent ridge. Their mean is then off the ridge,
/// and its curve would miss the data.
Centre find_centre(const Posterior& posterior, const Chains& chains) {
  const Draws& draws = chains.draws;
  const std::vector<std::size_t> order = innermost_first(draws, posterior.coefficient_count());
  Centre best = centre_among(posterior, draws, order);
  const double clear_gain =
      std::max(0.5, 0.15 * (best.log_likelihood - mean_log_likelihood(chains)));
  for (const double share : kInnerShares) {
    Centre inner = centre_among(posterior, draws,
                                std::span(order).first(static_cast<std::size_t>(
                                    std::ceil(share * as_number(order.size())))));
    if (inner.log_likelihood > best.log_likelihood + clear_gain) best = std::move(inner);
  }
  return best;
}

Table draws_table(const Chains& chains, std::size_t length) {
  const std::vector<std::size_t> all =
      evenly_spaced(chains.shown.columns(), chains.shown.columns());
  Table table;
  table.add(column_of("chain", all, [&](std::size_t k) { return as_number(k / length + 1); }));
  table.add(column_of("draw", all, [&](std::size_t k) { return as_number(k % length + 1); }));
  for (std::size_t j = 0; j < chains.names.size(); ++j)
    table.add(number_column(chains.names[j], row_of(chains.shown, j)));
  return table;
}

/// For the others, a sign means nothing.
bool is_effect(std::string_view name) {
  return name.starts_with("incidence:") || name.starts_with("latency:") ||
         std::ranges::count(name, ':') > 1;
}

void summarise_posterior(const Chains& chains, Model& model, Job& job) {
  std::vector<Credible> all(chains.names.size());
  job.for_each(all.size(),
               [&](std::size_t j) { all[j] = Credible(row_of(chains.shown, j), model.level()); });
  RowWriter table({words("parameter"), "estimate", "se", "lower", "upper", "p", "r_hat", "ess_bulk",
                   "ess_tail", "monte_carlo_se"});
  for (std::size_t j = 0; j < all.size(); ++j) {
    const Mixing& mixing = chains.mixing[j];
    table.add({chains.names[j], all[j].mean, all[j].deviation, all[j].lower, all[j].upper,
               is_effect(chains.names[j]) ? all[j].p : kMissing, mixing.r_hat, mixing.bulk_size,
               mixing.tail_size, all[j].deviation / std::sqrt(mixing.bulk_size)});
  }
  model.report.tables["posterior"] = table.finish();
  if (!model.has_cure()) return;
  const Credible& cure = all[all.size() - 2];
  report_cure({cure.mean, cure.deviation, {cure.lower, cure.upper}}, model);
}

void report_chains(const Chains& chains, const Centre& centre, Model& model) {
  Table& statistics = model.report.statistics;
  const double parameters = 2 * (centre.log_likelihood - mean_log_likelihood(chains));
  double r_hat = 0;
  double size = kInfinity;
  for (const Mixing& mixing : std::span(chains.mixing).first(chains.names.size())) {
    r_hat = std::fmax(r_hat, mixing.r_hat);
    size = std::fmin(size, std::fmin(mixing.bulk_size, mixing.tail_size));
  }
  for (const auto& [name, value] : std::initializer_list<std::pair<const char*, double>>{
           {"parameters", parameters},
           {"aic", kMissing},
           {"bic", kMissing},
           {"hqic", kMissing},
           {"lpml", chains.criteria.lpml},
           {"waic", chains.criteria.waic},
           {"waic_parameters", chains.criteria.waic_parameters},
           {"dic", 2 * (parameters - centre.log_likelihood)},
           {"draws", as_number(chains.draws.columns())},
           {"thinning", as_number(chains.thinning)},
           {"divergences", chains.divergences},
           {"r_hat", r_hat},
           {"ess", size}})
    statistics.set_cell(name, value);

  Warnings& warnings = model.report.warnings;
  std::erase_if(warnings, [](const Warning& warning) {
    return warning.code == "not_converged" || warning.code == "no_cure" ||
           warning.code == "too_few_event_times";
  });
  if (const std::string doubt = chains.doubt(); !doubt.empty())
    warnings.push_back(
        {"not_converged",
         concat("The chains have not mixed, so do not rely on the estimates: ", doubt,
                ". Raise options chain_length and warm_up, tighten the priors, or simplify the "
                "model.")});
  if (!centre.is_plain_mean)
    warnings.push_back(
        {"bent_posterior",
         "The means of the coefficients, taken together, fit the data poorly. So predictions use "
         "the mean of the draws nearest the middle. Read their intervals with them."});
  if (chains.criteria.largest_share > kLargestDrawShare)
    warnings.push_back({"unstable_lpml",
                        "For some row, the estimate of LPML rests mostly on one draw. Compare "
                        "models by WAIC as well."});
}

void add_uncertainty(const Posterior& posterior, const Draws& draws, Model& model, Job& job) {
  const std::size_t size = model.coefficients.size();
  Matrix values(draws.columns(), size);
  for (std::size_t j = 0; j < size; ++j)
    std::ranges::copy(row_of(draws, j), values.column(j).begin());
  model.uncertainty = {
      {covariance_of_columns(std::move(values)), Matrix(size, 0)}, {}, Coverage::coefficients};
  const bool has_regions = !posterior.effects_at(draws.column(0)).values.empty();
  const std::vector<std::size_t> chosen =
      evenly_spaced(draws.columns(), has_regions ? kCostlyEnsemble : kMaxEnsemble);
  std::vector<Model> ensemble(chosen.size());
  job.for_each(chosen.size(), [&](std::size_t k) {
    const std::span<const double> draw = draws.column(chosen[k]);
    ensemble[k] = member_at(model, {draw.data(), draw.data() + size});
    posterior.install(draw, ensemble[k]);
  });
  model.ensemble = std::move(ensemble);
}

}  // namespace

Model sampled_model(const Posterior& posterior, const ChainPlan& plan, Job& job) {
  const Chains chains = run_chains(posterior, plan, job);
  job.report("Summarising", 0.95);
  const Centre centre = find_centre(posterior, chains);
  Model model = posterior.model_at(
      centre.draw, {centre.log_likelihood, static_cast<int>(chains.steps), chains.doubt().empty()},
      job);
  add_uncertainty(posterior, chains.draws, model, job);
  summarise_posterior(chains, model, job);
  report_chains(chains, centre, model);
  model.report.tables["draws"] = draws_table(chains, plan.length);
  posterior.describe(chains.draws, centre.draw,
                     std::span(chains.mixing).subspan(chains.names.size()), model, job);
  return model;
}

}  // namespace plateau
