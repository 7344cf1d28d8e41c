// Comparisons that say what differed.
#pragma once

#include <doctest/doctest.h>

#include <functional>
#include <ostream>
#include <string>
#include <vector>

namespace testing {

using Numbers = std::vector<double>;
using Texts = std::vector<std::string>;

/// "" if each value is within `absolute + relative * |expected|`; otherwise the first that is not.
/// Two NaNs, or two equal infinities, match.
std::string mismatch(const Numbers& found, const Numbers& expected, double absolute,
                     double relative = 0);
std::string mismatch(double found, double expected, double absolute, double relative = 0);

/// "" if `action` throws an error whose message holds each of `phrases`; otherwise what happened.
std::string wrong_error(const std::function<void()>& action, const Texts& phrases);

}  // namespace testing

#define CHECK_CLOSE(...) CHECK_EQ(testing::mismatch(__VA_ARGS__), "")
#define CHECK_REFUSED(action, ...) \
  CHECK_EQ(testing::wrong_error([&] { static_cast<void>(action); }, {__VA_ARGS__}), "")
