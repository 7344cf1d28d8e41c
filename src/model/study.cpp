#include "model/study.hpp"

#include "model/patients.hpp"

namespace plateau {
namespace {

/// Reads every part of the model, and asks no question of its own.
constexpr Quantity kWholeModel{.name = "evaluation", .needs = kNeedsCure, .value = nullptr};

}  // namespace

Study::Study(std::shared_ptr<const Model> model, const Table& data, const Cases& cases,
             OptionReader& options, Job& job)
    : inquiry_(std::make_shared<const Inquiry>(std::move(model), kWholeModel, options)) {
  // A refit may select columns that the model left out, so those are read too if they are there.
  std::vector<std::size_t> spare;
  for (std::size_t i = 0; i < inquiry_->model->encoding.inputs.size(); ++i) {
    if (std::ranges::count(inquiry_->needed, i) == 0 &&
        data.find(inquiry_->inputs[i].name) != nullptr)
      spare.push_back(i);
  }
  const Patients table(*inquiry_, data, options, std::move(spare));
  const std::size_t width = inquiry_->inputs.size();
  patients_.resize(cases.size() * width);
  Buffer<double> weights = cases.weight;
  // In table order, which reads each column straight through.
  const Buffer<uint32_t> positions = cases.positions_by_row(data.row_count());
  job.for_ranges(positions.size(), kCasesPerTask, [&](Range rows) {
    std::vector<double> inputs = table.blank();
    for (std::size_t row = rows.begin; row < rows.end; ++row) {
      const std::size_t i = positions[row];
      if (i == Cases::kNotACase) continue;
      table.read(row, inputs);
      std::ranges::copy(inputs, patients_.data() + i * width);
      if (inquiry_->check(inputs.data()) >= RowStatus::missing_value ||
          !Curves(*inquiry_->model, inquiry_->scenario, inputs.data()).defined())
        weights[i] = 0;
    }
  });
  cases_ = cases;
  const auto unscored = static_cast<std::size_t>(std::ranges::count(weights, 0.0));
  if (unscored == 0) return;

  const uint32_t row =
      cases.rows[static_cast<std::size_t>(std::ranges::find(weights, 0.0) - weights.begin())];
  std::vector<double> inputs = table.blank();
  table.read(row, inputs);
  const RowStatus status = inquiry_->check(inputs.data());
  const std::string example = concat(
      "In row ", row + 1, ", ",
      table.explain(row, status >= RowStatus::missing_value ? status : RowStatus::invalid_value),
      ".");
  if (unscored == cases.size())
    fail(Fault::data, "The model can score none of the rows. ", example,
         " Give data coded as in the fit.");
  *this = reweighted(weights);
  omissions_ = concat("Rows that the model cannot score: ", unscored, ". ", example);
  cases_.dropped += unscored;
}

Study Study::reweighted(std::span<const double> weights) const {
  Study study;
  study.inquiry_ = inquiry_;
  Buffer<uint32_t> kept;
  for (uint32_t i = 0; i < weights.size(); ++i) {
    if (weights[i] == 0) continue;
    kept.push_back(i);
    study.patients_.insert(study.patients_.end(), patient(i), patient(i + 1));
  }
  study.cases_ = cases_.select(kept);
  std::ranges::transform(kept, study.cases_.weight.begin(), [&](uint32_t i) { return weights[i]; });
  return study;
}

std::string_view Study::why_rows_are_not_patients() const {
  return model().has_start_stop_rows() ? "Each row is only a part of a subject's follow-up." : "";
}

std::string_view Study::why_survival_is_not_observed() const {
  if (cases_.has_intervals) return "Event times are known only as intervals.";
  if (!why_rows_are_not_patients().empty()) return why_rows_are_not_patients();
  if (is_relative() && !inquiry_->scenario.background) {
    return "The model gives net survival, but the data hold deaths from all causes. Give option "
           "life_table.";
  }
  return "";
}

const Study& Study::as_observed() const {
  const std::string_view reason = why_survival_is_not_observed();
  if (!reason.empty()) fail(Fault::option, "The model cannot be set beside the outcomes. ", reason);
  return *this;
}

}  // namespace plateau
