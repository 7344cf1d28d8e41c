#include "nonparametric/follow_up.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace plateau {
namespace {

constexpr double kFewestOnPlateau = 5;
constexpr double kLargestUnseenShare = 0.05;
constexpr double kLargestTiedShare = 0.05;

/// The standard deviation of the event time among those seen to have one, by Kaplan-Meier.
double event_time_spread(const RiskTable& table) {
  const double scale = table.time.back();
  double before = 1;
  double first_moment = 0;
  double second_moment = 0;
  for (std::size_t k = 0; k < table.size(); ++k) {
    const double mass = before - table.survival[k];
    const double time = table.time[k] / scale;
    first_moment += mass * time;
    second_moment += mass * time * time;
    before = table.survival[k];
  }
  const double mean = first_moment / (1 - before);
  return scale * std::sqrt(std::max(0.0, second_moment / (1 - before) - mean * mean));
}

/// Events per unit of person-time, over the last 1% of events (at least 3) and the plateau.
double closing_hazard(const OrderedOutcomes& rows, const RiskTable& table) {
  const double wanted = std::max(3.0, 0.01 * std::reduce(table.events.begin(), table.events.end()));
  double events = 0;
  std::size_t k = table.size();
  while (k > 0 && events < wanted) events += table.events[--k];
  const double since = k == 0 ? 0 : table.time[k - 1];
  double exposure = 0;
  const auto first = std::ranges::upper_bound(rows.time, since) - rows.time.begin();
  for (auto row = static_cast<std::size_t>(first); row < rows.time.size(); ++row) {
    exposure += rows.weight[row] * (rows.time[row] - since);
  }
  return events / exposure;
}

/// The events still to come, as a share of all events, were the closing hazard to fade on the time
/// scale of the events seen. For exponential latency that is the uncured survival at the end.
double unseen_share(const OrderedOutcomes& rows, const RiskTable& table) {
  const double plateau = table.survival.back();
  const double unseen =
      -plateau * std::expm1(-closing_hazard(rows, table) * event_time_spread(table));
  return unseen / (1 - plateau + unseen);
}

}  // namespace

bool check_follow_up(const OrderedOutcomes& rows, const RiskTable& table, Warnings& warnings) {
  const std::span<const double> plateau = rows.weight.subspan(table.plateau_row);
  const std::string last_event = format_rounded(table.time.back(), 4);
  // Weights that average below 1 are not counts, so count rows too.
  const double on_plateau =
      std::max(std::reduce(plateau.begin(), plateau.end()), static_cast<double>(plateau.size()));
  if (plateau.empty()) {
    warnings.push_back(
        {"no_plateau",
         concat("Nobody was followed beyond the last event (time ", last_event,
                "), so the survival curve has no plateau. The data do not identify the cure "
                "fraction: what the model assumes about the tail decides it. Compare with a model "
                "without cure (structure none).")});
  } else if (on_plateau < kFewestOnPlateau) {
    warnings.push_back({"short_follow_up",
                        concat("Only ", format_rounded(on_plateau, 3),
                               " of the patients stayed in follow-up beyond the last event (time ",
                               last_event, "). The cure fraction is poorly supported.")});
  } else if (const double share = unseen_share(rows, table); share > kLargestUnseenShare) {
    warnings.push_back(
        {"short_follow_up", concat("Survival was still falling when follow-up ended: roughly ",
                                   std::round(100 * share),
                                   "% of events may be yet to come. The cure fraction is poorly "
                                   "supported, and may be too high.")});
  } else {
    return true;
  }
  return false;
}

void check_ties(const RiskTable& table, std::string_view tie_rule, Warnings& warnings) {
  // For a typical event, the share of its risk set that has an event at the same time.
  double tied = 0;
  double events = 0;
  for (std::size_t k = 0; k < table.size(); ++k) {
    tied += table.events[k] * std::max(0.0, table.events[k] - 1) / table.at_risk[k];
    events += table.events[k];
  }
  if (tied > kLargestTiedShare * events) {
    warnings.push_back({"heavy_ties", concat("Times are coarse: ", format_rounded(events, 6),
                                             " events share ", table.size(), " distinct times. ",
                                             tie_rule, " Use finer times if you have them.")});
  }
}

}  // namespace plateau
