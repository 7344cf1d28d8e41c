#include "helpers/allocations.hpp"

#include <cstdlib>
#include <new>

namespace {

thread_local std::size_t count = 0;
thread_local std::size_t failing = 0;

}  // namespace

std::size_t testing::allocation_count() { return count; }
void testing::fail_allocation(std::size_t ahead) { failing = ahead == 0 ? 0 : count + ahead; }

void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept {
  return ++count == failing ? nullptr : std::malloc(size == 0 ? 1 : size);
}

void* operator new(std::size_t size) {
  void* memory = operator new(size, std::nothrow);
  if (memory == nullptr) throw std::bad_alloc();
  return memory;
}

void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t /*size*/) noexcept { std::free(memory); }
