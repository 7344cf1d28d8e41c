// Penalised splines. Newton steps alternate with Fellner and Schall's update of each group's
// penalty, which climbs the marginal likelihood: it needs no folds, and shrinks useless groups
// away.
#include "learners/spline_basis.hpp"
#include "numerics/steering.hpp"

namespace plateau {
namespace {

constexpr double kLeastPenalty = 1e-4;
constexpr double kFadedFreedom = 0.02;  // a group left with fewer degrees of freedom is dropped
constexpr int kMostSplineSteps = 60;

class SplineLearner final : public Learner {
 public:
  explicit SplineLearner(bool products) : products_(products) {}

  bool needs_calibration() const override { return false; }

  Learnt learn(const Lesson& lesson, bool /*tune*/, Job& job) override {
    lesson_ = &lesson;
    job_ = &job;
    if (!basis_) {
      basis_ = std::make_unique<SplineColumns>(lesson, products_);
      begin(*basis_);
    }
    for (int count = 0; count < kMostSplineSteps; ++count) {
      job.report("Learning", 1 - std::pow(0.9, count));
      const Buffer<double> before = predictors_;
      climb();
      if (has_settled(before) || count + 1 == kMostSplineSteps) break;
      update_penalties();
    }
    std::vector<double> all(basis_->size());
    for (std::size_t j = 0; j < kept_.size(); ++j) all[kept_[j]] = coefficients_[j];
    double freedom = 0;
    for (std::size_t j = 0; j < kept_.size(); ++j) freedom += 1 - penalties_[j] * covariance_(j, j);
    return {basis_->function(all), leave_one_out(), {{"degrees_of_freedom", freedom}}};
  }

 private:
  void begin(const SplineColumns& basis) {
    groups_ = basis.groups();
    for (std::size_t j = 0; j < basis.size(); ++j) {
      kept_.push_back(j);
      columns_.push_back(basis.column(j));
    }
    penalties_.assign(basis.size(), 1.0);
    penalties_[0] = kLeastPenalty;
    coefficients_.assign(basis.size(), 0.0);
    coefficients_[0] = lesson_->best_constant();
    predictors_.assign(lesson_->size(), coefficients_[0]);
  }

  const BlockKernels& kernels() const { return block_kernels(choose_isa(job_->simd())); }

  Buffer<double> combine(std::span<const double> coefficients) const {
    Buffer<double> sums(lesson_->size(), 0.0);
    for_each_block({0, sums.size()}, [&](Range rows) {
      kernels().add_combination({columns_, rows}, coefficients.data(), &sums[rows.begin]);
    });
    return sums;
  }

  double objective(std::span<const double> coefficients, std::span<const double> predictors) const {
    double value = lesson_->log_likelihood(predictors);
    for (std::size_t j = 0; j < coefficients.size(); ++j)
      value -= penalties_[j] * coefficients[j] * coefficients[j] / 2;
    return value;
  }

  NewtonSystem differentiate() const {
    const std::size_t grain = std::max<std::size_t>(2 * kBlockRows, lesson_->size() / 8);
    std::vector<NewtonSystem> parts((lesson_->size() + grain - 1) / grain,
                                    NewtonSystem(columns_.size()));
    job_->for_each_of(parts.size(), lesson_->size() * columns_.size() / 4, [&](std::size_t part) {
      for_each_block(
          {part * grain, std::min(lesson_->size(), (part + 1) * grain)}, [&](Range rows) {
            BlockValues slopes;
            BlockValues curvatures;
            lesson_->log_likelihood(rows, lesson_->weight, &predictors_[rows.begin],
                                    {slopes.data(), nullptr, curvatures.data()});
            kernels().add_dots({columns_, rows}, slopes.data(), parts[part].gradient.data());
            kernels().add_cross({columns_, rows}, curvatures.data(), {columns_, rows},
                                {&parts[part].information, 0, 0});
          });
    });
    for (const NewtonSystem& part : std::span(parts).subspan(1)) parts[0].add(part);
    for (std::size_t j = 0; j < columns_.size(); ++j) {
      parts[0].information(j, j) += penalties_[j];
      parts[0].gradient[j] -= penalties_[j] * coefficients_[j];
    }
    return std::move(parts[0]);
  }

  /// One step, halved until it gains.
  void climb() {
    predictors_ = combine(coefficients_);
    const NewtonSystem system = differentiate();
    covariance_ = generalised_inverse(system.information);
    const std::vector<double> step = multiplied(covariance_, system.gradient);
    const double before = objective(coefficients_, predictors_);
    for (int halvings = 0; halvings < 20; ++halvings) {
      std::vector<double> trial = coefficients_;
      add_scaled(trial, std::ldexp(1, -halvings), step);
      Buffer<double> predictors = combine(trial);
      if (!(objective(trial, predictors) >= before)) continue;
      coefficients_ = std::move(trial);
      predictors_ = std::move(predictors);
      return;
    }
  }

  /// Whether the last step moved the fit by a small part of a standard error.
  bool has_settled(std::span<const double> before) const {
    Buffer<double> curvatures(before.size());
    lesson_->log_likelihood({0, before.size()}, lesson_->weight, predictors_.data(),
                            {nullptr, curvatures.data()});
    double moved = 0;
    for (std::size_t i = 0; i < before.size(); ++i)
      moved += curvatures[i] * (predictors_[i] - before[i]) * (predictors_[i] - before[i]);
    return moved < 0.005;
  }

  void update_penalties() {
    std::vector<Range> groups;
    std::size_t next = 0;
    for (const Range group : groups_) {
      double freedom = 0;
      double squares = 0;
      for (std::size_t j = group.begin; j < group.end; ++j) {
        freedom += 1 - penalties_[j] * covariance_(j, j);
        squares += coefficients_[j] * coefficients_[j];
      }
      const double penalty =
          group.begin == 0 ? kLeastPenalty : std::max(kLeastPenalty, freedom / (squares + 1e-300));
      if (group.begin > 0 && freedom < kFadedFreedom && !(penalty < penalties_[group.begin]))
        continue;
      groups.push_back({next, next + group.size()});
      for (std::size_t j = group.begin; j < group.end; ++j, ++next) {
        kept_[next] = kept_[j];
        columns_[next] = columns_[j];
        coefficients_[next] = coefficients_[j];
        penalties_[next] = std::min(penalty, 1e12);
      }
    }
    groups_ = std::move(groups);
    kept_.resize(next);
    columns_.resize(next);
    coefficients_.resize(next);
    penalties_.resize(next);
  }

  /// One Newton step away from each row, with the penalties as they are.
  Buffer<double> leave_one_out() const {
    Buffer<double> held_out = predictors_;
    job_->for_ranges(held_out.size(), 16 * kBlockRows, [&](Range chunk) {
      for_each_block(chunk, [&](Range rows) {
        BlockValues slopes;
        BlockValues curvatures;
        BlockValues variances{};
        lesson_->log_likelihood(rows, lesson_->weight, &predictors_[rows.begin],
                                {slopes.data(), nullptr, curvatures.data()});
        for (std::size_t j = 0; j < columns_.size(); ++j) {
          BlockValues sums{};
          kernels().add_combination({columns_, rows}, covariance_.column(j).data(), sums.data());
          for (std::size_t i = 0; i < rows.size(); ++i)
            variances[i] += sums[i] * columns_[j][rows.begin + i];
        }
        for (std::size_t i = 0; i < rows.size(); ++i)
          held_out[rows.begin + i] -=
              variances[i] * slopes[i] / std::max(0.05, 1 - variances[i] * curvatures[i]);
      });
    });
    return held_out;
  }

  bool products_;
  const Lesson* lesson_ = nullptr;
  Job* job_ = nullptr;
  std::unique_ptr<SplineColumns> basis_;
  Buffer<double> predictors_;

  // Over the columns that are still in.
  std::vector<Range> groups_;
  std::vector<std::size_t> kept_;
  std::vector<const double*> columns_;
  std::vector<double> coefficients_;
  std::vector<double> penalties_;
  Matrix covariance_;
};

}  // namespace

std::unique_ptr<Learner> spline_learner(bool products) {
  return std::make_unique<SplineLearner>(products);
}

}  // namespace plateau
