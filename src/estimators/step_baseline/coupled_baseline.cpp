#include "estimators/step_baseline/coupled_baseline.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace plateau {
namespace {

/// On the square of the residual, relative to that of the target. The profile system is formed so
/// that its own error is of this size too.
constexpr double kResidualTolerance = 1e-9;
constexpr int kMostConjugateSteps = 200;
constexpr std::size_t kCheckedNodes = 12;  // in each stratum

Bundle bundle_dot(std::span<const Bundle> a, std::span<const Bundle> b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), Bundle{});
}

}  // namespace

CoupledBaseline::CoupledBaseline(const Paths& paths)
    : jump_information(paths.step_count() + 1, 0.0),
      path_information(paths.count(), 0.0),
      row_slope(paths.step.size(), 0.0),
      paths_(&paths),
      starts_stratum_(paths.step_count() + 1),
      inverse_pivot_(paths.step_count() + 1, 0.0),
      decay_(paths.step_count() + 1, 0.0) {
  for (const Stratum& stratum : paths.strata) starts_stratum_[stratum.first_step] = 1;
  starts_stratum_.back() = 1;
}

bool CoupledBaseline::factorise(std::span<const double> cumulative,
                                std::span<const double> hazards) {
  const std::size_t steps = paths_->step_count();
  diagonal_.assign(steps + 1, 0.0);
  Buffer<double> lumped(steps + 1, 0.0);
  couplings_.clear();
  entries_.clear();
  for (uint32_t path = 0; path < paths_->entries.end; ++path) {
    const uint32_t last = paths_->step[path];
    if (path_information[path] == 0 || last == steps) continue;
    const double slope = hazards[path] / cumulative[last];
    (paths_->earlier[path] == Paths::kNoRow ? diagonal_ : lumped)[last] +=
        path_information[path] * slope * slope;
    if (paths_->earlier[path] == Paths::kNoRow) continue;
    for (uint32_t row = path; row != Paths::kNoRow; row = paths_->earlier[row]) {
      if (paths_->step[row] < steps && row_slope[row] != 0)
        entries_.emplace_back(paths_->step[row], row_slope[row]);
    }
    couplings_.push_back({path_information[path], entries_.size()});
  }
  double excess = 0;  // as in elimination.hpp
  for (std::size_t k = steps; k-- > 0;) {
    excess += diagonal_[k] + lumped[k];
    if (!(jump_information[k] + excess > 0)) return false;
    inverse_pivot_[k] = 1 / (jump_information[k] + excess);
    decay_[k] = starts_stratum_[k] != 0 ? 0 : jump_information[k] * inverse_pivot_[k];
    excess *= decay_[k];
  }
  return true;
}

void CoupledBaseline::precondition(std::span<const Bundle> target, std::span<Bundle> x) const {
  const std::size_t steps = paths_->step_count();
  Bundle carried = x[steps] = {};
  for (std::size_t k = steps; k-- > 0;) x[k] = carried = target[k] + carried * decay_[k + 1];
  for (std::size_t k = 0; k < steps; ++k)
    x[k] = carried = x[k] * inverse_pivot_[k] + carried * decay_[k];
}

void CoupledBaseline::multiply(std::span<const Bundle> x, std::span<Bundle> product) const {
  const std::size_t steps = paths_->step_count();
  Bundle later = product[steps] = {};
  for (std::size_t k = steps; k-- > 0;) {
    const Bundle pull = (starts_stratum_[k] != 0 ? x[k] : x[k] - x[k - 1]) * jump_information[k];
    product[k] = pull - later + x[k] * diagonal_[k];
    later = starts_stratum_[k] != 0 ? Bundle{} : pull;
  }
  std::size_t begin = 0;
  for (const auto& [information, end] : couplings_) {
    Bundle change;
    for (std::size_t i = begin; i < end; ++i) change += x[entries_[i].first] * entries_[i].second;
    change = change * information;
    for (; begin < end; ++begin) product[entries_[begin].first] += change * entries_[begin].second;
  }
}

bool CoupledBaseline::solve(std::span<const Bundle> target, std::span<Bundle> x,
                            std::span<Bundle> residual) const {
  Buffer<Bundle> direction(x.size());
  Buffer<Bundle> work(x.size());
  precondition(target, work);
  const Bundle enough = bundle_dot(target, work) * kResidualTolerance;
  multiply(x, work);
  std::ranges::transform(target, work, residual.begin(), std::minus());
  Bundle size_before;
  for (int round = 0; round < kMostConjugateSteps; ++round) {
    precondition(residual, work);
    Bundle size = bundle_dot(residual, work);
    size = Bundle::from([&](std::size_t k) {
      return size.lanes[k] > enough.lanes[k] ? size.lanes[k] : 0;
    });  // 0 once it is done
    if (std::ranges::max(size.lanes) == 0) break;
    const Bundle keep = Bundle::from([&](std::size_t k) {
      return size_before.lanes[k] > 0 ? size.lanes[k] / size_before.lanes[k] : 0;
    });
    size_before = size;
    for (std::size_t k = 0; k < x.size(); ++k) direction[k] = work[k] + direction[k] * keep;
    multiply(direction, work);
    const Bundle curvature = bundle_dot(direction, work);
    const Bundle length = Bundle::from(
        [&](std::size_t k) { return size.lanes[k] > 0 ? size.lanes[k] / curvature.lanes[k] : 0; });
    if (!std::ranges::all_of(length.lanes,
                             [](double step) { return step >= 0 && step < kInfinity; }))
      return false;
    for (std::size_t k = 0; k < x.size(); ++k) {
      x[k] += direction[k] * length;
      residual[k] = residual[k] - work[k] * length;
    }
  }
  return true;
}

BaselineNoise CoupledBaseline::noise(std::span<const std::size_t> nodes) const {
  BaselineNoise noise = chain_between(nodes, decay_, inverse_pivot_, {});
  if (couplings_.empty()) return noise;
  const Buffer<double> lumped = variances();
  std::vector<double> factors(nodes.size(), 1.0);
  for (std::size_t begin = 0, end = 1; begin < nodes.size(); begin = end++) {
    while (end < nodes.size() && nodes[end] > nodes[end - 1]) ++end;
    const auto checked = [&](std::size_t check) {
      return begin + (check * (end - begin - 1) + kCheckedNodes - 1) / kCheckedNodes;
    };
    for (std::size_t first = 1; first <= kCheckedNodes; first += Bundle::kWidth) {
      const auto step_of = [&](std::size_t lane) { return nodes[checked(first + lane)] - 1; };
      std::array<Buffer<Bundle>, 3> vectors;
      vectors.fill(Buffer<Bundle>(decay_.size()));
      for (std::size_t lane = 0; lane < Bundle::kWidth; ++lane)
        vectors[0][step_of(lane)].lanes[lane] = 1;
      if (!solve(vectors[0], vectors[1], vectors[2])) continue;
      for (std::size_t lane = 0; lane < Bundle::kWidth; ++lane) {
        const std::size_t from = checked(first + lane - 1);
        const std::size_t to = checked(first + lane);
        const double factor =
            std::sqrt(vectors[1][step_of(lane)].lanes[lane] / lumped[step_of(lane)]);
        for (std::size_t node = from + 1; node <= to; ++node)
          factors[node] =
              std::lerp(factors[from], factor,
                        static_cast<double>(node - from) / static_cast<double>(to - from));
      }
    }
  }
  noise.scale_noise(factors);
  return noise;
}

}  // namespace plateau
