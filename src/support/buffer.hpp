// Storage for arrays as long as the data.
#pragma once

#include <cstddef>
#include <limits>
#include <new>
#include <vector>

namespace plateau {

inline constexpr double kMissing = std::numeric_limits<double>::quiet_NaN();
inline constexpr double kInfinity = std::numeric_limits<double>::infinity();

void* allocate_buffer(std::size_t bytes);

/// Skips the zero fill and asks for huge pages: on large data, first touching memory costs as
/// much as the arithmetic done in it.
template <class T>
struct BufferAllocator {
  using value_type = T;

  BufferAllocator() = default;
  template <class U>
  explicit BufferAllocator(const BufferAllocator<U>& /*other*/) {}

  T* allocate(std::size_t count) { return static_cast<T*>(allocate_buffer(count * sizeof(T))); }
  void deallocate(T* memory, std::size_t /*count*/) { ::operator delete(memory); }

  template <class U>
  void construct(U* place) {
    ::new (static_cast<void*>(place)) U;
  }

  bool operator==(const BufferAllocator&) const = default;
};

/// A vector whose new elements are uninitialised unless a value is given.
template <class T>
using Buffer = std::vector<T, BufferAllocator<T>>;

}  // namespace plateau
