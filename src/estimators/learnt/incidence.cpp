// The learner and the latency take turns. The latency, and the chances of cure that the learner is
// taught from, rest on held-out predictors only, so a learner cannot feed on what it has memorised.
#include "estimators/learnt/incidence.hpp"

#include "estimators/engine.hpp"
#include "estimators/learnt/preparation.hpp"
#include "estimators/learnt/rules.hpp"
#include "estimators/named_values.hpp"
#include "model/learnt_surface.hpp"
#include "resampling/resampler.hpp"
#include "support/random.hpp"

namespace plateau {
namespace {

constexpr int kMostPasses = 8;
constexpr double kSettledChange =
    0.005;  // the mean, in the chance of being uncured given the outcome
constexpr std::size_t kMostColumnsForProducts = 20;
constexpr std::size_t kMostSplineColumns = 100;
constexpr std::size_t kLimitForProducts = 40;

std::unique_ptr<Learner> make_learner(std::string_view name, Products products,
                                      std::size_t columns) {
  if (name == "tree") return tree_learner();
  if (name == "forest") return forest_learner();
  if (name == "boosting") return boosting_learner();
  if (name == "svm") return svm_learner();
  if (name == "network") return network_learner();
  const bool multiplies = products == Products::all ||
                          (products == Products::automatic && columns <= kMostColumnsForProducts);
  if (const std::size_t limit = multiplies ? kLimitForProducts : kMostSplineColumns;
      columns > limit) {
    fail(Fault::limit, "Formula incidence has ", columns, " columns, more than the limit of ",
         limit, " for splines", multiplies ? " with products" : "",
         ". Use incidence_model network or boosting.");
  }
  return spline_learner(multiplies);
}

/// The latency at its best for given incidence predictors, which may all shift together.
class LatencyFit {
 public:
  explicit LatencyFit(const Engine& engine)
      : engine_(&engine), ones_(engine.design().row_count(), 1.0), predictors_(ones_.size(), 0.0) {
    peak_.point = engine.blank_start();
    peak_.point.coefficients.insert(peak_.point.coefficients.begin(), 0);
  }

  /// Returns the shift.
  double fit(std::span<const double> predictors, Job& job) {
    std::vector<PredictorColumns> columns = engine_->design().predictors();
    columns[0] = {{ones_.data()}, {predictors.data()}};
    const DesignMatrix design(engine_->design(), std::move(columns));
    peak_.point.coefficients[0] = 0;
    peak_ = engine_->climb(design, std::move(peak_.point),
                           Unpenalised(Metric(design.gram(), engine_->patients())), Precision::full,
                           job);
    if (std::isnan(peak_.result.value))
      fail(Fault::fit,
           "The likelihood cannot be computed. Check the offsets and the weights for extreme "
           "values.");
    const double shift = peak_.point.coefficients[0];
    std::ranges::transform(predictors, predictors_.begin(),
                           [shift](double predictor) { return predictor + shift; });
    return shift;
  }

  std::span<const double> predictors() const { return predictors_; }
  double log_likelihood() const { return peak_.result.value; }

  /// The derivative of one patient's log-likelihood in their incidence predictor.
  double score(std::size_t row) const {
    return peak_.scores[0][row] / engine_->design().weights()[row];
  }

  Peak without_shift() const {
    Peak peak{peak_.point, peak_.result};
    peak.point.coefficients.erase(peak.point.coefficients.begin());
    return peak;
  }

 private:
  const Engine* engine_;
  Buffer<double> ones_;
  Buffer<double> predictors_;
  Peak peak_;
};

/// Reads each row's evidence off its score. Returns the mean change in the labels.
double update_evidence(const LatencyFit& latency, std::span<const double> event, Lesson& lesson) {
  for (Buffer<double>* values : {&lesson.first, &lesson.second, &lesson.label})
    values->resize(lesson.size(), 0.0);
  double change = 0;
  for (std::size_t i = 0; i < lesson.size(); ++i) {
    const double predictor = std::clamp(latency.predictors()[i], -25.0, 25.0);
    double label = 1;
    if (lesson.kind == EvidenceKind::binary) {
      // The score is the chance of being uncured given the outcome, less that before it.
      const double uncured = cure_probability(Link::logit, -predictor);
      label = std::clamp(uncured + latency.score(i), 0.0, 1.0);
      lesson.first[i] = label / uncured;
      lesson.second[i] = (1 - label) / cure_probability(Link::logit, predictor);
    } else {
      // The score is the event flag less theta F(t), for the mean theta of the latent count.
      const double theta = std::exp(predictor);
      lesson.first[i] = event[i];
      lesson.second[i] = std::clamp((event[i] - latency.score(i)) / theta, 0.0, 1.0);
      if (event[i] == 0) label = -std::expm1(-theta * (1 - lesson.second[i]));
    }
    change += lesson.weight[i] * std::abs(label - std::exchange(lesson.label[i], label));
  }
  return change / lesson.total_weight();
}

void check_suits_learning(const Engine& engine, const Learner& learner, std::string_view user) {
  if (engine.table_rows().empty() || engine.sample().outcomes.entry)
    fail(Fault::option, "Option ", user,
         " cannot be combined with entry, strata, ties efron or a smooth tail.");
  if (engine.outline().structure != Structure::nonmixture) return;
  if (learner.follows_labels())
    fail(Fault::option, "Option structure cannot be nonmixture with ", user,
         ". Use spline, boosting or network.");
  if (!engine.outline().setting(kExpectedHazard).empty() || engine.outline().life_table)
    fail(Fault::option, "Option structure cannot be nonmixture with both ", user,
         " and background mortality.");
}

}  // namespace

Model fit_learnt_incidence(const Table& data, OptionReader& options, Job& job, const Refit& refit) {
  const std::string name(options.text(kIncidenceModel));
  const std::string user = "incidence_model " + name;
  if (options.text(kStructure) == "none" || options.is_set(kStart))
    fail(Fault::option, "Option ", options.is_set(kStart) ? "start" : "structure none",
         " cannot be combined with ", user, ".");
  if (options.is_set(kCluster) && !options.is_set(kBootstrap))
    fail(Fault::option, "Option cluster needs option bootstrap, such as 200, with ", user, ".");
  const Products products = name == "spline" ? options.choice<Products>(kProducts) : Products::none;
  const std::unique_ptr<Engine> engine = make_engine(data, options, job, refit, " with " + user);
  const Design& design = engine->outline().encoding.designs[0];
  const std::unique_ptr<Learner> learner = make_learner(name, products, design.features.size());
  check_suits_learning(*engine, *learner, user);
  auto [features, lesson, event] = prepare_lesson(design, engine->sample(), engine->table_rows(),
                                                  user, options.number(kSeed), job);
  if (engine->outline().structure == Structure::nonmixture) lesson.kind = EvidenceKind::count;

  LatencyFit latency(*engine);
  Buffer<double> held_out(lesson.size(), 0.0);
  latency.fit(held_out, job);
  const double without_learning = latency.log_likelihood();
  update_evidence(latency, event, lesson);
  Learnt learnt;
  Calibration calibration;
  int passes = 0;
  for (double change = 1; passes < kMostPasses && (passes < 2 || change > kSettledChange);
       ++passes) {
    const Job::Part part(job, static_cast<std::size_t>(passes), kMostPasses + 1);
    // The first labels know nothing of the covariates, so a learner that follows them tunes twice.
    learnt = learner->learn(lesson, passes < (learner->follows_labels() ? 2 : 1), job);
    calibration = learner->needs_calibration() ? lesson.calibrate(learnt.held_out) : Calibration{};
    std::ranges::transform(learnt.held_out, held_out.begin(),
                           [&](double score) { return within_reason(calibration(score)); });
    calibration.intercept += latency.fit(held_out, job);
    change = update_evidence(latency, event, lesson);
  }

  Peak peak = latency.without_shift();
  peak.result.iterations = passes;
  Model model = engine->model_at(peak, job);
  if (name == "tree")
    model.report.tables["tree"] =
        tree_rules(*learnt.function, calibration, features, lesson, model.encoding);
  model.surface =
      std::make_shared<LearntSurface>(std::move(features), learnt.function, calibration);
  report_learning({latency.log_likelihood(), without_learning,
                   area_under_roc(held_out, lesson.label, lesson.weight, job), learnt.tuning},
                  engine->sample(), model, job);
  return model;
}

}  // namespace plateau
