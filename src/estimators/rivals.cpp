#include "estimators/rivals.hpp"

#include <cmath>

namespace plateau {
namespace {

constexpr std::size_t kEventsToTrust = 50;
constexpr std::size_t kEventsToTrustWithoutPlateau = 100;
constexpr std::size_t kMostSlopesToPush = 12;
constexpr std::size_t kMostRowsToClimbAgain = 2'000;

/// For one standard deviation of a column.
constexpr double kIncidencePush = 5;
constexpr double kLatencyPush = 1;

}  // namespace

std::vector<RivalStart> rival_starts(const Model& outline, const Sample& sample,
                                     const DesignMatrix& design, double plateau,
                                     bool well_followed) {
  if (!outline.has_cure() || design.row_count() > kMostRowsToClimbAgain ||
      sample.events >= (well_followed ? kEventsToTrust : kEventsToTrustWithoutPlateau))
    return {};
  const Matrix gram = design.gram();
  const double low_cure = plateau / 10 + 0.01;
  std::vector<RivalStart> starts{{low_cure, std::vector<double>(gram.rows())}};
  for (std::size_t part = 0; part < 2; ++part) {
    std::size_t j = outline.encoding.first_coefficient(part);
    for (const DesignColumn& column : outline.encoding.designs[part].columns) {
      const double push =
          (part == 0 ? kIncidencePush : kLatencyPush) / std::sqrt(gram(j, j) / sample.total_weight);
      for (const double sign : {-1.0, 1.0}) {
        if (column.is_intercept()) break;
        starts.push_back({low_cure, std::vector<double>(gram.rows())});
        starts.back().slopes[j] = sign * push;
      }
      ++j;
    }
  }
  if (starts.size() > 1 + 2 * kMostSlopesToPush) starts.resize(1);
  return starts;
}

void warn_of_rival(double at_infinity, double peak, Warnings& warnings) {
  if (!(at_infinity > peak + 5e-3)) return;
  warnings.push_back(
      {"higher_at_infinity", concat("These estimates are the highest finite peak found, but the "
                                    "log-likelihood rises at least ",
                                    format_rounded(at_infinity - peak, 2),
                                    " above it as some coefficients diverge. So the data say less "
                                    "than the standard errors suggest. "
                                    "Use fewer terms, or penalty firth.")});
}

}  // namespace plateau
