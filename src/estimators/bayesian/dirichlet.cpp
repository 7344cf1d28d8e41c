#include "estimators/bayesian/dirichlet.hpp"

#include "estimators/bayesian/dirichlet_sweep.hpp"
#include "estimators/parametric/overview.hpp"
#include "model/mixture_latency.hpp"

namespace plateau {
namespace {

constexpr double kMostPatients = 5e7;

void require_whole_weights(const PlainRows& plain) {
  const std::optional<ColumnNumbers>& weights = plain.sample.outcomes.weight;
  if (!weights) return;
  for (const uint32_t row : plain.sample.rows) {
    if (weights->values()[row] != std::round(weights->values()[row]))
      weights->column().fail_at(row, "found ", weights->values()[row],
                                ", but with latency_model aft_dirichlet a weight counts patients. "
                                "Use whole numbers, or latency_model aft_rank.");
  }
  if (plain.sample.total_weight > kMostPatients)
    fail(Fault::limit, "The weights add up to more than the limit of ", kMostPatients,
         " patients for latency_model aft_dirichlet. Use latency_model aft_rank.");
}

/// Halfway to the nearer of the next event times, on both sides.
std::vector<std::array<double, 2>> spans_of_ties(const PlainRows& plain) {
  const RiskTable& risk = plain.risk;
  std::vector<std::array<double, 2>> spans(plain.event.size());
  for (std::size_t k = 0; k < risk.size(); ++k) {
    const double time = risk.time[k];
    const double share = std::min(time - (k == 0 ? 0 : risk.time[k - 1]),
                                  k + 1 < risk.size() ? risk.time[k + 1] - time : kInfinity) /
                         time / 2;
    for (std::size_t i = risk.first_row[k];
         risk.events[k] > 1 && share > 1e-4 && i < spans.size() && plain.sorted.values[i] == time;
         ++i) {
      if (plain.event[i] != 0) spans[i] = {std::log1p(-share), std::log1p(share)};
    }
  }
  return spans;
}

/// As for a binary regression in which every patient's cure status is half known.
Launch incidence_launch(const PlainRows& plain, const GaussianPrior& prior) {
  if (!plain.outline.has_cure()) return {};
  std::vector<std::size_t> own(plain.design.predictors()[0].columns.size());
  std::iota(own.begin(), own.end(), std::size_t{0});
  Matrix information = submatrix(prior.precision, own);
  add_scaled(information.values(), 0.1, submatrix(plain.design.gram(), own).values());
  Launch launch{std::vector<double>(own.size()),
                {cholesky_factor(generalised_inverse(information))}};
  launch.point[0] = predictor_for_cure(plain.outline.link,
                                       std::clamp(plain.risk.steady_plateau(), 0.05, 1 - 1e-9));
  return launch;
}

/// Components of about one width, less than half of it apart, become one with the same moments.
std::vector<double> merged_components(std::span<const NormalComponent> components,
                                      const EventTimes& events) {
  std::map<std::pair<double, double>, std::array<double, 3>> cells;
  double total = 0;
  for (const auto& [weight, mean, deviation] : components) {
    const double octaves = std::round(2 * std::log2(deviation / events.deviation)) / 2;
    const double offset = mean - events.mean;
    auto& [mass, sum, squares] =
        cells[{octaves, std::round(offset / (events.deviation * std::exp2(octaves)))}];
    mass += weight;
    sum += weight * offset;
    squares += weight * (offset * offset + deviation * deviation);
    total += weight;
  }
  std::vector<double> numbers;
  for (const auto& [key, moments] : cells) {
    const auto& [mass, sum, squares] = moments;
    numbers.insert(numbers.end(), {mass / total, events.mean + sum / mass,
                                   std::sqrt(squares / mass - std::pow(sum / mass, 2))});
  }
  return numbers;
}

/// In time over the event's own. Over a span it is the mean.
double log_event_density(const MixtureLatency& errors, double residual,
                         const std::array<double, 2>& span) {
  if (span[1] == 0) return errors.log_density(residual);
  const double before = errors.log_survival(residual + span[0]);
  return before +
         std::log(std::max(-std::expm1(errors.log_survival(residual + span[1]) - before), 1e-300) /
                  (2 * std::expm1(span[1])));
}

class DirichletPosterior final : public Posterior {
 public:
  DirichletPosterior(std::unique_ptr<const PlainRows> plain, const PriorWishes& wishes, Job& job)
      : Posterior(groundwork_of(*plain)), plain_(std::move(plain)) {
    require_whole_weights(*plain_);
    model_.plain = plain_.get();
    model_.isa = choose_isa(job.simd());
    model_.prior = regression_prior(wishes, ground());
    model_.events = wishes.times.value_or(log_moments(plain_->risk, plain_->sample.event_weight));
    model_.latest = std::min(latest_log_time(model_.events),
                             wishes.times ? kInfinity : std::log(plain_->risk.time.back()));
    for (const double time : plain_->sorted.values) model_.log_times.push_back(std::log(time));
    model_.spans = spans_of_ties(*plain_);
    model_.incidence = incidence_launch(*plain_, model_.prior);
  }

  std::unique_ptr<Walker> start_chain(RandomStream& random) const override {
    return dirichlet_walker(model_, random);
  }
  std::vector<std::string> extra_names() const override { return {"error_mean", "error_sd"}; }

  void row_values(std::span<const double> draw, const RowEffects& /*effects*/,
                  std::span<double> values) const override {
    const MixtureLatency errors(components_of(draw.subspan(first_component())));
    const std::vector<double> residuals = model_.residuals(draw);
    HazardBlock block(*plain_, model_.isa);
    block.variables[kB].fill(0);
    for_each_block({0, values.size()}, [&](Range rows) {
      if (plain_->outline.has_cure())
        plain_->design.evaluate(0, rows, draw, block.variables[kA].data());
      for (std::size_t i = rows.begin; i < rows.end; ++i) {
        const bool is_event = plain_->event[i] != 0;
        values[i] = is_event ? log_event_density(errors, residuals[i], model_.spans[i]) -
                                   model_.log_times[i]
                             : 0;
        block.variables[kC][i - rows.begin] = is_event ? 0 : -errors.log_survival(residuals[i]);
      }
      block.evaluate(rows);
      add_scaled(values.subspan(rows.begin), 1, std::span(block.values).first(rows.size()));
    });
  }

  /// A component has no identity from one draw to the next, so it is the mixtures that are
  /// averaged.
  std::vector<double> centre_of(const Draws& draws,
                                std::span<const std::size_t> chosen) const override {
    std::vector<double> centre = mean_draw(draws, chosen);
    centre.resize(first_component());
    std::vector<NormalComponent> pooled;
    for (const std::size_t k : chosen)
      std::ranges::copy(components_of(draws.column(k).subspan(first_component())),
                        std::back_inserter(pooled));
    std::ranges::copy(merged_components(pooled, model_.events), std::back_inserter(centre));
    return centre;
  }

  void install(std::span<const double> draw, Model& model) const override {
    model.latency =
        std::make_shared<MixtureLatency>(components_of(draw.subspan(first_component())));
  }

  Model model_at(std::span<const double> draw, const NewtonResult& result,
                 Job& job) const override {
    return plain_model_at(*this, *plain_, draw, result, job);
  }

 private:
  std::size_t first_component() const { return coefficient_count() + extra_names().size(); }

  std::unique_ptr<const PlainRows> plain_;
  DirichletModel model_{};
};

}  // namespace

std::unique_ptr<Posterior> dirichlet_posterior(std::unique_ptr<const PlainRows> plain,
                                               const PriorWishes& wishes, Job& job) {
  return std::make_unique<DirichletPosterior>(std::move(plain), wishes, job);
}

}  // namespace plateau
