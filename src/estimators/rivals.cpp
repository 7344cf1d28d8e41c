#include "estimators/rivals.hpp"

#include <array>
#include <cmath>

namespace plateau {
namespace {

constexpr double kEventsToTrust = 50;
constexpr double kEventsToTrustWithoutPlateau = 100;
constexpr std::size_t kMostColumnsToPush = 14;
constexpr std::size_t kMostRowsToClimbAgain = 2'000;

/// The slope for one standard deviation of a column: of the incidence, then of the latency.
constexpr std::array kPushes{5.0, 1.0};

}  // namespace

std::vector<RivalStart> rival_starts(const Model& outline, const Sample& sample,
                                     const DesignMatrix& design, double plateau,
                                     bool well_followed) {
  // Weights count patients, as a bootstrap's do, but heavy ones cannot make up for few rows.
  const double events = std::min(sample.event_weight, 2 * static_cast<double>(sample.events));
  if (!outline.has_cure() || design.row_count() > kMostRowsToClimbAgain ||
      events >= (well_followed ? kEventsToTrust : kEventsToTrustWithoutPlateau))
    return {};
  const double low_cure = plateau / 10 + 0.01;
  std::vector<RivalStart> starts{{low_cure, {}}};
  const Encoding& encoding = outline.encoding;
  if (encoding.designs[0].columns.size() + encoding.designs[1].columns.size() > kMostColumnsToPush)
    return starts;
  const Matrix gram = design.gram();
  for (std::size_t part = 0; part < kPushes.size(); ++part) {
    for (std::size_t column = 0; column < encoding.designs[part].columns.size(); ++column) {
      if (encoding.designs[part].columns[column].is_intercept()) continue;
      const std::size_t j = encoding.first_coefficient(part) + column;
      for (const double push : {-kPushes[part], kPushes[part]}) {
        starts.push_back({low_cure, std::vector<double>(gram.rows())});
        starts.back().slopes[j] = push / std::sqrt(gram(j, j) / sample.total_weight);
      }
    }
  }
  return starts;
}

void warn_of_rival(double at_infinity, double peak, Warnings& warnings) {
  if (!(at_infinity > peak + 5e-3)) return;
  warnings.push_back(
      {"higher_at_infinity", concat("These estimates are the highest finite peak found, but the "
                                    "log-likelihood rises at least ",
                                    format_rounded(at_infinity - peak, 2),
                                    " above it as some coefficients diverge. So the data say less "
                                    "than the standard errors suggest. Use fewer terms or, if the "
                                    "model takes it, penalty firth.")});
}

}  // namespace plateau
