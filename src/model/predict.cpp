#include "model/predict.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "design/event_coding.hpp"
#include "model/scorer.hpp"
#include "support/job.hpp"

namespace plateau {
namespace {

EventCoding read_event_coding(const Scorer& scorer, OptionReader& options) {
  if (!scorer.event_input()) return {"", ""};
  if (options.is_set(kEventValues) || options.is_set(kCensorValues)) {
    return {options.text(kEventValues), options.text(kCensorValues)};
  }
  return {scorer.model().setting(kEventValues), scorer.model().setting(kCensorValues)};
}

InputColumns bind_inputs(const Scorer& scorer, const Table& data, const EventCoding& coding) {
  InputColumns columns(scorer.inputs().size());
  for (const std::size_t i : scorer.needed_inputs()) {
    const Input& input = scorer.inputs()[i];
    const Column& column = data.at(input.name, "the model");
    if (i == scorer.event_input()) {
      columns.bind(i, column, coding.flags(column));
    } else {
      columns.bind(i, input, column);
    }
  }
  return columns;
}

/// Names the first input that gave a row `status`.
std::string explain(const Scorer& scorer, const InputColumns& columns, std::size_t row,
                    RowStatus status) {
  for (const std::size_t i : scorer.needed_inputs()) {
    const Input& input = scorer.inputs()[i];
    const double value = columns.values(i)[row];
    if (input.check(value) != status) continue;
    switch (status) {
      case RowStatus::missing_value:
        return concat(input.name, " is missing");
      case RowStatus::unknown_level:
        return concat(input.name, " has unknown level ", columns.source(i).cell_text(row));
      case RowStatus::outside_range:
        return concat(input.name, " is outside the fitted range, ",
                      format_rounded(input.minimum, 6), " to ", format_rounded(input.maximum, 6));
      default:
        return concat(input.name, " cannot be ", value);
    }
  }
  return status == RowStatus::invalid_value ? "a term is undefined for these values" : "";
}

/// The columns of the result, filled by several threads.
class Predictions {
 public:
  Predictions(const Scorer& scorer, std::size_t rows, bool intervals)
      : scorer_(&scorer), width_(scorer.arguments().size()), intervals_(intervals) {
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

  void score_rows(const InputColumns& columns, Range rows) {
    std::vector<double> patient(scorer_->inputs().size(), kMissing);
    const bool time_is_own =
        scorer_->survived_input() && scorer_->quantity().argument == Argument::none;
    for (std::size_t row = rows.begin; row < rows.end; ++row) {
      for (const std::size_t i : scorer_->needed_inputs()) patient[i] = columns.values(i)[row];
      const std::size_t first = row * width_;
      scorer_->score(patient.data(),
                     {&estimate_.numbers[first], intervals_ ? &lower_.numbers[first] : nullptr,
                      &upper_.numbers[first], &status_.codes[first]});
      for (std::size_t k = 0; k < width_; ++k) {
        row_.numbers[first + k] = static_cast<double>(row + 1);
        argument_.numbers[first + k] = scorer_->arguments()[k];
      }
      if (time_is_own) argument_.numbers[first] = patient[scorer_->survived_input().value_or(0)];
    }
    if (!intervals_) {
      std::fill_n(&lower_.numbers[rows.begin * width_], rows.size() * width_, kMissing);
      std::fill_n(&upper_.numbers[rows.begin * width_], rows.size() * width_, kMissing);
    }
  }

  Table finish(const InputColumns& columns) {
    Column detail = details(columns);
    Table table;
    table.add(std::move(row_));
    if (scorer_->quantity().argument == Argument::probability) {
      table.add({.name = "time", .numbers = Buffer<double>(argument_.size(), kMissing)});
      argument_.name = "probability";
    }
    for (Column* column : {&argument_, &estimate_, &lower_, &upper_, &status_, &detail}) {
      table.add(std::move(*column));
    }
    return table;
  }

 private:
  Column details(const InputColumns& columns) const {
    Column detail{.name = "detail", .kind = ColumnKind::text};
    detail.codes.assign(status_.size(), kMissingCode);
    std::map<std::string, int32_t> codes{{"", kMissingCode}};
    for (std::size_t i = 0; i < status_.size(); ++i) {
      const auto status = static_cast<RowStatus>(status_.codes[i]);
      if (status != RowStatus::outside_range && status < RowStatus::missing_value) continue;
      const auto [entry, is_new] = codes.try_emplace(explain(*scorer_, columns, i / width_, status),
                                                     static_cast<int32_t>(detail.labels.size()));
      if (is_new) detail.labels.push_back(entry->first);
      detail.codes[i] = entry->second;
    }
    return detail;
  }

  const Scorer* scorer_;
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
  Job job(reader);
  const Scorer scorer(std::move(model), reader);
  const bool intervals = reader.boolean(kIntervals);
  const EventCoding coding = read_event_coding(scorer, reader);
  reader.refuse_unread(concat("predicting ", scorer.quantity().name));

  job.report("Predicting", 0, 0.99);
  const InputColumns columns = bind_inputs(scorer, data, coding);
  Predictions predictions(scorer, data.row_count(), intervals);
  const bool costly = intervals || scorer.quantity().argument > Argument::time;
  const std::size_t outputs_per_task = costly ? 512 : 16'384;
  job.for_ranges(data.row_count(), outputs_per_task / scorer.arguments().size() + 1,
                 [&](Range rows) { predictions.score_rows(columns, rows); });
  Table table = predictions.finish(columns);
  job.report("Predicting", 1);
  return table;
}

}  // namespace plateau
