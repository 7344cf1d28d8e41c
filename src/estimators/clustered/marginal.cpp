#include "estimators/clustered/marginal.hpp"

#include "estimators/clustered/equations.hpp"
#include "estimators/fit_report.hpp"
#include "estimators/tail.hpp"
#include "model/clustered_uncertainty.hpp"
#include "model/step_latency.hpp"

namespace plateau {
namespace {

constexpr int kMostMarginalSteps = 100;

class MarginalFit {
 public:
  MarginalFit(MarginalSetting setting, Model independent, Job& job)
      : setting_(std::move(setting)),
        model_(std::move(independent)),
        job_(&job),
        point_{model_.coefficients},
        times_(baseline_check_times(model_)) {
    if (!model_.latency->is_stepped()) return;
    double before = 0;
    for (const double time : model_.latency->breaks()) {
      const double level = model_.latency->moment(time).baseline;
      point_.jumps.push_back(level - std::exchange(before, level));
    }
  }

  Model run() {
    if (!setting_.copies.empty()) solve();
    const MarginalEquations equations = evaluate(times_);
    Warnings few;
    const double factor = setting_.clusters.sandwich_factor(model_.coefficients.size(), few);
    if (model_.latency->is_stepped())
      std::ranges::copy(few, std::back_inserter(model_.report.warnings));
    Matrix joint = equations.sandwich();
    for (double& entry : joint.values()) entry *= factor;
    model_.uncertainty = uncertainty_from(model_, joint, times_);
    if (model_.has_cure())
      report_cure(overall_cure(model_, setting_.engine->design(), setting_.rows.weight, *job_),
                  model_);
    Table& statistics = model_.report.statistics;
    statistics.set_cell("clusters", static_cast<double>(setting_.clusters.size()));
    if (setting_.copies.empty()) return std::move(model_);
    if (model_.has_cure())
      statistics.add_cell("incidence_correlation", equations.correlations()[0]);
    statistics.add_cell("latency_correlation", equations.correlations()[1]);
    statistics.set_cell("loglik", kMissing);
    count_parameters(static_cast<double>(model_.coefficients.size()), kMissing,
                     setting_.engine->patients(), model_);
    if (setting_.form == Equations::geecure2)
      model_.report.warnings.push_back(
          {"biased_equations",
           "The equations of geecure2 are biased when patients are correlated. Unless you are "
           "reproducing it, leave option equations out."});
    return std::move(model_);
  }

 private:
  MarginalEquations evaluate(std::span<const double> times) const {
    const std::unique_ptr<MarginalBaseline> baseline =
        model_.latency->is_stepped()
            ? breslow_baseline(setting_.rows, point_.jumps, model_.has_cure(), times)
            : weibull_baseline(setting_.rows, point_.coefficients.back());
    return {setting_, point_.coefficients, *baseline, *job_};
  }

  /// Newton steps, with the correlations found afresh before each.
  void solve() {
    const Engine& engine = *setting_.engine;
    const Matrix gram = engine.design().gram();
    for (int steps = 1; steps <= kMostMarginalSteps; ++steps) {
      job_->report("Fitting", 1 - std::pow(0.8, steps));
      const std::vector<double> step = evaluate({}).newton_step();
      const double size = std::sqrt(dot(step, multiplied(gram, step)) / engine.patients());
      if (!std::isfinite(size)) break;
      add_scaled(point_.coefficients, std::min(1.0, 0.3 / size), step);
      if (model_.latency->is_stepped())
        point_ = engine.profile(std::move(point_), Precision::full, *job_).point;
      if (size > 1e-8) continue;
      model_.coefficients = point_.coefficients;
      model_.report.statistics.set_cell("iterations", steps);
      if (model_.latency->is_stepped())
        model_.latency = dynamic_cast<const StepLatency&>(*model_.latency)
                             .with_jumps(point_.jumps, model_.encoding);
      return;
    }
    fail(Fault::fit,
         "The estimating equations have no solution near the usual estimates. Use correlation "
         "independence, which is as valid.");
  }

  MarginalSetting setting_;
  Model model_;
  Job* job_;
  FitPoint point_;
  std::vector<double> times_;
};

void check_suits_equations(const Engine& engine, std::string_view user) {
  const Model& model = engine.outline();
  const bool is_cox = !model.latency;
  if (engine.table_rows().empty() || model.structure == Structure::nonmixture ||
      model.link != Link::logit || model.setting(kTail) == "last_event") {
    fail(Fault::option, user,
         " suits only a logit mixture, or no cure, with no entry, strata, Efron ties or other "
         "tail. For those, use option cluster with option bootstrap, such as 1000.");
  }
  if (is_cox ? model.setting(kLatencyModel) != "cox"
             : model.setting(kLatencyModel) != "weibull_ph" ||
                   !model.encoding.designs.back().inputs.empty())
    fail(Fault::option, user, " needs latency_model cox, or weibull_ph with one shape.");
}

}  // namespace

Model fit_marginal(const Table& data, OptionReader& options, Job& job, const Refit& refit) {
  const bool exchangeable = options.text(kCorrelation) == "exchangeable";
  if (options.text(kCluster).empty())
    fail(Fault::option, "Option correlation needs option cluster.");
  const Equations form = exchangeable ? options.choice<Equations>(kEquations) : Equations::centred;
  const std::string_view user =
      exchangeable ? "Option correlation exchangeable" : "Option cluster without bootstrap";
  const std::unique_ptr<Engine> engine =
      make_engine(data, options, job, refit, exchangeable ? " with correlation exchangeable" : "");
  check_suits_equations(*engine, user);
  MarginalSetting setting{engine.get(),
                          engine->plain_outcomes(user),
                          Clusters::of(engine->sample(), engine->table_rows()),
                          {},
                          form};
  if (exchangeable)
    setting.copies = setting.clusters.copies(setting.rows.weight, engine->table_rows());
  Model independent = engine->fit(nullptr, job);
  if (independent.uncertainty.has_flat_directions())
    fail(Fault::fit,
         "Some coefficients have no finite estimate, so there is no sandwich. Fit without option "
         "cluster to see which, and simplify the model.");
  return MarginalFit(std::move(setting), std::move(independent), job).run();
}

}  // namespace plateau
