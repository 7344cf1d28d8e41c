// Counts allocations, on every thread, and can make one of them fail.
#pragma once

#include <cstddef>

namespace testing {

std::size_t allocation_count();

/// Those that have not been freed.
std::size_t live_allocations();

/// The allocation `ahead` from now throws, where 1 is the next. 0 turns that off.
void fail_allocation(std::size_t ahead);

}  // namespace testing
