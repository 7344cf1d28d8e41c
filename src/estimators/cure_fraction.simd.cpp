#include "estimators/cure_fraction.hpp"

#include "numerics/pack.hpp"

namespace plateau {
PLATEAU_ISA_BEGIN
namespace {

[[gnu::flatten]] void cure_probabilities(Link link, std::size_t count, BlockValues& values,
                                         BlockValues& slopes) {
  for (std::size_t i = 0; i < count; i += kLanes) {
    const Taylor<Pack> log_cured = log_incidence(link, Pack::load(&values[i], count - i)).upper;
    const Pack cure = exp(log_cured.value);
    cure.store(&values[i]);
    (cure * log_cured.slope).store(&slopes[i]);
  }
}

}  // namespace
PLATEAU_ISA_END

template <>
void compiled_cure_probabilities<PLATEAU_THIS_ISA>(Link link, std::size_t count,
                                                   BlockValues& values, BlockValues& slopes) {
  cure_probabilities(link, count, values, slopes);
}

}  // namespace plateau
