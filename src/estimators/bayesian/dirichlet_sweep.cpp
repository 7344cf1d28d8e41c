#include "estimators/bayesian/dirichlet_sweep.hpp"

#include "model/mixture_latency.hpp"
#include "numerics/gamma_functions.hpp"
#include "numerics/samplers.hpp"
#include "numerics/triangular.hpp"

namespace plateau {
namespace {

constexpr int kSweepsPerStep = 5;
constexpr double kGradientsPerSweep = 10;  // as a measure of work
constexpr double kNegligibleCount = 1e-4;  // of patients that a component can expect
constexpr double kVarianceShape = 2;
constexpr double kConcentrationShape = 2;

double log_gamma_of(double x) {
  return (x - 0.5) * std::log(x) - x + kLogRootTwoPi + stirling_remainder(x)[0];
}

/// One uncured patient. A row of weight k makes up to k of them.
struct Member {
  uint32_t row;
  uint32_t component;
  double residual;  ///< of the time to the event, seen or imputed
};

class DirichletWalker final : public Walker {
 public:
  DirichletWalker(const DirichletModel& model, RandomStream& random)
      : model_(&model),
        plain_(model.plain),
        coefficients_(plain_->design.coefficient_count()),
        hazards_(plain_->event.size()),
        sampler_([this](std::span<const double> point,
                        std::span<double> gradient) { return incidence_density(point, gradient); },
                 model.incidence, random) {
    components_.resize(kMixtureSize, {0, 0, model.events.deviation});
    draw_components(random);
  }

  NoUTurn& sampler() override { return sampler_; }

  StepTally step(RandomStream& random) override {
    StepTally tally{kSweepsPerStep * kGradientsPerSweep};
    for (int sweep = 0; sweep < kSweepsPerStep; ++sweep) {
      assign_components(random);
      if (plain_->outline.has_cure()) {
        if (sweep == 0) tally.divergences = draw_incidence(random).divergences;
        remove_cured(random);
      }
      impute_times(random);
      draw_slopes(random);
      draw_components(random);
    }
    return tally;
  }

  std::vector<double> draw() const override {
    double mean = 0;
    double variance = 0;
    for (const NormalComponent& c : components_) mean += c.weight * c.mean;
    for (const NormalComponent& c : components_)
      variance += c.weight * (c.deviation * c.deviation + (c.mean - mean) * (c.mean - mean));
    std::vector<double> values = coefficients_;
    values.insert(values.end(), {mean, std::sqrt(variance)});
    for (const NormalComponent& c : components_)
      values.insert(values.end(), {c.weight, c.mean, c.deviation});
    return values;
  }

 private:
  /// With cure status summed out.
  double incidence_density(std::span<const double> point, std::span<double> gradient) const {
    double value = 0;
    for (std::size_t j = 0; j < point.size(); ++j) {
      gradient[j] = model_->prior.precision(j, j) * (model_->prior.centre[j] - point[j]);
      value += gradient[j] * (point[j] - model_->prior.centre[j]) / 2;
    }
    HazardBlock block(*plain_, model_->isa);
    block.variables[kB].fill(0);
    for_each_block({0, point.empty() ? 0 : hazards_.size()}, [&](Range rows) {
      plain_->design.evaluate(0, rows, point, block.variables[kA].data());
      std::copy_n(&hazards_[rows.begin], rows.size(), block.variables[kC].begin());
      value += block.evaluate(rows);
      plain_->design.add_gradient(0, rows, block.derivatives.score[kA].data(), gradient);
    });
    return value;
  }

  StepTally draw_incidence(RandomStream& random) {
    sampler_.refresh();
    const StepTally tally = sampler_.step(random);
    std::ranges::copy(sampler_.point(), coefficients_.begin());
    return tally;
  }

  /// Of a row's outcome, up to a factor that is the same for every component.
  double chance_of(std::size_t row, double z, double deviation) const {
    if (plain_->event[row] == 0) return normal_cdf(-z);
    const auto [before, after] = model_->spans[row];
    return after == 0 ? std::exp(-z * z / 2) / deviation
                      : normal_between(z + before / deviation, z + after / deviation);
  }

  /// Gives every patient the component that they would have if uncured.
  void assign_components(RandomStream& random) {
    std::vector<uint32_t> live;
    for (uint32_t k = 0; k < kMixtureSize; ++k) {
      if (components_[k].weight > 0) live.push_back(k);
    }
    const std::vector<double> residuals = model_->residuals(coefficients_);
    std::vector<double> totals(live.size());
    members_.clear();
    for (uint32_t i = 0; i < residuals.size(); ++i) {
      const bool is_event = plain_->event[i] != 0;
      double total = 0;
      for (std::size_t k = 0; k < live.size(); ++k) {
        const NormalComponent& own = components_[live[k]];
        totals[k] = total +=
            own.weight *
            std::max(chance_of(i, (residuals[i] - own.mean) / own.deviation, own.deviation),
                     1e-200);
      }
      if (!is_event) hazards_[i] = -std::log(total);
      for (double copy = 0; copy < plain_->design.weights()[i]; ++copy) {
        const auto found = std::ranges::lower_bound(totals, total * random.uniform());
        members_.push_back(
            {i, live[static_cast<std::size_t>(found - totals.begin())], residuals[i]});
      }
    }
  }

  void remove_cured(RandomStream& random) {
    std::vector<double> predictors(hazards_.size());
    for_each_block({0, predictors.size()}, [&](Range rows) {
      plain_->design.evaluate(0, rows, coefficients_, &predictors[rows.begin]);
    });
    std::erase_if(members_, [&](const Member& member) {
      if (plain_->event[member.row] != 0) return false;
      const double cure = cure_probability(plain_->outline.link, predictors[member.row]);
      return random.uniform() * (cure + (1 - cure) * std::exp(-hazards_[member.row])) < cure;
    });
  }

  void impute_times(RandomStream& random) {
    for (Member& member : members_) {
      const NormalComponent& own = components_[member.component];
      const double z = (member.residual - own.mean) / own.deviation;
      const auto [before, after] = model_->spans[member.row];
      if (plain_->event[member.row] == 0) {
        member.residual = own.mean + own.deviation * draw_normal_above(random, z);
      } else if (after != 0) {
        member.residual =
            own.mean + own.deviation * draw_normal_between(random, z + before / own.deviation,
                                                           z + after / own.deviation);
      }
    }
  }

  /// The change in the slopes, from a weighted normal regression.
  void draw_slopes(RandomStream& random) {
    const DesignMatrix& design = plain_->design;
    const std::size_t latency = plain_->outline.latency_design();
    const std::size_t first = design.predictors()[latency].first_coefficient;
    std::vector<double> precisions(hazards_.size());
    std::vector<double> pulls(hazards_.size());
    for (const Member& member : members_) {
      const NormalComponent& own = components_[member.component];
      const double precision = 1 / (own.deviation * own.deviation);
      precisions[member.row] += precision;
      pulls[member.row] += precision * (member.residual - own.mean);
    }
    Matrix information = model_->prior.precision;
    std::vector<double> step(coefficients_.size());
    model_->prior.log_density(coefficients_, step);
    for_each_block({0, pulls.size()}, [&](Range rows) {
      design.add_gradient(latency, rows, &pulls[rows.begin], step);
      design.add_information(latency, latency, rows, &precisions[rows.begin], information);
    });
    const Matrix root = cholesky_factor(information);
    std::vector<double> noise(step.size());
    draw_normals(random, noise);
    forward_solve(root, step);
    add_scaled(step, 1, noise);
    backward_solve(root, step);
    add_scaled(std::span(coefficients_).subspan(first), 1, std::span(step).subspan(first));
    for_each_block({0, pulls.size()},
                   [&](Range rows) { design.change(latency, rows, step, &pulls[rows.begin]); });
    for (Member& member : members_) member.residual -= pulls[member.row];
  }

  void draw_components(RandomStream& random) {
    std::array<double, kMixtureSize> counts{};
    std::array<double, kMixtureSize> sums{};
    std::array<double, kMixtureSize> squares{};
    for (const Member& member : members_) {
      const double error = member.residual - components_[member.component].mean;
      counts[member.component] += 1;
      sums[member.component] += member.residual;
      squares[member.component] += error * error;
    }
    draw_concentration(counts, random);
    const double prior_variance = model_->events.deviation * model_->events.deviation;
    double total = 0;
    for (std::size_t k = 0; k < kMixtureSize; ++k) {
      auto& [weight, mean, deviation] = components_[k];
      weight = draw_gamma(random, counts[k] + concentration_ / kMixtureSize);
      if (weight < kNegligibleCount && counts[k] == 0 && !members_.empty()) {
        weight = 0;
        continue;
      }
      total += weight;
      const double variance = (prior_variance / 4 + squares[k] / 2) /
                              draw_gamma(random, kVarianceShape + counts[k] / 2);
      const double doubt = 1 / std::sqrt(1 / prior_variance + counts[k] / variance);
      const double centre =
          (model_->events.mean / prior_variance + sums[k] / variance) * doubt * doubt;
      mean = centre - doubt * draw_normal_above(random, (centre - model_->latest) / doubt);
      deviation = std::sqrt(variance);
    }
    for (NormalComponent& c : components_) c.weight /= total;
  }

  /// By Metropolis, on the log scale and with the weights summed out.
  void draw_concentration(std::span<const double> counts, RandomStream& random) {
    const auto log_density = [&](double alpha) {
      double value = kConcentrationShape * (std::log(alpha) - alpha) + log_gamma_of(alpha) -
                     log_gamma_of(alpha + static_cast<double>(members_.size()));
      for (const double count : counts) {
        if (count > 0)
          value += log_gamma_of(count + alpha / kMixtureSize) - log_gamma_of(alpha / kMixtureSize);
      }
      return value;
    };
    const double proposal = concentration_ * std::exp(3 * (random.uniform() - 0.5));
    if (std::log(random.uniform()) < log_density(proposal) - log_density(concentration_))
      concentration_ = proposal;
  }

  const DirichletModel* model_;
  const PlainRows* plain_;
  std::vector<double> coefficients_;
  std::vector<double> hazards_;  ///< -log Su at each censored row's time
  std::vector<NormalComponent> components_;
  double concentration_ = 1;
  std::vector<Member> members_;
  NoUTurn sampler_;
};

}  // namespace

std::vector<double> DirichletModel::residuals(std::span<const double> coefficients) const {
  std::vector<double> values(log_times.size());
  for_each_block({0, values.size()}, [&](Range rows) {
    plain->design.evaluate(plain->outline.latency_design(), rows, coefficients,
                           &values[rows.begin]);
  });
  std::ranges::transform(log_times, values, values.begin(), std::minus());
  return values;
}

std::unique_ptr<Walker> dirichlet_walker(const DirichletModel& model, RandomStream& random) {
  return std::make_unique<DirichletWalker>(model, random);
}

}  // namespace plateau
