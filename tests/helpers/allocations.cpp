#include "helpers/allocations.hpp"

#include <atomic>
#include <cstdlib>
#include <new>

namespace {

// Relaxed, so that counting hides no race from the thread sanitizer.
constexpr auto kRelaxed = std::memory_order_relaxed;
std::atomic<std::size_t> count = 0;
std::atomic<std::size_t> live = 0;
std::atomic<std::size_t> failing = 0;

}  // namespace

std::size_t testing::allocation_count() { return count; }
std::size_t testing::live_allocations() { return live; }
void testing::fail_allocation(std::size_t ahead) { failing = ahead == 0 ? 0 : count + ahead; }

void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept {
  if (count.fetch_add(1, kRelaxed) + 1 == failing.load(kRelaxed)) return nullptr;
  live.fetch_add(1, kRelaxed);
  return std::malloc(size == 0 ? 1 : size);
}

void* operator new(std::size_t size) {
  void* memory = operator new(size, std::nothrow);
  if (memory == nullptr) throw std::bad_alloc();
  return memory;
}

void operator delete(void* memory) noexcept {
  if (memory != nullptr) live.fetch_sub(1, kRelaxed);
  std::free(memory);
}

void operator delete(void* memory, std::size_t /*size*/) noexcept { operator delete(memory); }
