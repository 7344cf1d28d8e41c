// A short run of what ./dev calibrate does at length.
#include "helpers/calibration.hpp"

#include "helpers/checks.hpp"

TEST_CASE("each sampler ranks truths from its prior evenly") {
  for (const std::string& sampler : testing::kCalibratedSamplers) {
    for (const auto& entry : testing::calibrate(sampler, 80, 60)) {
      INFO(sampler, " ", entry.first);
      CHECK_GT(testing::uniformity_p_value(entry.second, 5), 1e-3);
    }
  }
}
