#include "estimators/clustered/random_effects.hpp"

#include "estimators/clustered/cluster_report.hpp"
#include "estimators/clustered/integrated_likelihood.hpp"
#include "estimators/fit_report.hpp"
#include "estimators/named_values.hpp"
#include "model/ensemble.hpp"
#include "numerics/ascent.hpp"
#include "numerics/samplers.hpp"
#include "table/row_writer.hpp"

namespace plateau {
namespace {

constexpr double kFirstDeviation = 0.5;
constexpr double kVanishedDeviation = 2e-3;
constexpr std::array kNodeCounts{9, 15, 25};
constexpr uint64_t kEffectStreams = uint64_t{1} << 44U;

class EffectsFit {
 public:
  EffectsFit(const Engine& engine, FreeEntries free, Job& job)
      : engine_(&engine), rows_(engine, "Option random_effects", job), free_(free), job_(&job) {}

  /// Refits of a bootstrap or a validation need no ensemble.
  Model run(bool with_ensemble, double seed) {
    const FreeEntries asked = free_;
    const DesignMatrix& design = engine_->design();
    climb(engine_
              ->climb(design, engine_->blank_start(),
                      Unpenalised(Metric(design.gram(), engine_->patients())), Precision::close,
                      *job_)
              .point.coefficients,
          {kFirstDeviation, 0, kFirstDeviation});
    // Without one effect, the other's two entries could not be told apart.
    if (const EffectsRoot root = free_.root_at(top_.point);
        free_.shared &&
        std::min(std::abs(root.latency), root.incidence_deviation()) < kVanishedDeviation) {
      free_.shared = false;
      climb(coefficients_of(top_.point), {root.latency, 0, root.incidence_deviation()});
    }

    job_->report("Summarising", 0.9);
    const Covariance joint = metric().covariance(top_.system.information, top_.result.ran_off);
    Model model = engine_->model_at({{coefficients_of(top_.point)}, top_.result}, *job_);
    count_parameters(as_number(model.coefficients.size() + asked.count()), top_.result.value,
                     engine_->patients(), model);
    if (joint.flat.columns() > 0 || top_.result.ran_off)
      fail(Fault::fit,
           "Some coefficients or variances have no finite estimate. Fit without option "
           "random_effects to see if it is a coefficient, and simplify the model.");
    std::vector<std::size_t> leading(model.coefficients.size());
    std::iota(leading.begin(), leading.end(), std::size_t{0});
    model.uncertainty = {
        {submatrix(joint.regular, leading), Matrix(leading.size(), 0)}, {}, Coverage::coefficients};
    describe_variances(asked, joint.regular, model);
    const EffectsDraw estimate{model.coefficients, free_.root_at(top_.point),
                               IntegratedLikelihood(rows_, free_, nodes_).predict(top_.point)};
    add_cluster_effects(rows_, estimate,
                        with_ensemble ? draw(joint.regular, seed) : std::vector<EffectsDraw>(),
                        model);
    return model;
  }

 private:
  std::vector<double> coefficients_of(std::vector<double> point) const {
    point.resize(engine_->design().coefficient_count());
    return point;
  }

  /// What is shared within clusters has the curvature of so many patients, not of all the rows.
  Metric metric() const {
    const Matrix own = engine_->design().gram();
    const double clusters = as_number(rows_.clusters().size());
    Matrix gram(own.rows() + free_.count(), own.rows() + free_.count());
    for (std::size_t j = 0; j < gram.rows(); ++j) {
      if (j < own.rows()) add_scaled(gram.column(j), clusters / engine_->patients(), own.column(j));
      if (j >= own.rows()) gram(j, j) = clusters;
    }
    return {std::move(gram), clusters};
  }

  /// Takes more nodes for as long as they change the value.
  void climb(std::vector<double> point, EffectsRoot root) {
    if (free_.latency) point.push_back(root.latency);
    if (free_.shared) point.push_back(root.shared);
    if (free_.incidence) point.push_back(root.incidence);
    top_ = {std::move(point), NewtonSystem(), {.iterations = top_.result.iterations}};
    for (const int nodes : kNodeCounts) {
      const NewtonResult before = top_.result;
      top_ = ascend(IntegratedLikelihood(rows_, free_, nodes_ = nodes), top_.point, metric(),
                    Precision::close, *job_);
      if (std::isnan(top_.result.value))
        fail(Fault::fit,
             "The likelihood cannot be computed. Check the offsets for extreme values.");
      top_.result.iterations += before.iterations;
      if (std::abs(top_.result.value - before.value) <
          1e-3 + 1e-5 * as_number(rows_.clusters().size()))
        break;
    }
  }

  /// Intervals are formed on the log scale, and on Fisher's.
  void describe_variances(FreeEntries asked, const Matrix& covariance, Model& model) const {
    RowWriter table({words("term"), "estimate", "se", "lower", "upper", flags("boundary")});
    const double z = two_sided_z(model.level());
    const auto add = [&](std::string_view name, double estimate, EffectsRoot slopes,
                         bool at_boundary) {
      std::vector<double> gradient(model.coefficients.size());
      for (const auto& [is_free, slope] : {std::pair(free_.latency, slopes.latency),
                                           {free_.shared, slopes.shared},
                                           {free_.incidence, slopes.incidence}}) {
        if (is_free) gradient.push_back(slope);
      }
      const double error =
          at_boundary ? kMissing : std::sqrt(dot(gradient, multiplied(covariance, gradient)));
      const auto limit = [&](double sign) {
        return name == "correlation"
                   ? std::tanh(std::atanh(estimate) + sign * z * error / (1 - estimate * estimate))
                   : estimate * std::exp(sign * z * error / estimate);
      };
      table.add({name, at_boundary ? std::round(estimate) : estimate, error, limit(-1), limit(1),
                 at_boundary ? 1.0 : 0.0});
      if (at_boundary && !std::isnan(estimate))
        model.report.warnings.push_back(
            {"at_bound", concat("The random effects' ", name, " is at its boundary of ",
                                std::round(estimate), ", and has no interval.")});
    };
    const EffectsRoot root = free_.root_at(top_.point);
    const double sign = std::copysign(1, root.latency);
    const double deviation = root.incidence_deviation();
    if (asked.incidence)
      add("incidence_sd", deviation, {0, root.shared / deviation, root.incidence / deviation},
          deviation < kVanishedDeviation);
    if (asked.latency)
      add("latency_sd", sign * root.latency, {sign, 0, 0},
          sign * root.latency < kVanishedDeviation);
    const double bend = sign * root.incidence / std::pow(deviation, 3);
    if (asked.shared)
      add("correlation", free_.shared ? sign * root.shared / deviation : kMissing,
          {0, bend * root.incidence, -bend * root.shared},
          !free_.shared || std::abs(root.incidence) < kVanishedDeviation);
    model.report.tables["random_effects"] = table.finish();
  }

  /// From the estimates' normal distribution, in opposite pairs, and then each cluster's posterior.
  std::vector<EffectsDraw> draw(const Matrix& covariance, double seed) const {
    const Matrix root = cholesky_factor(covariance);
    std::vector<EffectsDraw> draws(kCostlyEnsemble);
    job_->report("Summarising", 0.9, 1);
    job_->for_each(draws.size(), [&](std::size_t k) {
      RandomStream random(seed, kEffectStreams + k / 2);
      const auto normal = [&] { return (k % 2 == 0 ? 1 : -1) * draw_normal(random); };
      std::vector<double> point = top_.point;
      for (std::size_t j = 0; j < point.size(); ++j) add_scaled(point, normal(), root.column(j));
      EffectsDraw& own = draws[k] = {coefficients_of(point), free_.root_at(point)};
      ClusterProbe probe(rows_);
      for (std::size_t c = 0; c < rows_.clusters().size(); ++c) {
        probe.move_to(c, point);
        const std::array noise{normal(), normal()};
        const std::array<double, 2> b = find_mode(probe, own.root).displaced(noise[0], noise[1]);
        own.clusters.push_back(own.root(b[0], b[1]));
      }
    });
    return draws;
  }

  const Engine* engine_;
  ClusteredRows rows_;
  FreeEntries free_;
  Job* job_;
  int nodes_ = 0;
  Ascent top_{{}, NewtonSystem()};
};

}  // namespace

Model fit_random_effects(const Table& data, OptionReader& options, Job& job, const Refit& refit) {
  const auto kind = options.choice<RandomEffects>(kRandomEffects);
  if (options.text(kCluster).empty() || !is_family(options.text(kLatencyModel)))
    fail(Fault::option,
         "Option random_effects needs option cluster, and a parametric latency_model such as "
         "weibull_ph or piecewise.");
  if (options.text(kStructure) == "none" && kind != RandomEffects::latency)
    fail(Fault::option, "Option random_effects must be latency with structure none.");
  if (options.is_set(kStart))
    fail(Fault::option, "Option start does not apply with random_effects. Leave it out.");
  const std::unique_ptr<Engine> engine =
      make_engine(data, options, job, refit, " with random_effects");
  return EffectsFit(*engine,
                    {kind != RandomEffects::incidence, kind == RandomEffects::correlated,
                     kind != RandomEffects::latency},
                    job)
      .run(refit.weights.empty(), options.number(kSeed));
}

}  // namespace plateau
