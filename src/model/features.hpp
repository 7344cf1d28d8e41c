// What a learner sees of a patient: a design's columns, each on the common scale.
#pragma once

#include <array>

#include "design/design.hpp"
#include "learners/scaling.hpp"
#include "support/document.hpp"

namespace plateau {

class Features {
 public:
  using Room = std::array<double, kMaxFeatures>;

  Features(std::vector<DesignColumn> columns, std::vector<Scaling> scalings)
      : columns_(std::move(columns)), scalings_(std::move(scalings)) {}
  static Features load(const Document& saved, const Design& design);

  std::size_t size() const { return columns_.size(); }
  const DesignColumn& column(std::size_t j) const { return columns_[j]; }
  const Scaling& scaling(std::size_t j) const { return scalings_[j]; }

  /// The patient's values, held in `room`. Empty if one is undefined, as log(0) is.
  std::span<const double> of(const double* inputs, Room& room) const;

  Document save() const;

 private:
  std::vector<DesignColumn> columns_;
  std::vector<Scaling> scalings_;
};

}  // namespace plateau
