#include "design/design_matrix.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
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
  bool pooled;
};

class ColumnPool {
 public:
  ColumnPool(const Encoding& encoding, bool pools_incidence) {
    std::multimap<std::string_view, std::size_t> by_name;
    for (const Design& design : encoding.designs) {
      check_distinct_names(design);
      const bool pooled = pools_incidence && &design == encoding.designs.data();
      for (const auto* list : {&design.columns, &design.offsets}) {
        for (const DesignColumn& column : *list) {
          const SharedColumn wanted{&column, is_centred(design, column), pooled};
          const auto [first, last] = by_name.equal_range(column.name);
          auto found = std::find_if(first, last, [&](const auto& entry) {
            const SharedColumn& other = columns_[entry.second];
            return other.centred == wanted.centred && other.pooled == pooled &&
                   other.definition->same_as(column);
          });
          if (found == last) {
            found = by_name.emplace(column.name, columns_.size());
            columns_.push_back(wanted);
          }
          positions_[&column] = found->second;
        }
      }
    }
  }

  const std::vector<SharedColumn>& columns() const { return columns_; }
  std::size_t position(const DesignColumn& column) const { return positions_.at(&column); }

 private:
  static bool is_centred(const Design& design, const DesignColumn& column) {
    return design.has_constant && !design.spec.keeps_origin && !column.is_intercept();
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

double weighted_mean(const double* values, std::span<const double> weights, double total_weight,
                     const BlockKernels& kernels) {
  double sum = 0;
  for_each_block({0, weights.size()}, [&](Range rows) {
    kernels.add_dots({{&values, 1}, rows}, &weights[rows.begin], &sum);
  });
  return sum / total_weight;
}

std::string dependence_message(const Design& design, std::size_t index, const Dependence& found) {
  std::vector<std::string> others;
  for (const std::size_t other : found.by) {
    if (!design.columns[other].is_intercept()) others.push_back(design.columns[other].name);
  }
  return concat("Term ", design.columns[index].name, " was dropped from ", design.spec.name,
                ": it is ", others.empty() ? "constant" : "determined by " + join(others), ".");
}

/// Centring a constant leaves rounding dust, which must not pass for variation.
bool is_dust(double size, const DesignColumn& column) {
  return size <= 1e-11 * std::abs(column.centre);
}

void drop_determined(std::span<const Dependence> dependence, Design& design,
                     PredictorColumns& predictor, Warnings& warnings) {
  std::vector<DesignColumn> columns;
  std::vector<const double*> values;
  for (std::size_t j = 0; j < dependence.size(); ++j) {
    if (dependence[j].determined) {
      warnings.push_back({dependence[j].by.empty() ? "constant_term" : "collinear_term",
                          dependence_message(design, j, dependence[j])});
    } else {
      columns.push_back(design.columns[j]);
      values.push_back(predictor.columns[j]);
    }
  }
  design.columns = std::move(columns);
  predictor.columns = std::move(values);
}

Buffer<double> weights_in_order(const Outcomes& outcomes, std::span<const uint32_t> order,
                                Job& job) {
  return outcomes.weight ? gather(outcomes.weight->values(), order, job)
                         : Buffer<double>(order.size(), 1.0);
}

}  // namespace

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
  column.list_inputs(inputs);
  fail_on_value(sample, column.name, inputs, first_bad_row,
                column.value(sample.inputs.row(first_bad_row)));
}

Buffer<double> gather(std::span<const double> values, std::span<const uint32_t> order, Job& job) {
  Buffer<double> result(order.size());
  job.for_ranges(order.size(), 1U << 16U, [&](Range rows) {
    for (std::size_t i = rows.begin; i < rows.end; ++i) result[i] = values[order[i]];
  });
  return result;
}

DesignMatrix::DesignMatrix(const Sample& sample, std::span<const uint32_t> order, AsEncoded /*tag*/,
                           Job& job)
    : kernels_(&block_kernels(choose_isa(job.simd()))),
      own_weights_(weights_in_order(sample.outcomes, order, job)) {
  fill(sample, order, false, {}, job);
}

DesignMatrix::DesignMatrix(Sample& sample, std::span<const uint32_t> order, Job& job,
                           const Pooling& pool_incidence)
    : kernels_(&block_kernels(choose_isa(job.simd()))),
      own_weights_(weights_in_order(sample.outcomes, order, job)) {
  const std::vector<double> centres =
      fill(sample, order, sample.screening != Screening::none, pool_incidence, job);
  if (sample.screening == Screening::none) return;
  if (sample.screening == Screening::dependent) sum_gram(job);
  for (std::size_t p = 0; p < predictors_.size(); ++p) {
    Design& design = sample.encoding.designs[p];
    PredictorColumns& predictor = predictors_[p];
    for (std::size_t j = 0; j < design.offsets.size(); ++j)
      design.offsets[j].centre = centres[shared_position(predictor.offsets[j])];
    for (std::size_t j = 0; j < design.columns.size(); ++j)
      design.columns[j].centre = centres[shared_position(predictor.columns[j])];
    drop_determined(dependence_in(design, predictor, sample), design, predictor, sample.warnings);
    predictor.first_coefficient = sample.encoding.first_coefficient(p);
  }
}

std::vector<double> DesignMatrix::fill(const Sample& sample, std::span<const uint32_t> order,
                                       bool find_centres, const Pooling& pool_incidence, Job& job) {
  const ColumnPool pool(sample.encoding, static_cast<bool>(pool_incidence));
  const double total_weight = order.size() == sample.rows.size()
                                  ? sample.total_weight
                                  : std::reduce(weights_.begin(), weights_.end());
  const std::vector<SharedColumn>& shared = pool.columns();
  const std::size_t stride = column_stride(order.size());
  values_.resize(stride * shared.size());
  std::vector<double> centres(shared.size());
  job.for_each_of(shared.size(), values_.size(), [&](std::size_t j) {
    const std::span<double> values(&values_[j * stride], order.size());
    compute_values(*shared[j].definition, sample, order, values.data());
    if (shared[j].pooled) pool_incidence(values);
    if (!shared[j].centred) return;
    const double centre = find_centres
                              ? weighted_mean(values.data(), weights_, total_weight, *kernels_)
                              : shared[j].definition->centre;
    for (double& value : values) value -= centre;
    centres[j] = centre;
  });
  for (const Design& design : sample.encoding.designs) {
    PredictorColumns predictor{{}, {}, sample.encoding.first_coefficient(predictors_.size())};
    for (const DesignColumn& column : design.columns)
      predictor.columns.push_back(&values_[pool.position(column) * stride]);
    for (const DesignColumn& offset : design.offsets)
      predictor.offsets.push_back(&values_[pool.position(offset) * stride]);
    predictors_.push_back(std::move(predictor));
  }
  return centres;
}

std::size_t DesignMatrix::shared_position(const double* column) const {
  return static_cast<std::size_t>(column - values_.data()) / column_stride(row_count());
}

std::vector<Dependence> DesignMatrix::dependence_in(const Design& design,
                                                    const PredictorColumns& predictor,
                                                    const Sample& sample) const {
  const std::size_t size = design.columns.size();
  if (sample.screening == Screening::constant) {
    std::vector<Dependence> constants(size);
    for (std::size_t j = 0; j < size; ++j)
      constants[j].determined = is_dust(
          kernels_->largest_magnitude(predictor.columns[j], row_count()), design.columns[j]);
    return constants;
  }
  std::vector<std::size_t> varying;
  const auto entry = [&](std::size_t i, std::size_t j) {
    return gram_(shared_position(predictor.columns[i]), shared_position(predictor.columns[j]));
  };
  for (std::size_t j = 0; j < size; ++j) {
    if (!is_dust(std::sqrt(entry(j, j) / sample.total_weight), design.columns[j]))
      varying.push_back(j);
  }
  Matrix gram(size, size);
  for (const std::size_t j : varying) {
    for (const std::size_t i : varying) gram(i, j) = entry(i, j);
  }
  return find_dependence(gram);
}

Matrix DesignMatrix::sum_gram_afresh(const Matrix& coupling) const {
  Matrix result(coefficient_count(), coefficient_count());
  for_each_block({0, row_count()}, [&](Range rows) {
    for (std::size_t p = 0; p < predictors_.size(); ++p) {
      for (std::size_t q = 0; q <= p; ++q) {
        if (coupling(p, q) == 0) continue;
        BlockValues weights{};
        add_scaled(weights, coupling(p, q), weights_.subspan(rows.begin, rows.size()));
        add_information(p, q, rows, weights.data(), result);
      }
    }
  });
  result.mirror_lower();
  return result;
}

Matrix DesignMatrix::gram(const Matrix& coupling) const {
  if (gram_.rows() == 0) return sum_gram_afresh(coupling);
  std::vector<std::pair<std::size_t, std::size_t>>
      sources;  // each coefficient's predictor and column
  for (std::size_t p = 0; p < predictors_.size(); ++p) {
    for (const double* column : predictors_[p].columns)
      sources.emplace_back(p, shared_position(column));
  }
  Matrix result(sources.size(), sources.size());
  for (std::size_t j = 0; j < sources.size(); ++j) {
    for (std::size_t i = 0; i < sources.size(); ++i) {
      result(i, j) = coupling(sources[i].first, sources[j].first) *
                     gram_(sources[i].second, sources[j].second);
    }
  }
  return result;
}

DesignMatrix::DesignMatrix(const DesignMatrix& whole, std::span<const uint32_t> rows,
                           Buffer<double> weights, Job& job)
    : kernels_(whole.kernels_),
      own_weights_(std::move(weights)),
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
        column = &values_[whole.shared_position(column) * stride];
      }
    }
  }
}

DesignMatrix::DesignMatrix(const DesignMatrix& whole, std::vector<PredictorColumns> predictors)
    : kernels_(whole.kernels_), weights_(whole.weights_), predictors_(std::move(predictors)) {
  std::size_t count = 0;
  for (PredictorColumns& predictor : predictors_)
    predictor.first_coefficient = std::exchange(count, count + predictor.columns.size());
}

void DesignMatrix::sum_gram(Job& job) {
  std::vector<const double*> columns;
  for (std::size_t at = 0; at < values_.size(); at += column_stride(row_count()))
    columns.push_back(&values_[at]);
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
  gram_ = std::move(sums[0]);
  gram_.mirror_lower();
}

void DesignMatrix::change(std::size_t predictor, Range rows, std::span<const double> step,
                          double* out) const {
  const PredictorColumns& part = predictors_[predictor];
  std::fill_n(out, rows.size(), 0.0);
  kernels_->add_combination(part.block(rows), step.data() + part.first_coefficient, out);
}

double DesignMatrix::reach(std::size_t predictor, std::size_t rows,
                           std::span<const double> step) const {
  double most = 0;
  for_each_block({0, rows}, [&](Range block) {
    BlockValues moved;
    change(predictor, block, step, moved.data());
    most = std::max(most, kernels_->largest_magnitude(moved.data(), block.size()));
  });
  return most;
}

void DesignMatrix::evaluate(std::size_t predictor, Range rows, std::span<const double> coefficients,
                            double* out) const {
  change(predictor, rows, coefficients, out);
  for (const double* offset : predictors_[predictor].offsets) {
    add_scaled({out, rows.size()}, 1, {offset + rows.begin, rows.size()});
  }
}

}  // namespace plateau
