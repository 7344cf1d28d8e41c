#include "support/buffer.hpp"

#include <memory>

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace plateau {

void* allocate_buffer(std::size_t bytes) {
  void* memory = ::operator new(bytes);
#ifdef __linux__
  constexpr std::size_t kHugePage = std::size_t{2} << 20U;
  void* first_page = memory;
  if (std::align(kHugePage, kHugePage, first_page, bytes) != nullptr) {
    madvise(first_page, bytes / kHugePage * kHugePage, MADV_HUGEPAGE);  // only a hint
  }
#endif
  return memory;
}

}  // namespace plateau
