#include "numerics/simplex.hpp"

#include <algorithm>
#include <cmath>

#include "numerics/matrix.hpp"

namespace plateau {
namespace {

std::vector<double> between(std::vector<double> from, std::span<const double> to, double share) {
  for (std::size_t j = 0; j < from.size(); ++j) from[j] += share * (to[j] - from[j]);
  return from;
}

double spread_of(std::span<const Vertex> simplex) {
  double spread = 0;
  for (const Vertex& vertex : simplex) {
    for (std::size_t j = 0; j < vertex.point.size(); ++j)
      spread = std::max(spread, std::abs(vertex.point[j] - simplex[0].point[j]));
  }
  return spread;
}

}  // namespace

// With Gao and Han's factors, which keep it moving in many dimensions.
Vertex simplex_search(const std::function<double(std::span<const double>)>& function,
                      const Vertex& start, double size, double tolerance) {
  const std::size_t count = start.point.size();
  const double inverse = 1 / std::max(2.0, static_cast<double>(count));
  const auto at = [&](std::vector<double> point) {
    const double value = function(point);
    return Vertex{std::move(point), std::isnan(value) ? -HUGE_VAL : value};
  };
  std::vector<Vertex> simplex{start};
  for (std::size_t j = 0; j < count; ++j) {
    std::vector<double> point = start.point;
    point[j] += size;
    simplex.push_back(at(std::move(point)));
  }
  for (std::size_t round = 0;; ++round) {
    std::ranges::stable_sort(simplex, std::greater(), &Vertex::value);
    if (spread_of(simplex) < tolerance || round == 200 * count) return simplex[0];
    std::vector<double> centre(count);
    for (std::size_t k = 0; k < count; ++k)
      add_scaled(centre, 1 / static_cast<double>(count), simplex[k].point);
    Vertex& worst = simplex.back();
    Vertex found = at(between(centre, worst.point, -1));
    if (found.value > simplex[0].value) {
      found = std::ranges::max(found, at(between(centre, worst.point, -1 - 2 * inverse)), {},
                               &Vertex::value);
    } else if (!(found.value > simplex[count - 1].value)) {
      const Vertex& better = found.value > worst.value ? found : worst;
      Vertex nearer = at(between(centre, better.point, 0.75 - inverse / 2));
      if (!(nearer.value > better.value)) {
        for (std::size_t k = 1; k <= count; ++k)
          simplex[k] = at(between(simplex[0].point, simplex[k].point, 1 - inverse));
        continue;
      }
      found = std::move(nearer);
    }
    worst = std::move(found);
  }
}

}  // namespace plateau
