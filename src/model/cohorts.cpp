#include "model/cohorts.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "design/outcomes.hpp"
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

  Mean mean(const Cohort& cohort, std::size_t index) const {
    double sum = 0;
    double total = 0;
    visit(cohort, index, [&](const Curves& curves, const Question& question, double weight) {
      const double share = weight * share_of(cohort)(curves, question, {});
      if (share > 0) sum += share * inquiry_->quantity->value(curves, question, {});
      total += share;
    });
    return {sum / total, total};
  }

  /// The covariates are taken as given: only the model's uncertainty counts.
  void add_slopes(const Cohort& cohort, std::size_t index, const Mean& mean, Slope slope) const {
    visit(cohort, index, [&](const Curves& curves, const Question& question, double weight) {
      const Slope each = slope * (weight / mean.total_share);
      const double share = share_of(cohort)(curves, question, {});
      if (!(share > 0)) return;
      const double value = inquiry_->quantity->value(curves, question, each * share);
      if (std::isfinite(value)) share_of(cohort)(curves, question, each * (value - mean.value));
      curves.flush(*slope.gradient);
    });
  }

 private:
  double weight(std::size_t row) const { return weights_ ? weights_->values()[row] : 1; }

  QuantityFormula* share_of(const Cohort& cohort) const {
    return cohort.rows.size() == 1 ? formulas::everyone : inquiry_->quantity->share;
  }

  template <class Visit>
  void visit(const Cohort& cohort, std::size_t index, Visit visit_patient) const {
    std::vector<double> patient = patients_.blank();
    for (const uint32_t row : cohort.rows) {
      patients_.read(row, patient);
      visit_patient(Curves(*inquiry_->model, inquiry_->scenario, patient.data()),
                    inquiry_->question_for(index, patient.data()), weight(row));
    }
  }

  const Inquiry* inquiry_;
  Patients patients_;
  std::optional<ColumnNumbers> weights_;
};

/// `reference` is null unless there is a contrast.
Result summarise(const Inquiry& inquiry, const CohortAverages& averages, const Cohort& cohort,
                 const Cohort* reference, Contrast contrast, std::size_t index, bool intervals) {
  Result result{cohort.name, static_cast<double>(cohort.rows.size()),
                static_cast<double>(cohort.dropped), inquiry.arguments[index]};
  const CohortAverages::Mean own = averages.mean(cohort, index);
  const CohortAverages::Mean base = reference != nullptr ? averages.mean(*reference, index) : own;
  Scale scale = inquiry.quantity->scale;
  std::array<double, 2> derivatives{1, 0};  // in the two means
  result.estimate = own.value;
  if (contrast == Contrast::difference) {
    result.estimate -= base.value;
    derivatives = {1, -1};
    scale = Scale::identity;
  } else if (contrast == Contrast::ratio) {
    result.estimate /= base.value;
    derivatives = {1 / base.value, -result.estimate / base.value};
    scale = result.estimate > 0 ? Scale::log : Scale::identity;
  }
  result.status =
      std::max(cohort.status, reach_status(inquiry, inquiry.questions[index], own.value));
  if (reference != nullptr) {
    result.group += concat(contrast == Contrast::ratio ? " / " : " - ", reference->name);
    result.status = std::max({result.status, reference->status,
                              reach_status(inquiry, inquiry.questions[index], base.value)});
  }
  if (std::isnan(result.estimate)) result.status = RowStatus::invalid_value;
  if (cohort.rows.empty() || (reference != nullptr && reference->rows.empty()))
    result.status = RowStatus::missing_value;
  if (!std::isfinite(own.value + base.value + result.estimate) ||
      !(intervals || inquiry.model->uncertainty.has_flat_directions()))
    return result;

  const Interval interval =
      wald_interval(*inquiry.model, scale, result.estimate, inquiry.z, [&](Slope slope) {
        averages.add_slopes(cohort, index, own, slope * derivatives[0]);
        if (reference != nullptr)
          averages.add_slopes(*reference, index, base, slope * derivatives[1]);
      });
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
         "Option contrast does not apply to the quantiles of a Cox model, which move in steps.");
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
    results[k] = summarise(inquiry, averages, cohorts[first + k / width],
                           first == 0 ? nullptr : cohorts.data(), contrast, k % width, intervals);
  });
  job.report("Predicting", 1);
  return results_table(results, quantity.argument == Argument::probability);
}

}  // namespace plateau
