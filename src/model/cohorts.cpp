#include "model/cohorts.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "design/outcomes.hpp"
#include "model/ensemble.hpp"
#include "model/patients.hpp"
#include "model/predict.hpp"
#include "model/scorer.hpp"

namespace plateau {
namespace {

enum class Contrast { none, difference, ratio };

struct Cohort {
  std::string name;
  std::vector<uint32_t> rows = {};  ///< those that can be scored
  std::size_t dropped = 0;
  RowStatus status = RowStatus::ok;
};

struct Result {
  std::string group;
  double size = 0;
  double dropped = 0;
  double argument = kMissing;
  double estimate = kMissing;
  Interval interval = {};
  RowStatus status = RowStatus::ok;
};

class CohortAverages {
 public:
  CohortAverages(const Inquiry& inquiry, const Table& data, OptionReader& options)
      : inquiry_(&inquiry), patients_(inquiry, data, options) {
    if (options.is_set(kWeight))
      weights_ = non_negative_numbers(data, options.text(kWeight), kWeight);
  }

  /// In order of first appearance. `name_of` gives a row's cohort, or "" to leave it out.
  template <class NameOf>
  std::vector<Cohort> gather(NameOf name_of) const {
    std::vector<Cohort> cohorts;
    std::map<std::string, std::size_t> positions;
    std::vector<double> patient = patients_.blank();
    for (uint32_t row = 0; row < patients_.size(); ++row) {
      const auto [entry, is_new] = positions.try_emplace(name_of(row), cohorts.size());
      if (entry->first.empty()) continue;
      if (is_new) cohorts.push_back({entry->first});
      Cohort& cohort = cohorts[entry->second];
      patients_.read(row, patient);
      const RowStatus status = inquiry_->check(patient.data());
      if (status >= RowStatus::missing_value || std::isnan(weight(row)) ||
          !Curves(*inquiry_->model, inquiry_->scenario, patient.data()).defined()) {
        ++cohort.dropped;
        continue;
      }
      cohort.rows.push_back(row);
      cohort.status = std::max(cohort.status, status);
    }
    return cohorts;
  }

  struct Mean {
    double value;
    double total_share;
  };

  /// Under the inquiry's model, or a member of its ensemble.
  Mean mean(const Model& model, const Cohort& cohort, std::size_t index) const {
    double sum = 0;
    double total = 0;
    visit(model, cohort, index, [&](const Curves& curves, const Question& question, double weight) {
      if (!curves.defined()) return;
      const double share = weight * share_of(cohort)(curves, question, {});
      if (share > 0) sum += share * inquiry_->quantity->value(curves, question, {});
      total += share;
    });
    return {sum / total, total};
  }

  /// The covariates are taken as given: only the model's uncertainty counts.
  void add_slopes(const Cohort& cohort, std::size_t index, const Mean& mean, Slope slope) const {
    visit(*inquiry_->model, cohort, index,
          [&](const Curves& curves, const Question& question, double weight) {
            const Slope each = slope * (weight / mean.total_share);
            const double share = share_of(cohort)(curves, question, {});
            if (!(share > 0)) return;
            const double value = inquiry_->quantity->value(curves, question, each * share);
            if (std::isfinite(value))
              share_of(cohort)(curves, question, each * (value - mean.value));
            curves.flush(*slope.gradient);
          });
  }

 private:
  double weight(std::size_t row) const { return weights_ ? weights_->values()[row] : 1; }

  QuantityFormula* share_of(const Cohort& cohort) const {
    return cohort.rows.size() == 1 ? formulas::everyone : inquiry_->quantity->share;
  }

  template <class Visit>
  void visit(const Model& model, const Cohort& cohort, std::size_t index,
             Visit visit_patient) const {
    std::vector<double> patient = patients_.blank();
    for (const uint32_t row : cohort.rows) {
      patients_.read(row, patient);
      const Question question = inquiry_->question_for(index, patient.data());
      visit_patient(Curves(model, inquiry_->scenario, patient.data()),
                    &model == inquiry_->model.get() ? question : question_under(model, question),
                    weight(row));
    }
  }

  const Inquiry* inquiry_;
  Patients patients_;
  std::optional<ColumnNumbers> weights_;
};

/// One figure: a cohort's mean, or its contrast with that of `reference`.
struct Comparison {
  const CohortAverages* averages;
  const Cohort* cohort;
  const Cohort* reference;  ///< null unless there is a contrast
  Contrast contrast;
  std::size_t index;

  /// The cohort's, then the reference's.
  using Means = std::array<CohortAverages::Mean, 2>;

  Means means(const Model& model) const {
    const CohortAverages::Mean own = averages->mean(model, *cohort, index);
    return {own, reference != nullptr ? averages->mean(model, *reference, index) : own};
  }

  double value(const Means& of) const {
    if (contrast == Contrast::none) return of[0].value;
    return contrast == Contrast::difference ? of[0].value - of[1].value : of[0].value / of[1].value;
  }

  Interval interval(const Inquiry& inquiry, const Means& of) const {
    const double estimate = value(of);
    if (!inquiry.model->ensemble.empty())
      return ensemble_interval(*inquiry.model, estimate, inquiry.z,
                               [&](const Model& member) { return value(means(member)); });
    Scale scale = contrast == Contrast::none ? inquiry.quantity->scale : Scale::identity;
    std::array<double, 2> derivatives{1, -1};
    if (contrast == Contrast::ratio) {
      derivatives = {1 / of[1].value, -estimate / of[1].value};
      if (estimate > 0) scale = Scale::log;
    }
    return wald_interval(*inquiry.model, scale, estimate, inquiry.z, [&](Slope slope) {
      averages->add_slopes(*cohort, index, of[0], slope * derivatives[0]);
      if (reference != nullptr)
        averages->add_slopes(*reference, index, of[1], slope * derivatives[1]);
    });
  }
};

Result summarise(const Inquiry& inquiry, const Comparison& comparison, bool intervals) {
  const Model& model = *inquiry.model;
  const auto& [averages, cohort, reference, contrast, index] = comparison;
  const Comparison::Means means = comparison.means(model);
  Result result{cohort->name, static_cast<double>(cohort->rows.size()),
                static_cast<double>(cohort->dropped), inquiry.arguments[index],
                comparison.value(means)};
  result.status =
      std::max(cohort->status, reach_status(inquiry, inquiry.questions[index], means[0].value));
  if (reference != nullptr) {
    result.group += concat(contrast == Contrast::ratio ? " / " : " - ", reference->name);
    result.status = std::max({result.status, reference->status,
                              reach_status(inquiry, inquiry.questions[index], means[1].value)});
  }
  if (std::isnan(result.estimate)) result.status = RowStatus::invalid_value;
  if (cohort->rows.empty() || (reference != nullptr && reference->rows.empty()))
    result.status = RowStatus::missing_value;
  const bool has_interval =
      !model.ensemble.empty() || model.uncertainty.coverage() == Coverage::everything;
  if (!std::isfinite(means[0].value + means[1].value + result.estimate) || !has_interval ||
      !(intervals || model.uncertainty.has_flat_directions()))
    return result;

  const Interval interval = comparison.interval(inquiry, means);
  if (std::isnan(interval.lower))
    result.status = std::max(result.status, RowStatus::not_identified);
  if (intervals) result.interval = interval;
  return result;
}

Table results_table(const std::vector<Result>& results, bool by_probability) {
  Table table;
  table.add(column_of("group", results, &Result::group));
  table.add(column_of(by_probability ? "probability" : "time", results, &Result::argument));
  table.add(column_of("estimate", results, &Result::estimate));
  table.add(
      column_of("lower", results, [](const Result& result) { return result.interval.lower; }));
  table.add(
      column_of("upper", results, [](const Result& result) { return result.interval.upper; }));
  table.add(column_of("status", results, [](const Result& result) {
    return std::string(status_name(result.status));
  }));
  table.add(column_of("n", results, &Result::size));
  table.add(column_of("dropped", results, &Result::dropped));
  return table;
}

}  // namespace

Table predict_groups(std::shared_ptr<const Model> model, const Table& data, OptionReader& options,
                     Job& job) {
  const Quantity& quantity = choose_quantity(*model, options);
  const auto contrast = options.choice<Contrast>(kContrast);
  const Column* by = options.is_set(kBy) ? &data.at(options.text(kBy), "option by") : nullptr;
  const bool averaged = options.boolean(kAverage) || by != nullptr;
  if (averaged && quantity.share == nullptr) {
    fail(Fault::option, "Quantity ", quantity.name,
         " cannot be averaged: a cohort's is not the mean of its patients'. Average survival "
         "instead.");
  }
  if (quantity.argument == Argument::probability && model->latency->is_stepped()) {
    fail(Fault::option,
         "Option contrast does not apply to the quantiles of a curve that moves in steps.");
  }
  const Inquiry inquiry(
      std::move(model), quantity, options,
      {.incidence = averaged && quantity.group == Group::uncured, .latency = false});
  const bool intervals = options.boolean(kIntervals);
  const CohortAverages averages(inquiry, data, options);
  options.refuse_unread(concat("predicting ", quantity.name));

  const std::vector<Cohort> cohorts = averages.gather([&](std::size_t row) {
    if (by != nullptr) return by->cell_text(row);
    return averaged ? std::string("all") : concat("row ", row + 1);
  });
  const std::size_t first = contrast == Contrast::none ? 0 : 1;
  if (cohorts.size() <= first) {
    fail(Fault::data, first == 0
                          ? "There are no rows to average."
                          : "Option contrast needs at least two rows, or two values of option by.");
  }
  const std::size_t width = inquiry.questions.size();
  std::vector<Result> results((cohorts.size() - first) * width);
  job.report("Predicting", 0, 0.99);
  job.for_each(results.size(), [&](std::size_t k) {
    results[k] = summarise(inquiry,
                           {&averages, &cohorts[first + k / width],
                            first == 0 ? nullptr : cohorts.data(), contrast, k % width},
                           intervals);
  });
  job.report("Predicting", 1);
  return results_table(results, quantity.argument == Argument::probability);
}

}  // namespace plateau
