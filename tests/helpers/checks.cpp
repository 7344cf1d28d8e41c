#include "helpers/checks.hpp"

#include <cmath>

#include "support/text.hpp"

namespace testing {

std::string mismatch(const Numbers& found, const Numbers& expected, double absolute,
                     double relative) {
  if (found.size() != expected.size() || found.empty()) {
    return plateau::concat(found.size(), " values, expected ", expected.size());
  }
  for (std::size_t i = 0; i < found.size(); ++i) {
    const bool same = found[i] == expected[i] || (std::isnan(found[i]) && std::isnan(expected[i]));
    const double allowed =
        absolute + (std::isfinite(expected[i]) ? relative * std::abs(expected[i]) : 0);
    if (!same && !(std::abs(found[i] - expected[i]) <= allowed)) {
      return plateau::concat("entry ", i, " is ", found[i], ", expected ", expected[i]);
    }
  }
  return "";
}

std::string mismatch(double found, double expected, double absolute, double relative) {
  return mismatch(Numbers{found}, Numbers{expected}, absolute, relative);
}

std::string wrong_error(const std::function<void()>& action, const Texts& phrases) {
  try {
    action();
  } catch (const std::exception& error) {
    const std::string message = error.what();
    for (const std::string& phrase : phrases) {
      if (message.find(phrase) == std::string::npos)
        return plateau::concat("no '", phrase, "' in: ", message);
    }
    return "";
  }
  return "no error";
}

}  // namespace testing
