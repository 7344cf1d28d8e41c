// A support vector machine with a radial kernel and the squared hinge. A row whose label is in
// doubt counts on both sides, by its chances. The kernel is replaced by a low-rank factor, which is
// as good as exact on small data and keeps the cost linear in the rows on large.
#include <utility>

#include "learners/radial.hpp"
#include "numerics/lbfgs.hpp"
#include "numerics/triangular.hpp"

namespace plateau {
namespace {

constexpr std::array kGammas{0.1, 0.4, 1.6};  // over the number of features
constexpr std::array kSvmCosts{0.3, 2.0, 12.0, 80.0};
constexpr std::size_t kSvmTuningRows = 3'000;

/// Cholesky's factorisation of the kernel matrix, pivoting on the row that is least explained.
class KernelFactor {
 public:
  KernelFactor(const Lesson& lesson, double gamma, Job& job) : lesson_(&lesson), gamma_(gamma) {
    constexpr double kUnexplained = 1e-3;
    const std::size_t most = lesson.size() < 2'000 ? 160 : 320;
    Buffer<double> left(lesson.size(), 1.0);
    for (std::size_t count = 0; count < most; ++count) {
      // The worst of a few evenly spaced rows, so that outliers do not take all the centres.
      const std::size_t stride = lesson.size() / 8 + 1;
      std::size_t pivot = count * 7'919 % stride;
      for (std::size_t i = pivot; i < left.size(); i += stride)
        pivot = left[i] > left[pivot] ? i : pivot;
      if (left[pivot] < kUnexplained)
        pivot = static_cast<std::size_t>(std::ranges::max_element(left) - left.begin());
      if (left[pivot] < kUnexplained) break;
      add_column(pivot, left, job);
    }
    columns_.push_back(values_.emplace_back(lesson.size(), 1.0).data());
  }

  /// The last is a constant.
  std::span<const double* const> columns() const { return columns_; }

  std::shared_ptr<const LearntFunction> function(std::vector<double> coefficients) const {
    Matrix root(pivots_.size(), pivots_.size());
    Matrix centres(lesson_->features.columns(), pivots_.size());
    for (std::size_t k = 0; k < pivots_.size(); ++k) {
      for (std::size_t j = 0; j <= k; ++j) root(k, j) = values_[j][pivots_[k]];
      for (std::size_t j = 0; j < centres.rows(); ++j)
        centres(j, k) = lesson_->features(pivots_[k], j);
    }
    backward_solve(root, std::span(coefficients).first(pivots_.size()));
    return std::make_shared<RadialFunction>(std::move(centres), std::move(coefficients), gamma_);
  }

 private:
  void add_column(std::size_t pivot, std::span<double> left, Job& job) {
    const BlockKernels& kernels = block_kernels(choose_isa(job.simd()));
    const Matrix& features = lesson_->features;
    std::vector<double> explained(columns_.size());
    for (std::size_t k = 0; k < explained.size(); ++k) explained[k] = -columns_[k][pivot];
    const double scale = 1 / std::sqrt(left[pivot]);
    Buffer<double>& values = values_.emplace_back(left.size());
    job.for_ranges(left.size(), 32 * kBlockRows, [&](Range chunk) {
      for_each_block(chunk, [&](Range rows) {
        BlockValues distances{};
        for (std::size_t j = 0; j < features.columns(); ++j) {
          const double* column = &features.column(j)[rows.begin];
          for (std::size_t i = 0; i < rows.size(); ++i)
            distances[i] += std::pow(column[i] - features(pivot, j), 2);
        }
        kernels.scale_by_exp(kOnes.data(), distances.data(), -gamma_, 100, rows.size(),
                             &values[rows.begin]);
        kernels.add_combination({columns_, rows}, explained.data(), &values[rows.begin]);
        for (std::size_t i = rows.begin; i < rows.end; ++i)
          left[i] -= std::pow(values[i] *= scale, 2);
      });
    });
    columns_.push_back(values.data());
    pivots_.push_back(pivot);
  }

  const Lesson* lesson_;
  double gamma_;
  std::vector<Buffer<double>> values_;
  std::vector<const double*> columns_;
  std::vector<std::size_t> pivots_;
};

/// A machine for each fold, which a later fit starts from.
class Machines {
 public:
  Machines(const Lesson& lesson, double gamma, Job& job)
      : lesson_(&lesson),
        factor_(lesson, gamma, job),
        kernels_(&block_kernels(choose_isa(job.simd()))),
        sizes_(factor_.columns().size()) {
    coefficients_.fill(std::vector<double>(sizes_.size()));
    for (std::size_t j = 0; j < sizes_.size(); ++j) {
      const double* column = factor_.columns()[j];
      for (std::size_t i = 0; i < lesson.size(); ++i)
        sizes_[j] += lesson.weight[i] * column[i] * column[i];
    }
  }

  /// Returns the held-out scores.
  Buffer<double> fit(double cost, Job& job) {
    Buffer<double> held_out(lesson_->size());
    job.for_each(kLessonFolds,
                 [&](std::size_t fold) { fit_fold(static_cast<uint32_t>(fold), cost, held_out); });
    return held_out;
  }

  std::shared_ptr<const LearntFunction> mean() const {
    std::vector<double> sum(sizes_.size());
    for (const std::vector<double>& own : coefficients_) add_scaled(sum, 1.0 / kLessonFolds, own);
    return factor_.function(std::move(sum));
  }

 private:
  double loss(std::span<const double> coefficients, std::span<const double> weights, double cost,
              std::span<double> gradient) const {
    double value = 0;
    for (std::size_t j = 0; j < gradient.size(); ++j) {
      gradient[j] = j + 1 < gradient.size() ? coefficients[j] / cost : 0;
      value += gradient[j] * coefficients[j] / 2;
    }
    for_each_block({0, lesson_->size()}, [&](Range rows) {
      BlockValues scores{};
      kernels_->add_combination({factor_.columns(), rows}, coefficients.data(), scores.data());
      for (std::size_t i = 0; i < rows.size(); ++i) {
        const double yes = weights[rows.begin + i] * lesson_->label[rows.begin + i];
        const double no = weights[rows.begin + i] - yes;
        const double below = std::max(0.0, 1 - scores[i]);
        const double above = std::max(0.0, 1 + scores[i]);
        value += (yes * below * below + no * above * above) / 2;
        scores[i] = no * above - yes * below;
      }
      kernels_->add_dots({factor_.columns(), rows}, scores.data(), gradient.data());
    });
    return value;
  }

  // The columns shrink steadily, so the search runs on coefficients scaled by their curvature.
  void fit_fold(uint32_t fold, double cost, std::span<double> held_out) {
    const Buffer<double> weights = lesson_->weights_without(fold);
    std::vector<double>& coefficients = coefficients_[fold];
    std::vector<double> scales(sizes_.size());
    std::ranges::transform(sizes_, scales.begin(),
                           [&](double size) { return std::sqrt(size / 2 + 1 / cost); });
    std::vector<double> scaled(sizes_.size());
    std::ranges::transform(coefficients, scales, scaled.begin(), std::multiplies());
    minimise(
        [&](std::span<const double> point, std::span<double> gradient) {
          std::ranges::transform(point, scales, coefficients.begin(), std::divides());
          const double value = loss(coefficients, weights, cost, gradient);
          std::ranges::transform(gradient, scales, gradient.begin(), std::divides());
          return value;
        },
        scaled, 100, 0.2 * lesson_->abundance());
    std::ranges::transform(scaled, scales, coefficients.begin(), std::divides());
    for_each_block({0, lesson_->size()}, [&](Range rows) {
      BlockValues scores{};
      kernels_->add_combination({factor_.columns(), rows}, coefficients.data(), scores.data());
      for (std::size_t i = rows.begin; i < rows.end; ++i) {
        if (lesson_->fold[i] == fold) held_out[i] = scores[i - rows.begin];
      }
    });
  }

  const Lesson* lesson_;
  KernelFactor factor_;
  const BlockKernels* kernels_;
  std::vector<double> sizes_;  ///< each column's sum of squares
  std::array<std::vector<double>, kLessonFolds> coefficients_;
};

class SvmLearner final : public Learner {
 public:
  bool follows_labels() const override { return true; }

  // Tuning is the main cost, and the first labels serve for it.
  Learnt learn(const Lesson& lesson, bool /*tune*/, Job& job) override {
    if (!machines_) {
      const std::optional<Lesson> few = lesson.thinned(kSvmTuningRows);
      choose(few ? *few : lesson, job);
    }
    Machines& machines = machines_ ? *machines_ : machines_.emplace(lesson, gamma_, job);
    Buffer<double> held_out = machines.fit(cost_, job);
    return {machines.mean(), std::move(held_out), {{"gamma", gamma_}, {"cost", cost_}}};
  }

 private:
  void choose(const Lesson& lesson, Job& job) {
    double best = -kInfinity;
    for (const double width : kGammas) {
      const double gamma = width / static_cast<double>(lesson.features.columns());
      Machines machines(lesson, gamma, job);
      double before = -kInfinity;
      for (const double cost : kSvmCosts) {
        const double merit = lesson.merit(machines.fit(cost, job));
        if (merit < std::exchange(before, merit) - 1) break;  // past the peak
        if (!(merit > best)) continue;
        best = merit;
        gamma_ = gamma;
        cost_ = cost;
      }
    }
  }

  std::optional<Machines> machines_;
  double gamma_ = 1;
  double cost_ = 1;
};

}  // namespace

std::unique_ptr<Learner> svm_learner() { return std::make_unique<SvmLearner>(); }

}  // namespace plateau
