#include "estimators/step_baseline/elimination.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace plateau {
namespace {

/// One block of the backward recurrence for B.
struct Scan {
  std::size_t count;
  const double* decay;   ///< per row: that of the next step on a step's last row, otherwise 1
  const uint32_t* slot;  ///< per row: its step, counted from the block's first
};

/// out[slot] = carry = carry * decay + weight * column, for each row from the last. A step's first
/// row writes last. Several columns go together because each alone would wait on its own sum.
template <std::size_t Width>
void scan_columns(const Scan& scan, const double* weights, const Block& block, std::size_t first,
                  double* carry, double* out) {
  std::array<const double*, Width> columns{};
  std::array<double, Width> sums{};
  for (std::size_t j = 0; j < Width; ++j) {
    columns[j] = block.column(first + j);
    sums[j] = carry[first + j];
  }
  out += first * kBlockRows;
  for (std::size_t i = scan.count; i-- > 0;) {
    const double decay = scan.decay[i];
    const double weight = weights[i];
    double* target = out + scan.slot[i];
#pragma GCC unroll 6
    for (std::size_t j = 0; j < Width; ++j) {
      target[j * kBlockRows] = sums[j] = sums[j] * decay + weight * columns[j][i];
    }
  }
  std::ranges::copy(sums, carry + first);
}

void scan_block(const Scan& scan, const double* weights, const Block& block, double* carry,
                double* out) {
  constexpr std::array kScanOfWidth{scan_columns<1>, scan_columns<2>, scan_columns<3>,
                                    scan_columns<4>, scan_columns<5>, scan_columns<6>};
  for (std::size_t first = 0; first < block.columns.size(); first += kScanOfWidth.size()) {
    const std::size_t width = std::min(kScanOfWidth.size(), block.columns.size() - first);
    kScanOfWidth[width - 1](scan, weights, block, first, carry, out);
  }
}

}  // namespace

Elimination::Elimination(const StepData& data, const BaselineDerivatives& derivatives, Job& job)
    : data_(&data),
      derivatives_(&derivatives),
      job_(&job),
      inverse_pivot_(data.step_count()),
      decay_(data.step_count() + 1),
      residual_(data.step_count()),
      scratch_(data.step_count()),
      carries_(data.step_chunks) {
  decay_.back() = 0;
}

std::optional<double> Elimination::factorise(std::span<const double> jumps) {
  double decrement = 0;
  double risk = 0;
  double excess = 0;  // r
  double used = 0;
  for (std::size_t k = jumps.size(); k-- > 0;) {
    const double inverse_jump = 1 / jumps[k];
    risk += derivatives_->risk[k];
    excess += derivatives_->curvature[k];
    const double gain = data_->risk->events[k] * inverse_jump;
    // Far from the maximum, the risk sum of a transformation model need not be positive.
    const double coupling = std::max(risk, gain / 16) * inverse_jump;
    if (!(coupling + excess > 0)) return std::nullopt;
    const double inverse_pivot = 1 / (coupling + excess);
    const double residual = gain - risk - used;
    inverse_pivot_[k] = inverse_pivot;
    decay_[k] = coupling * inverse_pivot;
    residual_[k] = residual;
    decrement += residual * residual * inverse_pivot;
    used += excess * inverse_pivot * residual;
    excess = excess * coupling * inverse_pivot;
  }
  return decrement;
}

/// `carry` has one entry more than there are coefficients. No row adds to that one, so it follows
/// how much of whatever was carried into the chunk is left.
void Elimination::sweep(const StepChunk& chunk, std::span<double> carry,
                        const Visitor& visit) const {
  const Buffer<uint32_t>& step_of_row = data_->step_of_row;
  Buffer<double> out(carry.size() * kBlockRows);
  std::vector<const double*> columns(carry.size());
  for (std::size_t j = 0; j < columns.size(); ++j) columns[j] = &out[j * kBlockRows];
  BlockValues decay;
  std::array<uint32_t, kBlockRows> slot;

  uint32_t later_step = static_cast<uint32_t>(chunk.steps.end);
  for (std::size_t end = chunk.rows.end; end > chunk.rows.begin;) {
    const Range rows{end - std::min(kBlockRows, end - chunk.rows.begin), end};
    const uint32_t first_step = step_of_row[rows.begin];
    double left = carry.back();
    for (std::size_t i = rows.size(); i-- > 0;) {
      const uint32_t step = step_of_row[rows.begin + i];
      const std::array<double, 2> choices{1, decay_[step + 1]};  // a branch would mispredict
      decay[i] = choices[std::exchange(later_step, step) - step];
      slot[i] = step - first_step;
      out[(carry.size() - 1) * kBlockRows + slot[i]] = left *= decay[i];
    }
    carry.back() = left;
    const Scan scan{rows.size(), decay.data(), slot.data()};
    for (std::size_t p = 0; p < derivatives_->coupling.size(); ++p) {
      const PredictorColumns& part = data_->design->predictors()[p];
      scan_block(scan, &derivatives_->coupling[p][rows.begin], part.block(rows),
                 &carry[part.first_coefficient], &out[part.first_coefficient * kBlockRows]);
    }
    const std::size_t unfinished = data_->risk->first_row[first_step] < rows.begin ? 1 : 0;
    const Range finished{unfinished, std::size_t{slot[rows.size() - 1]} + 1};
    if (finished.size() > 0) visit({columns, finished}, first_step + unfinished);
    end = rows.begin;
  }
}

void Elimination::reduce(NewtonSystem& system) {
  const std::size_t size = system.gradient.size();
  const BlockKernels& kernels = data_->design->kernels();

  // Chunks run in parallel as if nothing were carried into them. The recurrence is linear, so the
  // true B is then the chunk's own plus its last entry times the true carry.
  std::vector<NewtonSystem> sums(data_->step_chunks);
  std::vector<std::vector<double>> carried_out(data_->step_chunks);
  job_->for_each_of(data_->step_chunks, data_->cells(), [&](std::size_t index) {
    NewtonSystem sum(size + 1);
    std::vector<double> carry(size + 1);
    carry.back() = 1;
    sweep(data_->chunks[index], carry, [&](const Block& couplings, std::size_t first) {
      BlockValues weights;
      for (std::size_t i = 0; i < couplings.rows.size(); ++i) {
        weights[i] = residual_[first + i] * inverse_pivot_[first + i];
      }
      kernels.add_dots(couplings, weights.data(), sum.gradient.data());
      kernels.add_cross(couplings, &inverse_pivot_[first], couplings, {&sum.information, 0, 0});
    });
    sums[index] = std::move(sum);
    carried_out[index] = std::move(carry);
  });

  std::vector<double> carry(size + 1);
  for (std::size_t index = sums.size(); index-- > 0;) {
    const Matrix& sum = sums[index].information;
    for (std::size_t j = 0; j < size; ++j) {
      const double cross = sum(size, j) + sum(size, size) * carry[j];
      for (std::size_t i = j; i < size; ++i) {
        system.information(i, j) -= sum(i, j) + sum(size, i) * carry[j] + carry[i] * cross;
      }
      system.gradient[j] -= sums[index].gradient[j] + sums[index].gradient[size] * carry[j];
    }
    carries_[index] = carry;
    for (std::size_t j = 0; j < size; ++j) {
      carry[j] = carried_out[index][j] + carried_out[index][size] * carry[j];
    }
  }
}

double Elimination::back_substitute(std::span<const double> step, std::span<const double> jumps,
                                    std::span<double> log_jump_steps) {
  const DesignMatrix& design = *data_->design;
  Buffer<double>& push = scratch_;  // B . step
  std::vector<double> reaches(data_->chunks.size());
  job_->for_each_of(data_->chunks.size(), data_->cells(), [&](std::size_t index) {
    const StepChunk& chunk = data_->chunks[index];
    const bool in_tail = chunk.steps.size() == 0;
    std::fill_n(&push[chunk.steps.begin], chunk.steps.size(), 0.0);
    double reach = 0;
    for_each_block(chunk.rows, [&](Range rows) {
      BlockValues change;
      BlockValues row_push{};
      for (std::size_t p = 0; p < (in_tail ? 1 : design.predictors().size()); ++p) {
        design.change(p, rows, step, change.data());
        reach = std::max(reach, design.kernels().largest_magnitude(change.data(), rows.size()));
        if (in_tail) return;
        const double* coupling = &derivatives_->coupling[p][rows.begin];
        for (std::size_t i = 0; i < rows.size(); ++i) row_push[i] += coupling[i] * change[i];
      }
      for (std::size_t i = 0; i < rows.size(); ++i) {
        push[data_->step_of_row[rows.begin + i]] += row_push[i];
      }
    });
    reaches[index] = reach;
  });

  double carried = 0;
  for (std::size_t k = jumps.size(); k-- > 0;)
    push[k] = carried = push[k] + decay_[k + 1] * carried;
  double baseline_step = 0;
  for (std::size_t k = 0; k < jumps.size(); ++k) {
    const double own = (residual_[k] - push[k]) * inverse_pivot_[k];
    log_jump_steps[k] = (own - (1 - decay_[k]) * baseline_step) / jumps[k];
    baseline_step = own + decay_[k] * baseline_step;
  }
  return std::ranges::max(reaches);
}

// Step by step, error(k) = decay(k) error(k-1) - B(k) . (coefficient error) / pivot(k) + noise of
// variance 1 / pivot(k). This composes those steps from each node to the next.
BaselineNoise Elimination::baseline_noise(std::span<const std::size_t> nodes) {
  const std::size_t size = data_->design->coefficient_count();
  Buffer<double>& influence = scratch_;  // of B(k) on the node that follows
  BaselineNoise noise = chain_between(nodes, decay_, inverse_pivot_, influence);
  noise.slopes = Matrix(size, nodes.size());
  for (std::size_t k = 0; k < influence.size(); ++k) influence[k] *= -inverse_pivot_[k];

  const auto node_after = [&](std::size_t step) {
    return static_cast<std::size_t>(std::ranges::upper_bound(nodes, step) - nodes.begin());
  };
  std::vector<Matrix> sums(data_->step_chunks);
  job_->for_each_of(sums.size(), data_->cells(), [&](std::size_t index) {
    const StepChunk& chunk = data_->chunks[index];
    const std::size_t first_node = node_after(chunk.steps.begin);
    sums[index] = Matrix(size + 1, node_after(chunk.steps.end - 1) - first_node + 1);
    std::vector<double> carry = carries_[index];
    sweep(chunk, carry, [&](const Block& couplings, std::size_t first) {
      const std::size_t last = first + couplings.rows.size();
      for (std::size_t node = node_after(first), k = first; k < last; k = nodes[node++]) {
        const std::size_t row = couplings.rows.begin + k - first;
        data_->design->kernels().add_dots(
            {couplings.columns, {row, row + std::min(nodes[node], last) - k}}, &influence[k],
            sums[index].column(node - first_node).data());
      }
    });
  });
  for (std::size_t index = 0; index < sums.size(); ++index) {
    const std::size_t first_node = node_after(data_->chunks[index].steps.begin);
    for (std::size_t j = 0; j < sums[index].columns(); ++j) {
      add_scaled(noise.slopes.column(first_node + j), 1, sums[index].column(j).first(size));
    }
  }
  for (std::size_t node = 1; node < nodes.size(); ++node) {
    add_scaled(noise.slopes.column(node), noise.carry[node], noise.slopes.column(node - 1));
  }
  return noise;
}

}  // namespace plateau
