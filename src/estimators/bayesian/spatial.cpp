// Two independent fields z, each of precision D - alpha W, are mixed into the effects by the root
// of their covariance. The level of a field belongs to the intercept, so its mean over the regions
// that have neighbours, weighted by their number, is taken out.
#include "estimators/bayesian/spatial.hpp"

#include "estimators/bayesian/region_table.hpp"
#include "model/frail_curves.hpp"

namespace plateau {
namespace {

/// The sampler's coordinates after the base's: these, and then the two fields.
enum Hyper : std::size_t {
  kIncidenceSd,
  kLatencySd,
  kCorrelationOfEffects,
  kDependence,
  kHyperCount
};

/// Deviations are half normal. The correlation and alpha are uniform.
struct Hyperparameters {
  double incidence;
  double latency;
  double correlation;
  double apart;  ///< sqrt(1 - correlation^2)
  double share;  ///< of the largest alpha

  explicit Hyperparameters(std::span<const double> x)
      : incidence(std::exp(x[kIncidenceSd])),
        latency(std::exp(x[kLatencySd])),
        correlation(std::tanh(x[kCorrelationOfEffects])),
        apart(1 / std::cosh(x[kCorrelationOfEffects])),
        share(1 / (1 + std::exp(-x[kDependence]))) {}

  double alpha() const { return GraphDeterminant::kLargestAlpha * share; }

  /// Turns the likelihood's slope in alpha into that in its coordinate, and adds the prior's
  /// slopes.
  double log_prior(std::span<double> slopes) const {
    slopes[kIncidenceSd] += 1 - incidence * incidence;
    slopes[kLatencySd] += 1 - latency * latency;
    slopes[kCorrelationOfEffects] -= 2 * correlation;
    slopes[kDependence] = slopes[kDependence] * alpha() * (1 - share) + 1 - 2 * share;
    return std::log(incidence * latency * apart * apart * share * (1 - share)) -
           (incidence * incidence + latency * latency) / 2;
  }
};

std::vector<double> neighbour_counts(const RegionMap& map) {
  std::vector<double> counts(map.names.size());
  for (const auto& [one, other] : map.borders) {
    counts[one] += 1;
    counts[other] += 1;
  }
  return counts;
}

std::vector<double> at_least_one(std::vector<double> counts) {
  for (double& count : counts) count = std::max(count, 1.0);
  return counts;
}

class SpatialPosterior final : public SmoothPosterior {
 public:
  SpatialPosterior(std::unique_ptr<const SmoothPosterior> base, RegionMap map, Job& job)
      : SmoothPosterior(base->ground()),
        base_(std::move(base)),
        map_(std::move(map)),
        region_(map_.regions_of(*ground().sample, ground().table_rows)),
        neighbours_(neighbour_counts(map_)),
        degrees_(at_least_one(neighbours_)),
        determinant_(degrees_, map_.borders, job),
        first_hyper_(base_->launch().point.size()),
        launch_(base_->launch()) {
    launch_.point.insert(launch_.point.end(), {-1, -1, 0, 0});
    Matrix root(launch_.point.size(), launch_.point.size());
    for (std::size_t j = 0; j < root.rows(); ++j) {
      if (j < first_hyper_) std::ranges::copy(launch_.shape.root.column(j), root.column(j).begin());
      if (j >= first_hyper_) root(j, j) = 0.2;
    }
    launch_.shape.root = std::move(root);
    for (std::size_t k = 0; k < 2 * size(); ++k)
      launch_.shape.deviations.push_back(0.5 / std::sqrt(degrees_[k % size()]));
    launch_.point.resize(first_field() + 2 * size());
  }

  const Launch& launch() const override { return launch_; }

  double log_density(std::span<const double> point, std::span<double> gradient,
                     const RowEffects& /*effects*/) const override {
    const Hyperparameters hyper(point.subspan(first_hyper_));
    const std::vector<double> effects = effects_of(point);
    const std::span<double> by_hyper = gradient.subspan(first_hyper_, kHyperCount);
    const std::span<double> by_field = gradient.subspan(first_field());
    double value = base_->log_density(point.first(first_hyper_), gradient.first(first_hyper_),
                                      {region_, effects, by_field});
    for (std::size_t r = 0; r < size(); ++r) {
      const double by_incidence = by_field[r];
      const double by_latency = by_field[size() + r];
      by_hyper[kIncidenceSd] += by_incidence * effects[r];
      by_hyper[kLatencySd] += by_latency * effects[size() + r];
      by_hyper[kCorrelationOfEffects] +=
          by_latency *
          (hyper.latency * effects[r] / hyper.incidence - hyper.correlation * effects[size() + r]);
      by_field[r] = hyper.incidence * by_incidence + hyper.latency * hyper.correlation * by_latency;
      by_field[size() + r] = hyper.latency * hyper.apart * by_latency;
    }
    for (const std::size_t first : {std::size_t{0}, size()})
      value += log_field(point.subspan(first_field() + first, size()), hyper.alpha(),
                         by_field.subspan(first, size()), by_hyper[kDependence]);
    return value + hyper.log_prior(by_hyper);
  }

  std::vector<double> draw_at(std::span<const double> point) const override {
    const Hyperparameters hyper(point.subspan(first_hyper_));
    std::vector<double> draw = base_->draw_at(point.first(first_hyper_));
    draw.insert(draw.end(), {hyper.incidence, hyper.latency, hyper.correlation, hyper.alpha()});
    std::ranges::copy(effects_of(point), std::back_inserter(draw));
    return draw;
  }

  std::vector<std::string> extra_names() const override {
    std::vector<std::string> names = base_->extra_names();
    names.insert(names.end(), {"incidence_sd", "latency_sd", "correlation", "spatial_dependence"});
    return names;
  }
  RowEffects effects_at(std::span<const double> draw) const override {
    return {region_, draw.last(2 * size())};
  }
  void row_values(std::span<const double> draw, const RowEffects& effects,
                  std::span<double> values) const override {
    base_->row_values(draw, effects, values);
  }
  std::vector<double> centre_of(const Draws& draws,
                                std::span<const std::size_t> chosen) const override {
    return base_->centre_of(draws, chosen);
  }

  /// An unknown region's effects are normal, and spread as those of the map's are.
  void install(std::span<const double> draw, Model& model) const override {
    install_with_spread(draw, spread_of(draw), model);
  }

  Model model_at(std::span<const double> draw, const NewtonResult& result,
                 Job& job) const override {
    return base_->model_at(draw, result, job);
  }

  void describe(const Draws& draws, std::span<const double> centre, std::span<const Mixing> effects,
                Model& model, Job& job) const override {
    // The means of the effects are spread less than the effects are.
    Matrix spread(2, 2);
    for (std::size_t k = 0; k < draws.columns(); ++k)
      add_scaled(spread.values(), 1 / static_cast<double>(draws.columns()),
                 spread_of(draws.column(k)).values());
    install_with_spread(centre, spread, model);
    model.cluster = cluster_input(ground().sample->outcomes.cluster->name, map_.names);
    model.report.statistics.set_cell("clusters", static_cast<double>(size()));
    model.report.tables["neighbours"] = map_.as_table();
    model.report.tables["regions"] = region_table(*this, map_.names, draws, effects, job);
  }

 private:
  std::size_t size() const { return map_.names.size(); }
  std::size_t first_field() const { return first_hyper_ + kHyperCount; }
  double border_ends() const { return std::max(1.0, 2 * static_cast<double>(map_.borders.size())); }
  double level_of(std::span<const double> field) const {
    return dot(neighbours_, field) / border_ends();
  }

  std::vector<double> effects_of(std::span<const double> point) const {
    const Hyperparameters hyper(point.subspan(first_hyper_));
    const std::span<const double> one = point.subspan(first_field(), size());
    const std::span<const double> other = point.last(size());
    const std::array levels{level_of(one), level_of(other)};
    std::vector<double> effects(2 * size());
    for (std::size_t r = 0; r < size(); ++r) {
      const double is_joined = std::min(neighbours_[r], 1.0);
      const double shared = one[r] - is_joined * levels[0];
      effects[r] = hyper.incidence * shared;
      effects[size() + r] = hyper.latency * (hyper.correlation * shared +
                                             hyper.apart * (other[r] - is_joined * levels[1]));
    }
    return effects;
  }

  /// One field's log prior. `slopes` arrive as those in the field less its level. The level has no
  /// effect, so its precision is kept from vanishing as alpha nears 1.
  double log_field(std::span<const double> field, double alpha, std::span<double> slopes,
                   double& by_alpha) const {
    double joined_slope = 0;
    for (std::size_t r = 0; r < size(); ++r)
      joined_slope += std::min(neighbours_[r], 1.0) * slopes[r];
    const double level = level_of(field);
    const double pull = joined_slope / border_ends() + alpha * level;
    double squares = 0;
    for (std::size_t r = 0; r < size(); ++r) {
      slopes[r] -= degrees_[r] * field[r] + neighbours_[r] * pull;
      squares += degrees_[r] * field[r] * field[r];
    }
    double likeness = -border_ends() * level * level / 2;
    for (const auto& [one, other] : map_.borders) {
      slopes[one] += alpha * field[other];
      slopes[other] += alpha * field[one];
      likeness += field[one] * field[other];
    }
    const auto [log_determinant, its_slope] = determinant_(alpha);
    const double has_level = map_.borders.empty() ? 0 : 1;
    by_alpha += likeness + (its_slope + has_level / (1 - alpha)) / 2;
    return alpha * likeness + (log_determinant - has_level * std::log1p(-alpha) - squares) / 2;
  }

  /// The mean products of the effects, the latency's first.
  Matrix spread_of(std::span<const double> draw) const {
    const std::array parts{draw.last(size()), draw.last(2 * size()).first(size())};
    Matrix products(2, 2);
    for (std::size_t k = 0; k < 4; ++k)
      products.values()[k] = dot(parts[k / 2], parts[k % 2]) / static_cast<double>(size());
    return products;
  }

  void install_with_spread(std::span<const double> draw, const Matrix& spread, Model& model) const {
    const std::span<const double> effects = draw.last(2 * size());
    std::vector<Shifts> shifts(size());
    for (std::size_t r = 0; r < size(); ++r)
      shifts[r] = {.latency = effects[size() + r], .incidence = effects[r]};
    const Matrix root = cholesky_factor(spread);
    base_->install(draw, model);
    FrailCurves::install({root(0, 0), root(1, 0), root(1, 1)}, std::move(shifts), model);
  }

  std::unique_ptr<const SmoothPosterior> base_;
  RegionMap map_;
  std::vector<uint32_t> region_;
  std::vector<double> neighbours_;
  std::vector<double> degrees_;  ///< the same, but 1 for an island
  GraphDeterminant determinant_;
  std::size_t first_hyper_;
  Launch launch_;
};

}  // namespace

std::unique_ptr<Posterior> spatial_posterior(std::unique_ptr<const SmoothPosterior> base,
                                             RegionMap map, Job& job) {
  return std::make_unique<SpatialPosterior>(std::move(base), std::move(map), job);
}

}  // namespace plateau
