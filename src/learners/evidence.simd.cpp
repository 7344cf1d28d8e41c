#include "learners/evidence.hpp"

#include "numerics/pack.hpp"

namespace plateau {
PLATEAU_ISA_BEGIN
namespace {

constexpr double kSurePredictor = 30;

[[gnu::flatten]] double sum_evidence(const EvidenceBlock& rows, const double* predictors,
                                     const EvidenceSlopes& out) {
  Pack total = 0.0;
  for (std::size_t i = 0; i < rows.count; i += kLanes) {
    const std::size_t left = rows.count - i;
    const Pack weight = Pack::load(rows.weight + i, left);
    const Pack first = Pack::load(rows.first + i, left, 1);
    const Pack second = Pack::load(rows.second + i, left, 1);
    const Pack predictor =
        min(max(Pack::load(predictors + i, left), -kSurePredictor), kSurePredictor);
    const Pack odds = exp(predictor);
    Pack slope;
    Pack full;
    Pack doubt = 0.0;
    if (rows.kind == EvidenceKind::count) {
      full = second * odds;
      slope = first - full;
      total = total + weight * (first * predictor - full);
    } else {
      const Pack no = 1.0 / (1.0 + odds);
      const Pack either = first * odds + second;
      const Pack posterior_no = second / either;
      slope = no - posterior_no;
      full = odds * no * no;
      doubt = posterior_no * (1.0 - posterior_no);
      if (out.needs_value) total = total + weight * log(either * no);
    }
    if (out.slope != nullptr) (weight * slope).store(out.slope + i, left);
    if (out.full_curvature != nullptr) (weight * full).store(out.full_curvature + i, left);
    if (out.curvature != nullptr) (weight * max(full - doubt, 0.0)).store(out.curvature + i, left);
  }
  return sum_of_lanes(total);
}

[[gnu::flatten]] void tanh_of_each(std::span<double> values) {
  for (std::size_t i = 0; i < values.size(); i += kLanes) {
    const Pack power = exp(
        2.0 * min(max(Pack::load(&values[i], values.size() - i), -kSurePredictor), kSurePredictor));
    (1.0 - 2.0 / (1.0 + power)).store(&values[i], values.size() - i);
  }
}

constexpr LearnerKernels kLearnerKernels{sum_evidence, tanh_of_each};

}  // namespace
PLATEAU_ISA_END

template <>
const LearnerKernels& compiled_learner_kernels<PLATEAU_THIS_ISA>() {
  return kLearnerKernels;
}

}  // namespace plateau
