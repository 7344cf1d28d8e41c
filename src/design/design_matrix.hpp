// The designs' values for the rows of a fit: centred, in the order the fit wants, and of full rank.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "design/sample.hpp"
#include "numerics/block_kernels.hpp"
#include "numerics/curvature.hpp"

namespace plateau {

/// The values behind one linear predictor.
struct PredictorColumns {
  std::vector<const double*> columns;
  std::vector<const double*> offsets;
  std::size_t first_coefficient = 0;

  Block block(Range rows) const { return {columns, rows}; }
};

class DesignMatrix {
 public:
  /// Gives all the rows of a subject one value of a column.
  using Pooling = std::function<void(std::span<double> values)>;

  /// Sets the centres in the sample's encoding, and drops from it, with a warning, each column that
  /// the sample's screening finds useless. `order` lists the sample's rows.
  DesignMatrix(Sample& sample, std::span<const uint32_t> order, Job& job,
               const Pooling& pool_incidence = {});

  /// Leaves a fitted encoding as it is.
  struct AsEncoded {};
  DesignMatrix(const Sample& sample, std::span<const uint32_t> order, AsEncoded, Job& job);

  /// Some of the rows of `whole`, with weights that make them stand for all of it.
  DesignMatrix(const DesignMatrix& whole, std::span<const uint32_t> rows, Buffer<double> weights,
               Job& job);

  /// The rows of `whole`, with other columns. Neither those nor the weights are copied.
  DesignMatrix(const DesignMatrix& whole, std::vector<PredictorColumns> predictors);

  DesignMatrix(const DesignMatrix&) = delete;
  DesignMatrix& operator=(const DesignMatrix&) = delete;
  ~DesignMatrix() = default;

  std::size_t row_count() const { return weights_.size(); }
  std::size_t coefficient_count() const {
    return predictors_.back().first_coefficient + predictors_.back().columns.size();
  }
  const std::vector<PredictorColumns>& predictors() const { return predictors_; }
  std::span<const double> weights() const { return weights_; }
  const BlockKernels& kernels() const { return *kernels_; }

  /// X'WX, with the block of predictors p and q multiplied by coupling(p, q).
  Matrix gram(const Matrix& coupling) const;

  /// The same with each predictor on its own.
  Matrix gram() const { return gram(Matrix::identity(predictors_.size())); }

  /// How one predictor changes over a block of rows when all the coefficients change by `step`.
  void change(std::size_t predictor, Range rows, std::span<const double> step, double* out) const;

  /// The most that it changes in any of the first `rows`.
  double reach(std::size_t predictor, std::size_t rows, std::span<const double> step) const;

  /// One predictor over a block of rows, offsets included.
  void evaluate(std::size_t predictor, Range rows, std::span<const double> coefficients,
                double* out) const;

  /// The chain rule: adds to the coefficients' gradient the rows' `derivatives` in one predictor.
  void add_gradient(std::size_t predictor, Range rows, const double* derivatives,
                    std::span<double> gradient) const {
    const PredictorColumns& part = predictors_[predictor];
    kernels_->add_dots(part.block(rows), derivatives, gradient.data() + part.first_coefficient);
  }

  /// The same for second derivatives in two predictors, the later one first.
  void add_information(std::size_t later, std::size_t earlier, Range rows,
                       const double* derivatives, Matrix& information) const {
    const PredictorColumns& left = predictors_[later];
    const PredictorColumns& right = predictors_[earlier];
    kernels_->add_cross(left.block(rows), derivatives, right.block(rows),
                        {&information, left.first_coefficient, right.first_coefficient});
  }

 private:
  /// Returns each shared column's centre.
  std::vector<double> fill(const Sample& sample, std::span<const uint32_t> order, bool find_centres,
                           const Pooling& pool_incidence, Job& job);
  std::size_t shared_position(const double* column) const;
  void sum_gram(Job& job);
  Matrix sum_gram_afresh(const Matrix& coupling) const;
  std::vector<Dependence> dependence_in(const Design& design, const PredictorColumns& predictor,
                                        const Sample& sample) const;

  const BlockKernels* kernels_;
  Buffer<double> own_weights_;
  std::span<const double> weights_ = own_weights_;
  Buffer<double> values_;  ///< each distinct column once
  std::vector<PredictorColumns> predictors_;
  Matrix gram_;  ///< of the shared columns; empty unless they were screened for dependence
};

/// A column's values, not centred. Fails on one that is undefined or too large.
void compute_values(const DesignColumn& column, const Sample& sample,
                    std::span<const uint32_t> order, double* out);

/// values[order[i]] for each i.
Buffer<double> gather(std::span<const double> values, std::span<const uint32_t> order, Job& job);

}  // namespace plateau
