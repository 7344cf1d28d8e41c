#include "model/step_latency.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace plateau {

StepLatency::StepLatency(Transformation form, std::vector<StepBaseline> baselines,
                         const Encoding& encoding)
    : StepLatency(form, std::move(baselines), strata_of(encoding)) {}

StepLatency::StepLatency(Transformation form, std::vector<StepBaseline> baselines, Strata strata)
    : form_(form), baselines_(std::move(baselines)), strata_(std::move(strata)) {
  std::size_t nodes = 0;
  for (StepBaseline& baseline : baselines_) {
    baseline.first_node = std::exchange(nodes, nodes + baseline.nodes.size());
    if (has_strata()) std::ranges::copy(baseline.times, std::back_inserter(pooled_times_));
  }
  std::ranges::sort(pooled_times_);
}

StepLatency::Strata StepLatency::strata_of(const Encoding& encoding) {
  const Design& last = encoding.designs.back();
  if (last.spec.name != kStrataDesign || last.inputs.empty()) return {};
  return {last.inputs[0], encoding.inputs[last.inputs[0]]};
}

std::string_view StepLatency::coefficient_scale() const {
  if (form_ == Transformation::cox) return "log hazard ratio";
  return form_ == Transformation::gamma_frailty ? "log scale ratio" : "log survival odds ratio";
}

std::span<const double> StepLatency::breaks() const {
  return has_strata() ? pooled_times_ : baselines_[0].times;
}

Moment StepLatency::moment(double time) const {
  return has_strata() ? Moment{time} : baselines_[0].moment(time);
}

// `derived` is Cox's hazard ratio, then the stratum.
bool StepLatency::prepare(LatencyState& state) const {
  // Kept finite and above 0, so that it can multiply a baseline of 0 or of infinity.
  state.derived[0] = std::exp(std::clamp(state.predictors[0], -700.0, 700.0));
  state.derived[1] = 0;
  if (!has_strata()) return true;
  const std::vector<double>& levels = strata_.input.levels;
  const auto level = std::ranges::find(levels, state.inputs[strata_.position]);
  state.derived[1] = static_cast<double>(level - levels.begin());
  return level != levels.end();
}

double StepLatency::hazard_at(const double* predictors, double baseline) const {
  if (baseline == 0 || std::isinf(baseline)) return baseline;
  return -transform(form_, predictors[0], has_second_predictor(form_) ? predictors[1] : 0, baseline)
              .log_survival;
}

double StepLatency::cumulative_hazard(const LatencyState& state, const Moment& at) const {
  const double baseline = own_moment(state, at).baseline;
  return form_ == Transformation::cox ? baseline * state.derived[0]
                                      : hazard_at(state.predictors, baseline);
}

void StepLatency::add_slopes(const LatencyState& state, const Moment& at,
                             const LatencySlope& slope) const {
  using J = Jet<double, 3>;
  const Moment own = own_moment(state, at);
  std::array<double, 3> by{-own.baseline * state.derived[0], 0, -state.derived[0]};  // of log Su
  if (form_ != Transformation::cox) {
    by = transform(form_, J::variable(0, state.predictors[0]),
                   J::variable(1, has_second_predictor(form_) ? state.predictors[1] : 0),
                   J::variable(2, own.baseline))
             .log_survival.gradient;
  }
  slope.predictors[0] -= slope.by_cumulative_hazard * by[0];
  if (has_second_predictor(form_)) slope.predictors[1] -= slope.by_cumulative_hazard * by[1];
  slope.gradient->add_baseline(own.position, -slope.by_cumulative_hazard * by[2] * own.stretch,
                               *slope.noise);
}

StepTimes StepLatency::steps(const LatencyState& state) const {
  const StepBaseline& own = baseline_of(state);
  return {own.times, 1, own.tail == Beyond::power};
}

std::vector<WeightedMoment> StepLatency::quadrature(double horizon) const {
  return has_strata() ? std::vector<WeightedMoment>() : baselines_[0].quadrature(horizon);
}

bool StepLatency::is_proportional() const {
  return form_ == Transformation::cox && !has_strata() &&
         std::isfinite(baselines_[0].cumulative.back());
}

std::shared_ptr<const Latency> StepLatency::thinned() const {
  std::vector<StepBaseline> few(baselines_.size());
  std::ranges::transform(baselines_, few.begin(), &StepBaseline::thinned);
  return std::shared_ptr<const Latency>(new StepLatency(form_, std::move(few), strata_));
}

std::vector<BaselineCurve> StepLatency::tabulate(const double* predictors,
                                                 double /*follow_up*/) const {
  std::vector<BaselineCurve> curves;
  for (const StepBaseline& baseline : baselines_) {
    BaselineCurve curve{baseline.times, baseline.cumulative,
                        has_strata() ? strata_.input.level_name(curves.size()) : ""};
    for (double& value : curve.log_cumulative_hazards) {
      // Covariates of zero can lie so far from the data that only the log is finite.
      value = form_ == Transformation::cox ? std::log(value) + predictors[0]
                                           : std::log(hazard_at(predictors, value));
    }
    curves.push_back(std::move(curve));
  }
  return curves;
}

Document StepLatency::save() const {
  Document::Fields fields;
  if (has_strata()) {
    Document::List strata;
    for (const StepBaseline& baseline : baselines_) strata.emplace_back(baseline.save());
    fields["strata"] = std::move(strata);
  } else {
    fields = baselines_[0].save();
  }
  fields["kind"] = std::string("steps");
  if (form_ != Transformation::cox)
    fields["transformation"] = std::string(kTransformationNames[static_cast<std::size_t>(form_)]);
  return fields;
}

std::shared_ptr<const Latency> StepLatency::with_jumps(std::span<const double> jumps,
                                                       const Encoding& encoding) const {
  std::vector<StepBaseline> baselines = baselines_;
  std::partial_sum(jumps.begin(), jumps.end(), baselines[0].cumulative.begin());
  return std::make_shared<StepLatency>(form_, std::move(baselines), encoding);
}

std::unique_ptr<const Latency> StepLatency::load(const Document& saved, const Model& model) {
  const auto* name = std::ranges::find(
      kTransformationNames, saved.has("transformation") ? saved["transformation"].text() : "cox");
  require_sound(name != kTransformationNames.end(), "its transformation is not known");
  const auto form = static_cast<Transformation>(name - kTransformationNames.begin());

  const std::size_t levels = strata_of(model.encoding).input.levels.size();
  std::vector<StepBaseline> baselines;
  std::size_t nodes = 0;
  for (const Document& entry : levels > 0 ? saved["strata"].items() : Document::List{saved}) {
    nodes += baselines.emplace_back(StepBaseline::load(entry)).nodes.size();
  }
  const std::size_t designs = 1U + (has_second_predictor(form) ? 1U : 0U) + (levels > 0 ? 1U : 0U);
  require_sound(baselines.size() == std::max<std::size_t>(levels, 1) &&
                    model.encoding.designs.size() == model.latency_design() + designs &&
                    (model.uncertainty.coverage() > Coverage::one_patient ||
                     nodes == model.uncertainty.baseline().carry.size()),
                "its baselines do not match its terms");
  return std::make_unique<StepLatency>(form, std::move(baselines), model.encoding);
}

}  // namespace plateau
