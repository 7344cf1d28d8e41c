// The sampler, its diagnostics and the graph determinant, against closed forms.
#include <numbers>

#include "helpers/checks.hpp"
#include "helpers/draws.hpp"
#include "numerics/graph_determinant.hpp"
#include "numerics/mixing.hpp"
#include "numerics/no_u_turn.hpp"
#include "numerics/samplers.hpp"

using namespace testing;

namespace {

/// Four chains of a stationary autoregression, of which the last is then changed.
Numbers autoregressions(double correlation, double last_shift, double last_scale) {
  Draws draws(5);
  Numbers values;
  for (int chain = 0; chain < 4; ++chain) {
    double x = draws.normal();
    for (int step = 0; step < 5'000; ++step) {
      x = correlation * x + std::sqrt(1 - correlation * correlation) * draws.normal();
      values.push_back(chain == 3 ? last_shift + last_scale * x : x);
    }
  }
  return values;
}

}  // namespace

TEST_CASE("the sampler learns a narrow ridge, and keeps to a wall") {
  // x is the log of an exponential, y is normal about 100 x, and z is half normal.
  const plateau::LogDensity density = [](std::span<const double> p, std::span<double> gradient) {
    const double gap = (p[1] - 100 * p[0]) / 5;
    gradient[0] = 1 - std::exp(p[0]) + 20 * gap;
    gradient[1] = -gap / 5;
    gradient[2] = -p[2];
    return p[2] < 0 ? std::nan("") : p[0] - std::exp(p[0]) - (gap * gap + p[2] * p[2]) / 2;
  };
  plateau::RandomStream random(1, 0);
  plateau::NoUTurn sampler(density, {{0, 0, 1}, {plateau::Matrix::identity(2), {1}}}, random);
  sampler.warm_up(1'000, 0.8);
  for (int step = 0; step < 1'000; ++step) sampler.step(random);
  constexpr int kSteps = 40'000;
  Numbers means(4);
  double gradients = 0;
  for (int step = 0; step < kSteps; ++step) {
    gradients += sampler.step(random).gradients;
    const std::span<const double> p = sampler.point();
    plateau::add_scaled(means, 1.0 / kSteps,
                        Numbers{p[0], std::exp(p[0]), std::pow((p[1] - 100 * p[0]) / 5, 2), p[2]});
  }
  CHECK_CLOSE(means, {-std::numbers::egamma, 1, 1, std::sqrt(2 / std::numbers::pi)}, 0.05);
  CHECK_LT(gradients / kSteps, 20);
}

TEST_CASE("effective sizes are those of an autoregression, and R-hat sees a chain apart") {
  const plateau::MixingJudge judge(4, 5'000);
  for (const double correlation : {0.0, 0.5, 0.9}) {
    Numbers values = autoregressions(correlation, 0, 1);
    const plateau::Mixing mixing = judge(values);
    CHECK_CLOSE(mixing.bulk_size, 20'000 * (1 - correlation) / (1 + correlation), 0, 0.15);
    CHECK_LT(mixing.r_hat, 1.01);
    for (double& value : values) value = std::exp(3 * value);
    CHECK_CLOSE(Numbers{judge(values).bulk_size, judge(values).tail_size},
                {mixing.bulk_size, mixing.tail_size}, 1e-6);
  }
  CHECK_GT(judge(autoregressions(0.5, 0.6, 1)).r_hat, 1.02);
  CHECK_GT(judge(autoregressions(0.5, 0, 2)).r_hat, 1.02);
  CHECK(std::isnan(judge(Numbers(20'000, 3)).r_hat));
}

TEST_CASE("a ring's determinant is the product of its eigenvalues") {
  constexpr uint32_t kNodes = 50;
  plateau::Edges edges;
  for (uint32_t node = 0; node < kNodes; ++node) edges.push_back({node, (node + 1) % kNodes});
  plateau::Job job;
  const plateau::GraphDeterminant determinant(Numbers(kNodes, 2), edges, job);
  for (const double alpha : {0.0, 0.3, 0.9, 0.999}) {
    Numbers expected(2);
    for (uint32_t k = 0; k < kNodes; ++k) {
      const double eigenvalue = std::cos(2 * std::numbers::pi * k / kNodes);
      plateau::add_scaled(
          expected, 1,
          Numbers{std::log(2 - 2 * alpha * eigenvalue), -eigenvalue / (1 - alpha * eigenvalue)});
    }
    CHECK_CLOSE(determinant(alpha)[0], expected[0], 1e-6);
    CHECK_CLOSE(determinant(alpha)[1], expected[1], 1e-4, 1e-4);
  }
}

TEST_CASE("truncated normals and gammas have their means") {
  plateau::RandomStream random(2, 0);
  for (const double x : {0.05, 0.6, 8.0}) {
    Numbers means(2);
    for (int k = 0; k < 50'000; ++k)
      plateau::add_scaled(
          means, 1.0 / 50'000,
          Numbers{plateau::draw_normal_above(random, x), plateau::draw_gamma(random, x)});
    CHECK_CLOSE(means, {std::exp(-x * x / 2 - plateau::kLogRootTwoPi) / plateau::normal_cdf(-x), x},
                0.015 * std::sqrt(x + 0.4));
  }
}
