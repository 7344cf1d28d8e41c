#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

#include "helpers/checks.hpp"
#include "model/link.hpp"
#include "numerics/block_kernels.hpp"
#include "numerics/natural_spline.hpp"
#include "numerics/sort.hpp"
#include "numerics/weighted_quantiles.hpp"

using namespace plateau;
using testing::Numbers;

TEST_CASE("the natural spline basis is R's, inside and beyond its knots") {
  // splines::ns(c(0.5, 1, 2, 2.5, 4, 7, 9, 10), 3), at 0, 3, 9.5 and 12.
  const Numbers inner =
      weighted_quantiles({{0.5, 1}, {1, 1}, {2, 1}, {2.5, 1}, {4, 1}, {7, 1}, {9, 1}, {10, 1}},
                         Numbers{1.0 / 3, 2.0 / 3});
  CHECK_CLOSE(inner, {13.0 / 6, 6}, 1e-14);
  Numbers values;
  for (const PiecewiseCubic& function :
       natural_spline_basis(Numbers{0.5, inner[0], inner[1], 10})) {
    for (const double x : {0.0, 3.0, 9.5, 12.0}) values.push_back(function(x));
  }
  CHECK_CLOSE(values,
              {0.05530672085142, -0.01890417894157, -0.00929432511482, -0.68694096601073,
               -0.163615715852, 0.547699933632, 0.400256070141, 0.532200357782, 0.108308995001,
               -0.360933284622, 0.608618322163, 1.154740608229},
              1e-10);
}

TEST_CASE("the normal distribution holds its digits in the tails") {
  CHECK_CLOSE(normal_quantile(0.975), 1.959963984540054, 1e-14);
  CHECK_CLOSE(normal_quantile(1e-300), -37.0470962993612, 1e-11);
  CHECK_CLOSE(log_normal_cdf(-40), -804.6084420137538, 0, 1e-14);
  CHECK_CLOSE(log_normal_cdf(10), -7.619853024160527e-24, 0, 1e-12);
}

TEST_CASE("each link's logs, derivatives and inverse agree") {
  for (const Link link : {Link::logit, Link::probit, Link::cloglog, Link::loglog}) {
    for (const double a : {-70.0, -41.0, -6.0, -0.3, 0.0, 1.7, 5.0, 41.0, 70.0}) {
      INFO(static_cast<int>(link), " at ", a);
      constexpr double kStep = 1e-6;
      const LogTails<double> at = log_incidence(link, a);
      CHECK_CLOSE(std::exp(at.upper.value), cure_probability(link, a), 0, 1e-12);
      CHECK_CLOSE(std::exp(at.upper.value) + std::exp(at.lower.value), 1, 1e-15);
      for (const auto tail : {&LogTails<double>::lower, &LogTails<double>::upper}) {
        const Taylor<double> before = log_incidence(link, a - kStep).*tail;
        const Taylor<double> after = log_incidence(link, a + kStep).*tail;
        CHECK_CLOSE((at.*tail).slope, (after.value - before.value) / (2 * kStep), 0, 1e-6);
        CHECK_CLOSE((at.*tail).bend, (after.slope - before.slope) / (2 * kStep), 1e-9, 1e-5);
      }
      if (std::abs(a) < 2)
        CHECK_CLOSE(predictor_for_cure(link, cure_probability(link, a)), a, 1e-13);
    }
  }
}

TEST_CASE("rows sort as a stable sort would, whatever the spread of the values") {
  std::mt19937_64 engine(1);
  for (const int spread : {0, 3, 600}) {
    Numbers values{0.0, -0.0};
    while (values.size() < 20'000) {
      values.push_back(std::ldexp(static_cast<double>(engine() % 5000),
                                  static_cast<int>(engine() % 2) * spread));
    }
    Buffer<uint32_t> rows(values.size());
    std::iota(rows.begin(), rows.end(), 0U);
    Job job;
    const SortedRows sorted = sort_rows(rows, values, job);
    std::ranges::stable_sort(rows, {}, [&](uint32_t row) { return values[row]; });
    CHECK(sorted.rows == rows);
  }
}

TEST_CASE("cross-products match plain sums at every width, on each instruction set") {
  std::mt19937_64 engine(2);
  std::vector<Numbers> data(121, Numbers(kBlockRows));
  std::vector<const double*> columns;
  for (Numbers& column : data) {
    std::ranges::generate(column,
                          [&] { return static_cast<double>(engine() % 19) - 9; });  // exact sums
    columns.push_back(column.data());
  }
  const Range rows{3, 202};
  const Numbers& weights = data.back();
  for (const bool simd : {false, true}) {
    for (const std::size_t width : {1U, 2U, 5U, 7U, 12U, 120U}) {
      const Block block{std::span(columns).first(width), rows};
      Matrix found(2 * width, 2 * width);
      for (const std::size_t corner : {std::size_t{0}, width}) {
        block_kernels(choose_isa(simd))
            .add_cross(block, &weights[rows.begin], block, {&found, corner, 0});
      }
      int wrong = 0;
      for (std::size_t i = 0; i < width * width; ++i) {
        const auto [low, high] = std::minmax({i / width, i % width});
        double sum = 0;
        for (std::size_t row = rows.begin; row < rows.end; ++row)
          sum += weights[row] * data[low][row] * data[high][row];
        wrong += found(high, low) == sum && found(width + i / width, i % width) == sum ? 0 : 1;
      }
      CHECK_EQ(wrong, 0);
    }
  }
}

TEST_CASE("the vector exp and log are right outside Highway's ranges") {
  const BlockKernels& kernels = block_kernels(choose_isa(true));
  const Numbers exponents{1500, 708, -720, -2000, 1};
  Numbers found(exponents.size());
  kernels.scale_by_exp(Numbers(5, 1.0).data(), exponents.data(), 1, 1e4, 5, found.data());
  CHECK_CLOSE(found, {INFINITY, std::exp(708), std::exp(-720), 0, std::exp(1)}, 1e-320, 1e-15);
  const double one = 1;
  for (const double x : {0.0, -1.0, 1e-310, kInfinity, kMissing})
    CHECK_CLOSE(kernels.sum_of_logs(&x, &one, 1), std::log(x), 0);
}
