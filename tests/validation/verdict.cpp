#include "validation/verdict.hpp"

#include <algorithm>
#include <numeric>
#include <optional>
#include <set>
#include <utility>

#include "helpers/draws.hpp"
#include "numerics/curvature.hpp"
#include "support/text.hpp"

namespace validation {
namespace {

using plateau::concat;
using plateau::Model;

constexpr double kSameHeight = 0.01;     // of two log-likelihoods
constexpr double kFlatCurvature = 0.01;  // a standard error of 10
constexpr int kRestarts = 3;
constexpr int kRestartsToConfirm = 2000;

double statistic(const Model& model, const std::string& name) {
  return model.table("statistics").numbers(name)[0];
}

/// What the fit maximised.
double height(const Model& model) {
  const bool is_efron =
      std::ranges::count(model.table("statistics").column_names(), "efron_loglik") > 0;
  return statistic(model, is_efron ? "efron_loglik" : "loglik");
}

bool warns(const Model& model, const std::string& code) {
  return std::ranges::count(model.table("warnings").texts("code"), code) > 0;
}

Values estimates(const Model& model) { return model.table("coefficients").numbers("estimate"); }

/// The gain that Newton's step promises, unless some direction is flatter than `least_curvature`.
std::optional<double> newton_gain(plateau::Matrix information, const Values& score,
                                  double least_curvature) {
  for (std::size_t j = 0; j < score.size(); ++j) information(j, j) -= least_curvature;
  Values step = score;
  if (!plateau::solve_definite(information, step) || std::isnan(plateau::dot(step, score)))
    return std::nullopt;
  return plateau::dot(step, score) / 2;
}

struct Local {
  double value;
  Values score;
  plateau::Matrix information;
};

/// The value is summed from the model's predictions, which share no row formula with the fit.
Local parametric_local(const Model& model, const RandomTrial& trial) {
  const plateau::Table table = model.likelihood(trial.table());
  Local local{0, table.numbers("score"), {}};
  local.information = plateau::Matrix(local.score.size(), local.score.size());
  for (std::size_t j = 0; j < local.score.size(); ++j)
    plateau::add_scaled(local.information.column(j), -1,
                        table.numbers(concat(table.text("part", j), ":", table.text("term", j))));
  // A monotone spline's coefficient may be held at 0, if it would like to be less, or where it has
  // no effect.
  const Values errors = model.table("coefficients").numbers("se");
  for (std::size_t j = 0; j < errors.size(); ++j) {
    if (errors[j] != 0 || local.score[j] > 1e-4) continue;
    for (std::size_t i = 0; i < errors.size(); ++i)
      local.information(i, j) = local.information(j, i) = i == j ? 1 : 0;
    local.score[j] = 0;
  }
  for (std::size_t i = 0; i < trial.time.size(); ++i) {
    plateau::Table patient;
    patient.add_numbers("arm", {trial.arm[i]});
    patient.add_numbers("x", {trial.x[i]});
    local.value +=
        std::log(model
                     .predict(patient, {{"quantity", trial.event[i] == 1 ? "density" : "survival"},
                                        {"times", concat(trial.time[i])},
                                        {"intervals", "false"}})
                     .numbers("estimate")[0]);
  }
  return local;
}

/// Cox's likelihood, with or without cure, written out: in the coefficients and the log jumps.
class CoxLikelihood {
 public:
  CoxLikelihood(const Model& model, const RandomTrial& trial)
      : trial_(&trial), point_(estimates(model)), steps_(model.table("baseline").numbers("time")) {
    const plateau::Table table = model.table("coefficients");
    for (std::size_t j = 0; j < point_.size(); ++j) {
      const std::string term = table.text("term", j);
      terms_.push_back({table.text("part", j) == "latency", term == "arm" ? trial.arm
                                                            : term == "x"
                                                                ? trial.x
                                                                : Values(trial.x.size(), 1)});
    }
    for (double last = 0;
         const double cumulative : model.table("baseline").numbers("cumulative_hazard"))
      point_.push_back(std::log(cumulative - std::exchange(last, cumulative)));
  }

  /// By differences of the score.
  Local local() const {
    constexpr double kStride = 1e-5;
    Local found{0, score_at(point_), plateau::Matrix(point_.size(), point_.size())};
    for (std::size_t j = 0; j < point_.size(); ++j) {
      for (const double sign : {-1.0, 1.0}) {
        Values moved = point_;
        moved[j] += sign * kStride;
        plateau::add_scaled(found.information.column(j), -sign / (2 * kStride), score_at(moved));
      }
    }
    return found;
  }

 private:
  Values score_at(const Values& point) const {
    const bool has_cure = !terms_.empty() && !terms_[0].is_latency;
    Values score(point.size());
    Values jumps(steps_.size());
    for (std::size_t k = 0; k < jumps.size(); ++k) jumps[k] = std::exp(point[terms_.size() + k]);
    for (std::size_t i = 0; i < trial_->time.size(); ++i) {
      std::array<double, 2> predictors{};
      for (std::size_t j = 0; j < terms_.size(); ++j)
        predictors[terms_[j].is_latency ? 1 : 0] += point[j] * terms_[j].values[i];
      const auto taken = static_cast<std::size_t>(
          std::ranges::upper_bound(steps_, trial_->time[i]) - steps_.begin());
      const double ratio = std::exp(predictors[1]);
      const double hazard = ratio * std::reduce(jumps.data(), jumps.data() + taken);
      const double event = trial_->event[i];
      const double uncured = event == 1 || !has_cure ? 1
                             : trial_->time[i] > steps_.back()
                                 ? 0
                                 : testing::logistic(predictors[0] - hazard);
      for (std::size_t j = 0; j < terms_.size(); ++j)
        score[j] += terms_[j].values[i] * (terms_[j].is_latency
                                               ? event - uncured * hazard
                                               : uncured - testing::logistic(predictors[0]));
      for (std::size_t k = 0; k < taken; ++k)
        score[terms_.size() + k] += (k + 1 == taken ? event : 0) - uncured * ratio * jumps[k];
    }
    return score;
  }

  struct Term {
    bool is_latency;
    Values values;
  };
  const RandomTrial* trial_;
  Values point_;
  Values steps_;
  std::vector<Term> terms_;
};

std::size_t distinct_event_times(const RandomTrial& trial) {
  std::set<double> times;
  for (std::size_t i = 0; i < trial.time.size(); ++i) {
    if (trial.event[i] == 1) times.insert(trial.time[i]);
  }
  return times.size();
}

bool is_true_refusal(const std::string& message, const RandomTrial& trial) {
  const auto says = [&](const char* phrase) { return message.find(phrase) != std::string::npos; };
  const std::size_t times = distinct_event_times(trial);
  const double events = std::reduce(trial.event.begin(), trial.event.end());
  const double treated_events = plateau::dot(trial.event, trial.arm);
  if (times == 0) return says("event");
  if (says("at least 20 and 10")) return events < 20 || std::ranges::count(trial.event, 0.0) < 10;
  if (says("Among the patients with the event"))
    return events < 3 || treated_events == 0 || treated_events == events;
  if (says("give the event times exactly")) return times <= 3;
  return says("too few distinct") || (times == 1 && says("two distinct"));
}

class Inquest {
 public:
  Inquest(const RandomTrial& trial, Settings settings)
      : trial_(&trial),
        settings_(std::move(settings)),
        model_(Model::fit(trial.table(), options_of(settings_))) {}

  Finding conclude(uint64_t seed) const {
    if (warns(model_, "too_few_event_times"))
      return {distinct_event_times(*trial_) <= estimates(model_).size() ? Verdict::boundary
                                                                        : Verdict::wrong,
              "said to have too few event times"};
    if (statistic(model_, "converged") == 0)
      return {
          warns(model_, "not_converged") ? Verdict::not_converged : Verdict::wrong,
          concat("not converged, with ", statistic(model_, "events"), " events at ",
                 distinct_event_times(*trial_), " times", is_boundary() ? ", on a boundary" : "")};
    for (const auto check : {&Inquest::fault_in_curves, &Inquest::fault_in_derivatives}) {
      if (std::string fault = (this->*check)(); !fault.empty())
        return {Verdict::wrong, std::move(fault)};
    }
    const Model wild = Model::fit(trial_->wild_table(), options_of(settings_));
    if (const double gap = change_with_units(wild);
        gap > kSameHeight && !is_boundary() && !is_boundary(wild))
      return {Verdict::wrong, concat("other units move the fit by ", gap)};
    return compare_restarts(seed);
  }

 private:
  static bool is_boundary(const Model& model) {
    return warns(model, "not_identified") || warns(model, "at_bound");
  }
  bool is_boundary() const { return is_boundary(model_); }
  bool is_plain() const {
    return !settings_.contains("penalty") && !settings_.contains("method") &&
           !settings_.contains("incidence_model") && settings_.at("latency_model") != "aft_rank";
  }
  bool is_smooth() const {
    return std::ranges::count(std::array{"cox", "proportional_odds", "gamma_frailty", "aft_rank"},
                              settings_.at("latency_model")) == 0;
  }

  /// In the log-likelihood or, without one, in any patient's cure probability.
  double change_with_units(const Model& wild) const {
    if (!std::isnan(height(model_))) {
      const double shift =
          is_smooth() ? statistic(model_, "events") * std::log(trial_->time_unit) : 0;
      return std::abs(height(wild) + shift - height(model_));
    }
    Values gaps = model_.predict(trial_->table()).numbers("estimate");
    plateau::add_scaled(gaps, -1, wild.predict(trial_->wild_table()).numbers("estimate"));
    return std::max(std::ranges::max(gaps), -std::ranges::min(gaps));
  }

  std::string fault_in_curves() const {
    const Values curves =
        model_.predict(trial_->table(), {{"times", "0.3, 1, 3"}, {"intervals", "false"}})
            .numbers("estimate");
    for (std::size_t k = 0; k < curves.size(); ++k) {
      if (!(curves[k] >= 0 && curves[k] <= (k % 3 == 0 ? 1 : curves[k - 1] + 1e-12)))
        return concat("a curve has the value ", curves[k]);
    }
    return "";
  }

  std::string fault_in_derivatives() const {
    const bool is_cox = settings_.at("latency_model") == "cox" &&
                        settings_.at("structure") != "nonmixture" && !settings_.contains("ties") &&
                        !settings_.contains("tail");
    if (!is_plain() || (!is_smooth() && !is_cox)) return "";
    const Local local =
        is_cox ? CoxLikelihood(model_, *trial_).local() : parametric_local(model_, *trial_);
    // So far out, the curvature is rounding noise.
    const bool ran_away =
        std::ranges::any_of(estimates(model_), [](double value) { return std::abs(value) > 50; });
    if (warns(model_, "not_identified"))
      return !ran_away && newton_gain(local.information, local.score, kFlatCurvature)
                 ? "said to be flat, but curved"
                 : "";
    if (is_boundary())
      return newton_gain(local.information, local.score, 0).value_or(1) < 1e-7
                 ? "said to be on a bound, but level"
                 : "";
    if (!is_cox && !(std::abs(local.value - statistic(model_, "loglik")) < 1e-4))
      return concat("predictions give a log-likelihood of ", local.value);
    const std::optional<double> gain = newton_gain(local.information, local.score, 0);
    return !gain ? "not a peak" : *gain > 1e-5 ? concat("a step would gain ", *gain) : "";
  }

  /// A peak may lie below a boundary only if the fit said so, and then it must.
  Finding compare_restarts(uint64_t seed) const {
    testing::Draws draws(~seed);
    const bool foresaw = warns(model_, "higher_at_infinity");

    bool confirmed = false;
    for (int k = 0;
         is_plain() && (k < kRestarts || (foresaw && !confirmed && k < kRestartsToConfirm)); ++k) {
      const Model other = restart(draws, k < kRestarts ? 1 : 1 + k % 8);
      const double gain = height(other) - height(model_);
      const bool diverged = is_boundary(other) || statistic(other, "converged") == 0;
      confirmed |= diverged && gain > 0;
      if (k < kRestarts && gain > kSameHeight && !(diverged && (foresaw || is_boundary())))
        return {Verdict::lower_peak, concat(is_boundary() ? "a boundary" : "a peak", " lower by ",
                                            gain, " than ", diverged ? "a boundary" : "a peak")};
    }
    if (foresaw)
      return {confirmed ? Verdict::boundary : Verdict::wrong, "said to be higher at infinity"};
    return {is_boundary() ? Verdict::boundary : Verdict::optimum};
  }

  /// From random slopes and cure fractions.
  Model restart(testing::Draws& draws, double spread) const {
    const plateau::Table table = model_.table("coefficients");
    std::string start;
    for (std::size_t j = 0; j < table.numbers("estimate").size(); ++j) {
      if (table.text("part", j) == "incidence" ||
          (table.text("part", j) == "latency" && table.text("term", j) != "(Intercept)"))
        start += concat(table.text("part", j), ":", table.text("term", j), " = ",
                        spread * draws.normal(), ", ");
    }
    plateau::Options options = options_of(settings_);
    options.set("start", start);
    return Model::fit(trial_->table(), options);
  }

  const RandomTrial* trial_;
  Settings settings_;
  Model model_;
};

}  // namespace

Finding judge(const RandomTrial& trial, const Settings& model, uint64_t seed) {
  Settings settings = model;
  settings.emplace("latency", trial.formula);
  if (model.at("structure") != "none") settings.emplace("incidence", trial.formula);
  if (model.at("structure") == "nonmixture" && model.at("latency_model") == "cox")
    settings["latency"] = "1";
  try {
    return Inquest(trial, settings).conclude(seed);
  } catch (const plateau::Error& error) {
    return {is_true_refusal(error.what(), trial) ? Verdict::refused : Verdict::wrong, error.what()};
  }
}

}  // namespace validation
