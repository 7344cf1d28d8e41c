#include "evaluation/forecast.hpp"

#include <atomic>

namespace plateau {

double posterior_uncured(const Curves& curves, double time, bool had_event) {
  if (had_event || !curves.model().has_cure()) return 1;
  const double still_to_come =
      (1 - curves.cure()) * curves.survival(Group::uncured, curves.moment(time));
  return still_to_come > 0 ? still_to_come / (still_to_come + curves.cure()) : 0;
}

Forecast::Forecast(const Study& predicted, std::vector<const Model*> fitted,
                   std::span<const uint32_t> folds, bool with_intervals, Job& its_job)
    : study(&predicted),
      models(std::move(fitted)),
      intervals(with_intervals),
      job(&its_job),
      censoring(predicted.cases(), with_intervals),
      members(models.size()),
      folds_(folds) {
  const std::vector<double> halves = cases().event_times(2);
  typical_time_ = !halves.empty() && halves[0] > 0 ? halves[0] : cases().time.back() / 2 + 1e-100;
  for (uint32_t i = 0; i < cases().size(); ++i) members[fold_of(i)].push_back(i);
  for (Buffer<double>* values : {&uncured, &posterior, &incidence, &latency_risk})
    values->resize(cases().size());
  std::vector<Moment> typical(models.size());
  std::ranges::transform(models, typical.begin(),
                         [&](const Model* model) { return typical_moment(*model); });
  for_each_case([&](std::size_t i, const Curves& curves, std::size_t fold) {
    uncured[i] = 1 - curves.cure();
    posterior[i] = posterior_uncured(curves, cases().time[i], cases().event[i] != 0);
    incidence[i] = curves.model().has_cure() ? curves.predictor(0) : 0;
    latency_risk[i] = log_latency_hazard(curves, typical[fold]);
  });
}

Moment Forecast::typical_moment(const Model& model) const {
  const std::span<const double> steps = model.latency->breaks();
  return model.latency->moment(model.latency->is_stepped()
                                   ? std::clamp(typical_time_, steps.front(), steps.back())
                                   : typical_time_);
}

double Forecast::log_latency_hazard(const Curves& curves, const Moment& at, Slope slope) {
  const double hazard = -curves.log_survival(Group::uncured, at);
  if (!(hazard > 1e-300 && hazard < 1e300)) return hazard > 1 ? 700 : -700;
  if (slope) curves.log_survival(Group::uncured, at, slope * (-1 / hazard));
  return std::log(hazard);
}

std::vector<Moment> Forecast::moments(double time) const {
  std::vector<Moment> all(models.size());
  std::ranges::transform(models, all.begin(),
                         [time](const Model* model) { return model->latency->moment(time); });
  return all;
}

void Forecast::prepare_risks(std::span<const double> times) {
  const std::size_t count = cases().size();
  risk_times_.assign(times.begin(), times.end());
  risks_.resize(count * times.size());
  std::vector<std::vector<Moment>> at(times.size());
  std::ranges::transform(times, at.begin(), [&](double time) { return moments(time); });
  for_each_case([&](std::size_t i, const Curves& curves, std::size_t fold) {
    for (std::size_t k = 0; k < at.size(); ++k)
      risks_[k * count + i] = 1 - curves.survival(Group::all_causes, at[k][fold]);
  });
}

std::span<const double> Forecast::risk_by(double time) {
  if (std::ranges::count(risk_times_, time) == 0) prepare_risks({&time, 1});
  const auto k =
      static_cast<std::size_t>(std::ranges::find(risk_times_, time) - risk_times_.begin());
  return std::span(risks_).subspan(k * cases().size(), cases().size());
}

bool has_proportional_hazards(const Forecast& forecast) {
  const Model& model = *forecast.models[0];
  if (model.latency->is_stepped()) return model.is_plain_cox();
  const Moment early = model.latency->moment(forecast.typical_moment(model).time / 4);
  const std::vector<double> last_event = forecast.cases().event_times(1);
  const Moment late =
      model.latency->moment(std::max(8 * early.time, last_event.empty() ? 0 : last_event[0]));
  const auto growth = [&](std::size_t i) {
    const Curves curves = forecast.study->curves(i, model);
    const double from = Forecast::log_latency_hazard(curves, early);
    const double to = Forecast::log_latency_hazard(curves, late);
    return std::max(std::abs(from), std::abs(to)) < 700 ? to - from : kMissing;
  };
  // If covariates act through the latency predictor alone, its two extremes settle the matter.
  const std::span<const Design> shapes =
      std::span(model.encoding.designs).subspan(model.latency_design() + 1);
  const auto [least, greatest] = std::ranges::minmax_element(forecast.latency_risk);
  const double first = growth(static_cast<std::size_t>(least - forecast.latency_risk.begin()));
  const double last = growth(static_cast<std::size_t>(greatest - forecast.latency_risk.begin()));
  if (model.structure != Structure::nonmixture && !std::isnan(first + last) &&
      std::ranges::all_of(shapes, [](const Design& design) { return design.inputs.empty(); })) {
    return std::abs(last - first) <= 1e-8;
  }
  std::atomic<bool> proportional = true;
  forecast.job->for_ranges(forecast.cases().size(), kCasesPerTask, [&](Range range) {
    for (std::size_t i = range.begin; i < range.end && proportional; ++i) {
      if (std::abs(growth(i) - first) > 1e-8) proportional = false;
    }
  });
  return proportional;
}

}  // namespace plateau
