#include "evaluation/censoring.hpp"

#include <numeric>

#include "numerics/matrix.hpp"

namespace plateau {

double variance_of(std::span<const double> influence, const Cases& cases) {
  if (influence.empty()) return kMissing;
  double variance = 0;
  if (cases.unit.empty()) {
    for (std::size_t i = 0; i < cases.size(); ++i)
      variance += cases.weight[i] * influence[i] * influence[i];
    return variance;
  }
  std::vector<double> sums(static_cast<std::size_t>(std::ranges::max(cases.unit)) + 1);
  std::vector<char> seen(sums.size());
  for (std::size_t i = 0; i < cases.size(); ++i) {
    sums[static_cast<std::size_t>(cases.unit[i])] += cases.weight[i] * influence[i];
    seen[static_cast<std::size_t>(cases.unit[i])] = 1;
  }
  const auto units = static_cast<double>(std::ranges::count(seen, 1));
  return units > 1 ? dot(sums, sums) * units / (units - 1) : kMissing;
}

Censoring::Censoring(const Cases& cases, bool influences)
    : cases_(&cases),
      influences_(influences),
      remaining_(cases.size() + 1, 0.0),
      before_(cases.size() + 1, 1.0) {
  for (std::size_t i = cases.size(); i-- > 0;) remaining_[i] = remaining_[i + 1] + cases.weight[i];
  for (std::size_t i = 0; i < cases.size(); ++i) {
    before_[i + 1] = before_[i] * (cases.event[i] != 0 ? 1 : remaining_[i + 1] / remaining_[i]);
  }
}

Estimate Censoring::mean_of(Buffer<double> terms, std::span<const double> stakes) const {
  const double total = remaining_[0];
  const double mean = dot(terms, cases_->weight) / total;
  if (!influences_) return {mean};
  // A censored case k multiplies every later before() by remaining(k + 1) / remaining(k).
  double later_stakes = std::reduce(stakes.begin(), stakes.end());
  double from_earlier = 0;
  for (std::size_t k = 0; k < terms.size(); ++k) {
    later_stakes -= stakes[k];
    const double exposed = k + 1 < terms.size() ? (1 - cases_->event[k]) * later_stakes : 0;
    terms[k] = (terms[k] - mean + from_earlier + exposed / remaining_[k]) / total;
    if (exposed != 0)
      from_earlier -= exposed * cases_->weight[k] / (remaining_[k] * remaining_[k + 1]);
  }
  return {mean, std::move(terms)};
}

}  // namespace plateau
