#include "design/design_matrix.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <utility>

#include "design/learning.hpp"
#include "numerics/curvature.hpp"
#include "support/limits.hpp"

namespace plateau {
namespace {

/// A column that one or more designs use. Sharing it halves the memory of the usual model.
struct SharedColumn {
  const DesignColumn* definition;
  bool centred;
  double* values = nullptr;
  double centre = 0;
};

class ColumnPool {
 public:
  explicit ColumnPool(const Encoding& encoding) {
    for (const Design& design : encoding.designs) {
      check_distinct_names(design);
      for (const auto* list : {&design.columns, &design.offsets}) {
        for (const DesignColumn& column : *list) {
          const auto same = [&](const SharedColumn& other) {
            return other.centred == is_centred(design, column) && other.definition->same_as(column);
          };
          const auto found = std::ranges::find_if(columns_, same);
          positions_[&column] = static_cast<std::size_t>(found - columns_.begin());
          if (found == columns_.end()) columns_.push_back({&column, is_centred(design, column)});
        }
      }
    }
  }

  std::vector<SharedColumn>& columns() { return columns_; }
  std::size_t position(const DesignColumn& column) const { return positions_.at(&column); }

 private:
  static bool is_centred(const Design& design, const DesignColumn& column) {
    return design.has_constant && !column.is_intercept();
  }

  static void check_distinct_names(const Design& design) {
    std::set<std::string_view> names;
    for (const DesignColumn& column : design.columns) {
      if (!names.insert(column.name).second) {
        fail(Fault::data, "Formula ", design.spec.name, " gives two coefficients the name ",
             in_quotes(column.name), ". Rename a column or a level.");
      }
    }
  }

  std::vector<SharedColumn> columns_;
  std::map<const DesignColumn*, std::size_t> positions_;
};

/// An odd number of cache lines, so that columns do not compete for the same cache sets.
std::size_t column_stride(std::size_t rows) { return (rows + 7) / 16 * 16 + 8; }

void compute_values(const DesignColumn& column, const Sample& sample,
                    std::span<const uint32_t> order, double* out) {
  if (column.plain_input != DesignColumn::kNotPlain) {
    const double* source = sample.inputs.values(column.plain_input);
    for (const uint32_t row : order) *out++ = source[row];
    return;
  }
  std::size_t first_bad_row = SIZE_MAX;
  for (const uint32_t row : order) {
    *out = column.value(sample.inputs.row(row));
    if (!(std::abs(*out++) <= kMaxMagnitude))
      first_bad_row = std::min<std::size_t>(first_bad_row, row);
  }
  if (first_bad_row == SIZE_MAX) return;
  std::vector<std::size_t> inputs;
  for (const Atom& atom : column.atoms) atom.expression.list_inputs(inputs);
  fail_on_value(sample, column.name, inputs, first_bad_row,
                column.value(sample.inputs.row(first_bad_row)));
}

void centre_values(SharedColumn& column, std::span<const double> weights, double total_weight,
                   const BlockKernels& kernels) {
  double sum = 0;
  for_each_block({0, weights.size()}, [&](Range rows) {
    kernels.add_dots({{&column.values, 1}, rows}, &weights[rows.begin], &sum);
  });
  const double mean = sum / total_weight;
  column.centre = mean;
  for (double& value : std::span(column.values, weights.size())) value -= mean;
}

std::string dependence_message(const Design& design, std::size_t index, const Dependence& found) {
  std::vector<std::string> others;
  for (const std::size_t other : found.by) {
    if (!design.columns[other].is_intercept()) others.push_back(design.columns[other].name);
  }
  return concat("Term ", design.columns[index].name, " was dropped from ", design.spec.name,
                ": it is ", others.empty() ? "constant" : "determined by " + join(others), ".");
}

/// The positions of the columns to keep. `gram` covers the design's columns, in order.
std::vector<std::size_t> independent_columns(const Design& design, Matrix gram, double total_weight,
                                             Warnings& warnings) {
  for (std::size_t j = 0; j < gram.rows(); ++j) {
    // Centring a constant leaves rounding dust, which must not pass for variation.
    const double dust = 1e-11 * design.columns[j].centre;
    if (gram(j, j) > dust * dust * total_weight) continue;
    for (std::size_t i = 0; i < gram.rows(); ++i) gram(i, j) = gram(j, i) = 0;
  }
  const std::vector<Dependence> dependence = find_dependence(gram);
  std::vector<std::size_t> kept;
  for (std::size_t j = 0; j < dependence.size(); ++j) {
    if (dependence[j].determined) {
      warnings.push_back({dependence[j].by.empty() ? "constant_term" : "collinear_term",
                          dependence_message(design, j, dependence[j])});
    } else {
      kept.push_back(j);
    }
  }
  return kept;
}

void copy_block(const Matrix& source, std::span<const std::size_t> positions, Matrix& target,
                std::size_t corner) {
  for (std::size_t j = 0; j < positions.size(); ++j) {
    for (std::size_t i = 0; i < positions.size(); ++i) {
      target(corner + i, corner + j) = source(positions[i], positions[j]);
    }
  }
}

}  // namespace

Buffer<double> gather(std::span<const double> values, std::span<const uint32_t> order, Job& job) {
  Buffer<double> result(order.size());
  job.for_ranges(order.size(), 1U << 16U, [&](Range rows) {
    for (std::size_t i = rows.begin; i < rows.end; ++i) result[i] = values[order[i]];
  });
  return result;
}

DesignMatrix::DesignMatrix(Sample& sample, std::span<const uint32_t> order, Job& job)
    : kernels_(&block_kernels(choose_isa(job.simd()))),
      weights_(sample.outcomes.weight ? gather(sample.outcomes.weight->values(), order, job)
                                      : Buffer<double>(order.size(), 1.0)) {
  Encoding& encoding = sample.encoding;
  if (encoding.coefficient_count() > kMaxCoefficients) {
    fail(Fault::limit, "The model has ", encoding.coefficient_count(),
         " coefficients, more than the limit of ", kMaxCoefficients, ". Use fewer terms.");
  }
  ColumnPool pool(encoding);
  std::vector<SharedColumn>& shared = pool.columns();
  const std::size_t stride = column_stride(order.size());
  values_.resize(stride * shared.size());
  std::vector<const double*> all_values(shared.size());
  job.for_each_of(shared.size(), order.size() * shared.size(), [&](std::size_t j) {
    all_values[j] = shared[j].values = &values_[j * stride];
    compute_values(*shared[j].definition, sample, order, shared[j].values);
    if (shared[j].centred) centre_values(shared[j], weights_, sample.total_weight, *kernels_);
  });
  const Matrix shared_gram = gram_of(all_values, job);

  std::vector<std::vector<std::size_t>> kept_positions;
  for (Design& design : encoding.designs) {
    PredictorColumns predictor{{}, {}, encoding.first_coefficient(predictors_.size())};
    for (DesignColumn& offset : design.offsets) {
      offset.centre = shared[pool.position(offset)].centre;
      predictor.offsets.push_back(all_values[pool.position(offset)]);
    }
    std::vector<std::size_t> positions;
    for (DesignColumn& column : design.columns) {
      positions.push_back(pool.position(column));
      column.centre = shared[positions.back()].centre;
    }
    Matrix gram(positions.size(), positions.size());
    copy_block(shared_gram, positions, gram, 0);

    std::vector<DesignColumn> kept_columns;
    kept_positions.emplace_back();
    for (const std::size_t j :
         independent_columns(design, std::move(gram), sample.total_weight, sample.warnings)) {
      kept_columns.push_back(design.columns[j]);
      kept_positions.back().push_back(positions[j]);
      predictor.columns.push_back(all_values[positions[j]]);
    }
    design.columns = std::move(kept_columns);
    predictors_.push_back(std::move(predictor));
  }

  gram_ = Matrix(encoding.coefficient_count(), encoding.coefficient_count());
  for (std::size_t i = 0; i < predictors_.size(); ++i) {
    copy_block(shared_gram, kept_positions[i], gram_, predictors_[i].first_coefficient);
  }
}

DesignMatrix::DesignMatrix(const DesignMatrix& whole, std::span<const uint32_t> rows,
                           Buffer<double> weights, Job& job)
    : kernels_(whole.kernels_),
      weights_(std::move(weights)),
      predictors_(whole.predictors_),
      gram_(whole.gram_) {
  const std::size_t whole_stride = column_stride(whole.row_count());
  const std::size_t stride = column_stride(rows.size());
  const std::size_t columns = whole.values_.size() / whole_stride;
  values_.resize(columns * stride);
  job.for_each_of(columns, values_.size(), [&](std::size_t j) {
    for (std::size_t i = 0; i < rows.size(); ++i) {
      values_[j * stride + i] = whole.values_[j * whole_stride + rows[i]];
    }
  });
  for (PredictorColumns& predictor : predictors_) {
    for (auto* list : {&predictor.columns, &predictor.offsets}) {
      for (const double*& column : *list) {
        column = &values_[static_cast<std::size_t>(column - whole.values_.data()) / whole_stride *
                          stride];
      }
    }
  }
}

Matrix DesignMatrix::gram_of(std::span<const double* const> columns, Job& job) const {
  const std::size_t grain = chunk_rows(row_count(), columns.size());
  std::vector<Matrix> sums((row_count() + grain - 1) / grain);
  job.for_ranges(row_count(), grain, [&](Range chunk) {
    Matrix sum(columns.size(), columns.size());
    for_each_block(chunk, [&](Range rows) {
      kernels_->add_cross({columns, rows}, &weights_[rows.begin], {columns, rows}, {&sum, 0, 0});
    });
    sums[chunk.begin / grain] = std::move(sum);
  });
  for (const Matrix& sum : std::span(sums).subspan(1))
    add_scaled(sums[0].values(), 1, sum.values());
  sums[0].mirror_lower();
  return std::move(sums[0]);
}

void DesignMatrix::change(std::size_t predictor, Range rows, std::span<const double> step,
                          double* out) const {
  const PredictorColumns& part = predictors_[predictor];
  std::fill_n(out, rows.size(), 0.0);
  kernels_->add_combination(part.block(rows), step.data() + part.first_coefficient, out);
}

void DesignMatrix::evaluate(std::size_t predictor, Range rows, std::span<const double> coefficients,
                            double* out) const {
  change(predictor, rows, coefficients, out);
  for (const double* offset : predictors_[predictor].offsets) {
    add_scaled({out, rows.size()}, 1, {offset + rows.begin, rows.size()});
  }
}

}  // namespace plateau
