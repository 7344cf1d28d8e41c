#include "model/patients.hpp"

#include "design/outcomes.hpp"

namespace plateau {

Patients::Patients(const Inquiry& inquiry, const Table& table, OptionReader& options,
                   std::vector<std::size_t> spare)
    : inquiry_(&inquiry),
      read_(std::move(spare)),
      size_(table.row_count()),
      columns_(inquiry.inputs.size()) {
  read_.insert(read_.end(), inquiry.needed.begin(), inquiry.needed.end());
  for (const std::size_t i : read_) {
    const Column& column =
        table.at(inquiry.inputs[i].name, i == inquiry.event_input ? "option event" : "the model");
    if (i == inquiry.event_input) {
      columns_.bind(i, column, EventCoding::read(options).flags(column));
    } else {
      columns_.bind(i, inquiry.inputs[i], column);
    }
  }
}

std::string Patients::explain(std::size_t row, RowStatus status) const {
  for (const std::size_t i : inquiry_->needed) {
    const Input& input = inquiry_->inputs[i];
    if (input.check(columns_.values(i)[row]) != status) continue;
    switch (status) {
      case RowStatus::missing_value:
        return concat(input.name, " is missing");
      case RowStatus::unknown_level:
        return concat(input.name, " has unknown level ", columns_.source(i).cell_text(row));
      case RowStatus::outside_range:
        return concat(input.name, " is outside the fitted range, ",
                      format_rounded(input.minimum, 6), " to ", format_rounded(input.maximum, 6));
      default:
        return concat(input.name, " cannot be ", columns_.source(i).cell_text(row));
    }
  }
  if (status != RowStatus::invalid_value) return "";
  return inquiry_->model->latency->holds_patients()
             ? "too few of the fitted patients lie within the bandwidth of this value"
             : "the model is undefined for these values";
}

}  // namespace plateau
