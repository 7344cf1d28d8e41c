#include "evaluation/simulate.hpp"

#include <algorithm>
#include <cmath>

#include "model/coefficients.hpp"
#include "model/parametric_latency.hpp"
#include "model/patients.hpp"
#include "model/quantiles.hpp"
#include "numerics/samplers.hpp"
#include "support/random.hpp"

namespace plateau {
namespace {

constexpr std::size_t kRowsPerTask = 1024;

struct Observation {
  double follow_up;
  double accrual;
  double dropout;

  static Observation read(const Model& model, OptionReader& options) {
    const Observation plan{options.is_set(kFollowUp) ? options.number(kFollowUp) : model.follow_up,
                           options.number(kAccrual), options.number(kDropout)};
    if (std::isinf(plan.follow_up))
      fail(Fault::option, "Simulating from a specified model needs option follow_up.");
    if (plan.accrual > plan.follow_up)
      fail(Fault::option, "Option accrual cannot be longer than the follow-up, ", plan.follow_up,
           ".");
    return plan;
  }

  double draw(RandomStream& random) const {
    const double study_ends = follow_up - accrual * random.uniform();
    return std::min(study_ends, -std::log(random.uniform()) / dropout);
  }
};

struct Outcome {
  double time;
  bool event;
  bool cured;
};

Outcome draw_outcome(const Curves& curves, const Observation& censoring, RandomStream& random) {
  const bool cured = random.uniform() < curves.cure();
  const double share = random.uniform();
  const double last_seen = censoring.draw(random);
  double onset = cured ? kInfinity : quantile(curves, Group::uncured, share);
  if (LifeCourse* life = curves.life()) {
    if (std::isnan(life->hazard(last_seen)))
      fail(Fault::data,
           "The life table has no cell for the ages that follow-up reaches. Extend it to age 80 or "
           "more.");
    onset = std::min(onset, life->time_at(-std::log(random.uniform())));
  }
  return {std::min(onset, last_seen), onset <= last_seen, cured};
}

}  // namespace

Table simulate(std::shared_ptr<const Model> model, const Table& covariates,
               const Options& options) {
  OptionReader reader(options);
  reader.inherit(model->report.settings);
  Job job(reader);
  const double seed = reader.number(kSeed);
  const Observation censoring = Observation::read(*model, reader);
  const auto count = reader.is_set(kRows) ? static_cast<std::size_t>(reader.number(kRows))
                                          : covariates.row_count();
  const Quantity whole_curve{.name = "simulation", .value = formulas::survival};
  const Inquiry inquiry(std::move(model), whole_curve, reader);
  const Patients patients(inquiry, covariates, reader);
  reader.refuse_unread("simulation");
  if (count == 0 || (patients.size() == 0 && !covariates.columns().empty()))
    fail(Fault::data, "There are no rows to simulate. Give some, or set option rows.");

  Buffer<uint32_t> sources(count);
  std::vector<Outcome> outcomes(count);
  job.report("Simulating", 0, 0.99);
  job.for_ranges(count, kRowsPerTask, [&](Range rows) {
    std::vector<double> patient = patients.blank();
    for (std::size_t i = rows.begin; i < rows.end; ++i) {
      sources[i] = static_cast<uint32_t>(i % std::max<std::size_t>(patients.size(), 1));
      patients.read(sources[i], patient);
      RowStatus status = inquiry.check(patient.data());
      if (status < RowStatus::missing_value) {
        const Curves curves(*inquiry.model, inquiry.scenario, patient.data());
        RandomStream random(seed, i);
        if (curves.defined()) {
          outcomes[i] = draw_outcome(curves, censoring, random);
          continue;
        }
        status = RowStatus::invalid_value;
      }
      fail(Fault::data, "Row ", sources[i] + 1,
           " cannot be simulated: ", patients.explain(sources[i], status),
           ". Correct or remove it.");
    }
  });

  Table table;
  table.add(column_of("time", outcomes, &Outcome::time));
  table.add(column_of("event", outcomes,
                      [](const Outcome& outcome) { return outcome.event ? 1.0 : 0.0; }));
  table.add(column_of("cured", outcomes,
                      [](const Outcome& outcome) { return outcome.cured ? 1.0 : 0.0; }));
  for (const Column& column : covariates.columns()) {
    const Column* taken = table.find(column.name);
    if (taken == nullptr || taken->name != column.name) table.add(column.select(sources));
  }
  job.report("Simulating", 1);
  return table;
}

namespace {

/// In random order, with none repeated until all have been used.
Table resampled_draws(const Model& model, std::size_t count, double seed) {
  const Table& all = model.report.tables.at("draws");
  std::vector<uint32_t> order(all.row_count());
  std::iota(order.begin(), order.end(), 0U);
  RandomStream random(seed, 0);
  shuffle(std::span(order), random);
  std::vector<uint32_t> rows(count);
  for (std::size_t k = 0; k < count; ++k) rows[k] = order[k % order.size()];
  Table table;
  for (const std::string& name : coefficient_names(model.encoding))
    table.add(all.at(name, "a sampled model").select(rows));
  return table;
}

}  // namespace

Table draw_coefficients(const Model& model, const Options& options) {
  if (!model.is_bayesian()) require_distribution(model, "Drawing coefficients");
  OptionReader reader(options);
  reader.inherit(model.report.settings);
  const double seed = reader.number(kSeed);
  const auto count = static_cast<std::size_t>(reader.number(kDraws));
  reader.refuse_unread("drawing coefficients");
  if (model.posterior() != nullptr) return resampled_draws(model, count, seed);
  if (model.uncertainty.has_flat_directions()) {
    fail(Fault::fit,
         "Coefficients cannot be drawn, because some have no finite estimate: see the model's "
         "warnings. Fix or drop those.");
  }
  const Matrix root = cholesky_factor(coefficient_covariance(model));
  const std::vector<double> estimates = to_user_scale(model.encoding, model.coefficients);
  Matrix draws(estimates.size(), count);
  for (std::size_t k = 0; k < count; ++k) {
    RandomStream random(seed, k);
    std::ranges::copy(estimates, draws.column(k).begin());
    for (std::size_t j = 0; j < estimates.size(); ++j)
      add_scaled(draws.column(k), normal_quantile(random.uniform()), root.column(j));
  }
  Table table;
  add_coefficient_columns(model.encoding, transposed(draws), table);
  return table;
}

}  // namespace plateau
