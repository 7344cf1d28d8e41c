#include "estimators/bayesian/spatial.hpp"

#include "estimators/bayesian/car_fields.hpp"
#include "estimators/bayesian/region_table.hpp"
#include "model/frail_curves.hpp"

namespace plateau {
namespace {

/// What the rows' scores, in the model without regions, say of the regions' effects.
struct RegionScores {
  std::vector<std::array<double, 2>> information;
  bool latency_leads;  ///< it varies more clearly than the incidence, and so comes first here

  RegionScores(const SmoothPosterior& base, std::span<const uint32_t> region, const RegionMap& map)
      : information(map.names.size()) {
    std::vector<uint32_t> each_alone(region.size());
    std::iota(each_alone.begin(), each_alone.end(), 0U);
    std::vector<double> scores(2 * region.size());
    std::vector<double> unused(base.launch().point.size());
    base.log_density(base.launch().point, unused,
                     {each_alone, std::vector<double>(scores.size()), scores});
    std::array<double, 2> z{};
    for (std::size_t part = 0; part < 2; ++part) {
      std::vector<double> sums(information.size());
      for (std::size_t i = 0; i < region.size(); ++i) {
        const double score = scores[part * region.size() + i];
        sums[region[i]] += score;
        information[region[i]][part] += score * score / base.ground().design->weights()[i];
      }
      z[part] = variance_score(sums, part, map.borders);
    }
    latency_leads = z[1] > z[0];
    for (auto& [first, second] : information) {
      if (latency_leads) std::swap(first, second);
    }
  }

  /// The standardised score test for effects that neighbours partly share.
  double variance_score(std::span<const double> sums, std::size_t part,
                        const Edges& borders) const {
    double excess = 0;
    double variance = 0;
    for (std::size_t r = 0; r < sums.size(); ++r) {
      excess += sums[r] * sums[r] - information[r][part];
      variance += 2 * information[r][part] * information[r][part];
    }
    for (const auto& [one, other] : borders) {
      excess += sums[one] * sums[other];
      variance += information[one][part] * information[other][part];
    }
    return excess / std::sqrt(variance);
  }

  /// Turns the fields' order into the predictors', or back.
  void reorder(std::span<double> halves) const {
    if (latency_leads)
      std::ranges::swap_ranges(halves.first(halves.size() / 2), halves.last(halves.size() / 2));
  }
};

/// Its coordinates are the base's, and then those of the fields.
class SpatialPosterior final : public SmoothPosterior {
 public:
  SpatialPosterior(std::unique_ptr<const SmoothPosterior> base, RegionMap map, Job& job)
      : SmoothPosterior(base->ground()),
        base_(std::move(base)),
        map_(std::move(map)),
        region_(map_.regions_of(*ground().sample, ground().table_rows)),
        scores_(*base_, region_, map_),
        fields_(map_.borders, scores_.information, job),
        first_hyper_(base_->launch().point.size()),
        launch_(base_->launch()) {
    launch_.point.insert(launch_.point.end(), {-1, -1, 0, 0});
    Matrix root(launch_.point.size(), launch_.point.size());
    for (std::size_t j = 0; j < root.rows(); ++j) {
      if (j < first_hyper_) std::ranges::copy(launch_.shape.root.column(j), root.column(j).begin());
      if (j >= first_hyper_) root(j, j) = 0.2;
    }
    launch_.shape.root = std::move(root);
    launch_.shape.deviations.resize(2 * size(), 0.7);
    launch_.point.resize(launch_.point.size() + 2 * size());
  }

  const Launch& launch() const override { return launch_; }

  double log_density(std::span<const double> point, std::span<double> gradient,
                     const RowEffects& /*effects*/) const override {
    const CarFields::State state = fields_.state_at(point.subspan(first_hyper_));
    std::vector<double> effects = state.effects;
    scores_.reorder(effects);
    const double value = base_->log_density(point.first(first_hyper_), gradient.first(first_hyper_),
                                            {region_, effects, gradient.last(2 * size())});
    scores_.reorder(gradient.last(2 * size()));
    return value + fields_.log_density(state, gradient.subspan(first_hyper_));
  }

  std::vector<double> draw_at(std::span<const double> point) const override {
    const CarFields::State state = fields_.state_at(point.subspan(first_hyper_));
    std::vector<double> draw = base_->draw_at(point.first(first_hyper_));
    draw.insert(draw.end(), {state.first_sd, state.second_sd});
    scores_.reorder(std::span(draw).last(2));
    draw.insert(draw.end(), {state.correlation, state.alpha});
    draw.insert(draw.end(), state.effects.begin(), state.effects.end());
    scores_.reorder(std::span(draw).last(2 * size()));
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
  RegionScores scores_;
  CarFields fields_;
  std::size_t first_hyper_;
  Launch launch_;
};

}  // namespace

std::unique_ptr<Posterior> spatial_posterior(std::unique_ptr<const SmoothPosterior> base,
                                             RegionMap map, Job& job) {
  return std::make_unique<SpatialPosterior>(std::move(base), std::move(map), job);
}

}  // namespace plateau
