#include "model/predict.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "model/cohorts.hpp"
#include "model/patients.hpp"
#include "model/scorer.hpp"
#include "support/job.hpp"

namespace plateau {
namespace {

/// The columns of the result, filled by several threads.
class Predictions {
 public:
  Predictions(const Inquiry& inquiry, std::size_t rows, bool intervals)
      : inquiry_(&inquiry), width_(inquiry.arguments.size()), intervals_(intervals) {
    if (rows * width_ > kMaxRows) {
      fail(Fault::limit, "That would be more than the limit of ", kMaxRows,
           " predictions. Ask for fewer rows or times at once.");
    }
    for (Column* column : {&row_, &argument_, &estimate_, &lower_, &upper_}) {
      column->numbers.resize(rows * width_);
    }
    status_.codes.resize(rows * width_);
    for (int code = 0; code <= static_cast<int>(RowStatus::invalid_value); ++code) {
      status_.labels.emplace_back(status_name(static_cast<RowStatus>(code)));
    }
  }

  void score_rows(const Patients& patients, Range rows) {
    std::vector<double> patient = patients.blank();
    const bool time_is_own =
        inquiry_->survived_input && inquiry_->quantity->argument == Argument::none;
    for (std::size_t row = rows.begin; row < rows.end; ++row) {
      patients.read(row, patient);
      const std::size_t first = row * width_;
      score(*inquiry_, patient.data(),
            {&estimate_.numbers[first], intervals_ ? &lower_.numbers[first] : nullptr,
             &upper_.numbers[first], &status_.codes[first]});
      for (std::size_t k = 0; k < width_; ++k) {
        row_.numbers[first + k] = static_cast<double>(row + 1);
        argument_.numbers[first + k] = inquiry_->arguments[k];
      }
      if (time_is_own) argument_.numbers[first] = patient[inquiry_->survived_input.value_or(0)];
    }
    if (!intervals_) {
      std::fill_n(&lower_.numbers[rows.begin * width_], rows.size() * width_, kMissing);
      std::fill_n(&upper_.numbers[rows.begin * width_], rows.size() * width_, kMissing);
    }
  }

  Table finish(const Patients& patients) {
    Column detail = details(patients);
    Table table;
    table.add(std::move(row_));
    if (inquiry_->quantity->argument == Argument::probability) {
      table.add({.name = "time", .numbers = Buffer<double>(argument_.size(), kMissing)});
      argument_.name = "probability";
    }
    for (Column* column : {&argument_, &estimate_, &lower_, &upper_, &status_, &detail}) {
      table.add(std::move(*column));
    }
    return table;
  }

 private:
  Column details(const Patients& patients) const {
    Column detail{.name = "detail", .kind = ColumnKind::text};
    detail.codes.assign(status_.size(), kMissingCode);
    std::map<std::string, int32_t> codes{{"", kMissingCode}};
    for (std::size_t i = 0; i < status_.size(); ++i) {
      const auto status = static_cast<RowStatus>(status_.codes[i]);
      if (status != RowStatus::outside_range && status < RowStatus::missing_value) continue;
      const auto [entry, is_new] = codes.try_emplace(patients.explain(i / width_, status),
                                                     static_cast<int32_t>(detail.labels.size()));
      if (is_new) detail.labels.push_back(entry->first);
      detail.codes[i] = entry->second;
    }
    return detail;
  }

  const Inquiry* inquiry_;
  std::size_t width_;
  bool intervals_;
  Column row_{.name = "row"};
  Column argument_{.name = "time"};
  Column estimate_{.name = "estimate"};
  Column lower_{.name = "lower"};
  Column upper_{.name = "upper"};
  Column status_{.name = "status", .kind = ColumnKind::text};
};

}  // namespace

Table predict(std::shared_ptr<const Model> model, const Table& data, const Options& options) {
  OptionReader reader(options);
  reader.inherit(model->report.settings);
  Job job(reader);
  if (asks_for_groups(reader)) return predict_groups(std::move(model), data, reader, job);
  const Quantity& quantity = choose_quantity(*model, reader);
  const Inquiry inquiry(std::move(model), quantity, reader);
  const bool intervals = reader.boolean(kIntervals);
  const Patients patients(inquiry, data, reader);
  reader.refuse_unread(concat("predicting ", quantity.name));

  job.report("Predicting", 0, 0.99);
  Predictions predictions(inquiry, data.row_count(), intervals);
  const bool costly =
      intervals || quantity.argument > Argument::time || quantity.needs > kNeedsSmooth;
  const std::size_t outputs_per_task = costly ? 512 : 16'384;
  job.for_ranges(data.row_count(), outputs_per_task / inquiry.arguments.size() + 1,
                 [&](Range rows) { predictions.score_rows(patients, rows); });
  Table table = predictions.finish(patients);
  job.report("Predicting", 1);
  return table;
}

}  // namespace plateau
