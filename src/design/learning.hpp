// Learns each input's levels or range, and each spline's knots, from the rows of a sample.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "design/sample.hpp"

namespace plateau {

/// How the formulas use one input.
struct InputUse {
  const Column* column = nullptr;
  bool in_arithmetic = false;
  bool in_factor_call = false;
  bool bare = false;

  bool is_text_factor() const { return column->is_text() && !in_arithmetic; }
};

std::vector<InputUse> find_uses(const Table& table, std::span<const DesignSpec> specs,
                                std::span<const Formula> formulas, std::span<const Input> inputs);

/// Also binds `sample.inputs`.
void learn_inputs(std::span<const InputUse> uses, std::string_view references, Sample& sample,
                  Job& job);

void learn_knots(std::span<const Formula> formulas, Sample& sample);

/// Reports that `term` has no usable value in a table row.
[[noreturn]] void fail_on_value(const Sample& sample, std::string_view term,
                                std::span<const std::size_t> inputs, std::size_t row, double value);

}  // namespace plateau
