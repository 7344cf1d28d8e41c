// Each family's formula for a pack of rows. Only *.simd.cpp files include this.
#pragma once

#include "distributions/distribution.hpp"
#include "numerics/pack.hpp"

namespace plateau {
PLATEAU_ISA_BEGIN

using PackExpander = void (*)(Knots knots, const Time<Pack>& t, const Pack* parameters,
                              Expansion<Pack>& log_survival, Expansion<Pack>& log_hazard);

/// Without `second_order`, it may leave the Hessians unset.
PackExpander pack_expander(const Distribution& distribution, bool second_order);

PLATEAU_ISA_END
}  // namespace plateau
