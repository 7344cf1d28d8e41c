#include "evaluation/discrimination.hpp"

#include <utility>

#include "evaluation/accuracy.hpp"
#include "evaluation/pair_sums.hpp"
#include "numerics/ranking.hpp"

namespace plateau {
namespace {

constexpr std::string_view kDeathIsNotRelapse =
    "Under relative survival a death does not show that a patient was uncured.";

/// Weights by rank, summed in logarithmic time (a Fenwick tree).
class RankSums {
 public:
  explicit RankSums(std::size_t ranks) : tree_(ranks + 1), at_(ranks) {}

  void add(std::size_t rank, double weight) {
    total_ += weight;
    at_[rank] += weight;
    for (std::size_t k = rank + 1; k < tree_.size(); k += k & (~k + 1)) tree_[k] += weight;
  }
  double total() const { return total_; }

  /// The weight below a rank, and half of that at it.
  double below(std::size_t rank) const {
    double sum = at_[rank] / 2;
    for (std::size_t k = rank; k > 0; k &= k - 1) sum += tree_[k];
    return sum;
  }

 private:
  std::vector<double> tree_;
  std::vector<double> at_;
  double total_ = 0;
};

struct Contest {
  std::span<const double> risk;
  std::span<const double> presence;  ///< each case's factor in a pair's weight; empty for 1
  double horizon;
  bool censored_outlasts_tied_event;
};

/// Pairs each event with the cases that outlast it. Going backwards finds an event's partners among
/// the cases already passed, and going forwards a case's partners among the events.
void sweep_pairs(const Cases& cases, const Contest& contest, std::span<const uint32_t> fold,
                 std::span<const uint32_t> rank, bool backwards, PairSums& sums) {
  const auto case_at = [&](std::size_t step) {
    return fold[backwards ? fold.size() - 1 - step : step];
  };
  const auto leads = [&](uint32_t i) {
    return cases.event[i] != 0 && cases.time[i] <= contest.horizon;
  };
  const auto presence = [&](uint32_t i) {
    return contest.presence.empty() ? 1 : contest.presence[i];
  };
  const auto are_tied = [&](uint32_t i, uint32_t j) {
    return cases.time[i] == cases.time[j] &&
           (!contest.censored_outlasts_tied_event || cases.event[i] == cases.event[j]);
  };
  RankSums passed(fold.size());
  std::size_t added = 0;
  for (std::size_t step = 0; step < fold.size(); ++step) {
    const uint32_t i = case_at(step);
    for (; !are_tied(case_at(added), i); ++added) {
      const uint32_t j = case_at(added);
      if (backwards || leads(j)) passed.add(rank[j], cases.weight[j] * presence(j));
    }
    if (backwards && !leads(i)) continue;
    const double below = passed.below(rank[i]);
    sums.agreeing[i] = presence(i) * (backwards ? below : passed.total() - below);
    sums.all[i] = presence(i) * passed.total();
  }
}

Estimate concordance_of(const Forecast& forecast, const Contest& contest) {
  const std::size_t count = forecast.cases().size();
  std::array<PairSums, 2> sums{PairSums(count), PairSums(count)};
  Buffer<uint32_t> rank(count);
  for (const Buffer<uint32_t>& fold : forecast.members) {
    if (fold.empty()) continue;
    const SortedRows sorted = sort_by_score(fold, contest.risk, *forecast.job);
    for_each_tie(sorted.values, [&](Range tie) {
      for (std::size_t k = tie.begin; k < tie.end; ++k)
        rank[sorted.rows[k]] = static_cast<uint32_t>(tie.begin);
    });
    forecast.job->for_each_of(2, fold.size(), [&](std::size_t way) {
      sweep_pairs(forecast.cases(), contest, fold, rank, way == 1, sums[way]);
    });
  }
  add_scaled(sums[0].agreeing, 1, sums[1].agreeing);
  add_scaled(sums[0].all, 1, sums[1].all);
  return sums[0].share(forecast);
}

}  // namespace

std::string_view why_no_cure_status(const Study& study) {
  if (!study.model().has_cure()) return "The model has no cure.";
  return study.is_relative() ? kDeathIsNotRelapse : study.why_rows_are_not_patients();
}

Estimate cure_auc(Forecast& forecast, double /*time*/) {
  if (const std::string_view reason = why_no_cure_status(*forecast.study); !reason.empty())
    return Estimate::missing(reason);
  const Cases& cases = forecast.cases();
  PairSums sums(cases.size());
  for (const Buffer<uint32_t>& fold : forecast.members) {
    if (fold.empty()) continue;
    const SortedRows sorted = sort_by_score(fold, forecast.incidence, *forecast.job);
    const auto weigh = [&](Range places) {
      std::pair<double, double> uncured_and_cured;
      for (std::size_t k = places.begin; k < places.end; ++k) {
        const uint32_t i = sorted.rows[k];
        uncured_and_cured.first += cases.weight[i] * forecast.posterior[i];
        uncured_and_cured.second += cases.weight[i] * (1 - forecast.posterior[i]);
      }
      return uncured_and_cured;
    };
    const auto [all_uncured, all_cured] = weigh({0, fold.size()});
    double uncured_above = all_uncured;
    double cured_below = 0;
    for_each_tie(sorted.values, [&](Range tie) {
      const auto [tied_uncured, tied_cured] = weigh(tie);
      for (std::size_t k = tie.begin; k < tie.end; ++k) {
        const uint32_t i = sorted.rows[k];
        const double u = forecast.posterior[i];
        const double itself = own_share(cases.weight[i]) * u * (1 - u);
        sums.agreeing[i] = u * (cured_below + tied_cured / 2) +
                           (1 - u) * (uncured_above - tied_uncured / 2) - itself;
        sums.all[i] = u * all_cured + (1 - u) * all_uncured - 2 * itself;
      }
      uncured_above -= tied_uncured;
      cured_below += tied_cured;
    });
  }
  return sums.share(forecast);
}

Estimate latency_concordance(Forecast& forecast, double /*time*/) {
  const std::string_view reason = forecast.study->is_relative()
                                      ? kDeathIsNotRelapse
                                      : why_not_followed_from_start(*forecast.study);
  if (!reason.empty()) return Estimate::missing(reason);
  return concordance_of(forecast, {forecast.latency_risk, forecast.posterior, kInfinity, false});
}

Estimate concordance(Forecast& forecast, double time) {
  const std::span<const double> risk = forecast.risk_by(time);
  if (std::isnan(dot(risk, risk))) return Estimate::missing("A prediction is undefined.");
  return concordance_of(forecast, {risk, {}, time, true});
}

}  // namespace plateau
