// A table's rows as the patients of an inquiry.
#pragma once

#include <string>
#include <vector>

#include "model/inquiry.hpp"

namespace plateau {

/// The inquiry and the table must outlive this.
class Patients {
 public:
  /// `spare` lists inputs to read though the inquiry does not need them.
  Patients(const Inquiry& inquiry, const Table& table, OptionReader& options,
           std::vector<std::size_t> spare = {});

  std::size_t size() const { return size_; }

  /// Room for one patient's inputs.
  std::vector<double> blank() const {
    return std::vector<double>(inquiry_->inputs.size(), kMissing);
  }

  void read(std::size_t row, std::vector<double>& patient) const {
    for (const std::size_t i : read_) patient[i] = columns_.values(i)[row];
  }

  /// Names the first input that gave a row `status`.
  std::string explain(std::size_t row, RowStatus status) const;

 private:
  const Inquiry* inquiry_;
  std::vector<std::size_t> read_;
  std::size_t size_;
  InputColumns columns_;
};

}  // namespace plateau
