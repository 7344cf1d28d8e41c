#include "learners/lesson.hpp"

namespace plateau {

const LearnerKernels& learner_kernels(bool simd) {
  return PLATEAU_DISPATCH(choose_isa(simd), compiled_learner_kernels)();
}

Buffer<double> Lesson::weights_without(uint32_t left_out) const {
  Buffer<double> weights(size());
  for (std::size_t i = 0; i < size(); ++i) weights[i] = fold[i] == left_out ? 0 : weight[i];
  return weights;
}

// Newton's method with the curvature of seen outcomes, which is EM's step. A faint pull towards the
// identity keeps it finite when the scores separate the rows, or are all alike.
Calibration Lesson::calibrate(std::span<const double> scores) const {
  constexpr double kPull = 0.05;
  Calibration line;
  Buffer<double> predictors(size());
  Buffer<double> slopes(size());
  Buffer<double> curvatures(size());
  for (int round = 0; round < 40; ++round) {
    std::ranges::transform(scores, predictors.begin(), line);
    log_likelihood({0, size()}, weight, predictors.data(),
                   {slopes.data(), curvatures.data(), nullptr, false});
    std::array<double, 2> gradient{-kPull * line.intercept, -kPull * (line.slope - 1)};
    std::array<double, 3> bend{kPull, 0, kPull};
    for (std::size_t i = 0; i < size(); ++i) {
      gradient = {gradient[0] + slopes[i], gradient[1] + slopes[i] * scores[i]};
      bend = {bend[0] + curvatures[i], bend[1] + curvatures[i] * scores[i],
              bend[2] + curvatures[i] * scores[i] * scores[i]};
    }
    const double best_turn =
        (bend[0] * gradient[1] - bend[1] * gradient[0]) / (bend[0] * bend[2] - bend[1] * bend[1]);
    const double turn =
        std::clamp(best_turn, line.slope < 0.01 ? -line.slope : -0.6 * line.slope, 1 + line.slope);
    const double shift = std::clamp((gradient[0] - bend[1] * turn) / bend[0], -2.0, 2.0);
    line = {line.intercept + shift, line.slope + turn};
    if (std::abs(shift) + std::abs(turn) < 1e-3) break;
  }
  return line;
}

double Lesson::merit(std::span<const double> scores) const {
  Buffer<double> predictors(size());
  std::ranges::transform(scores, predictors.begin(), calibrate(scores));
  return log_likelihood(predictors);
}

std::optional<Lesson> Lesson::thinned(std::size_t most) const {
  if (size() <= most) return std::nullopt;
  const auto row_of = [&](std::size_t i) { return i * size() / most; };
  const auto pick = [&](const auto& all) {
    std::remove_cvref_t<decltype(all)> few(all.empty() ? 0 : most);
    for (std::size_t i = 0; i < few.size(); ++i) few[i] = all[row_of(i)];
    return few;
  };
  Lesson few{Matrix(most, features.columns()),
             pick(weight),
             pick(fold),
             kind,
             pick(first),
             pick(second),
             pick(label),
             seed,
             simd};
  for (std::size_t j = 0; j < features.columns(); ++j) {
    for (std::size_t i = 0; i < most; ++i) few.features(i, j) = features(row_of(i), j);
  }
  return few;
}

}  // namespace plateau
