#include "support/helper_threads.hpp"

#include <algorithm>
#include <chrono>
#include <system_error>

#ifdef __linux__
#include <sched.h>
#endif

namespace plateau {
namespace {

/// Waking a sleeping thread takes longer than most gaps between loops, so wait awake at first.
template <class Condition>
void spin_briefly_until(Condition done) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::microseconds(200);
  while (!done() && std::chrono::steady_clock::now() < deadline) std::this_thread::yield();
}

}  // namespace

std::size_t available_cores() {
#ifdef __linux__
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof(allowed), &allowed) == 0) {
    return static_cast<std::size_t>(CPU_COUNT(&allowed));
  }
#endif
  return std::max(1U, std::thread::hardware_concurrency());
}

HelperThreads::~HelperThreads() {
  {
    const std::scoped_lock lock(mutex_);
    closing_ = true;
    ++round_;
  }
  changed_.notify_all();
}

void HelperThreads::grow_to(std::size_t count) {
  try {
    while (threads_.size() < count) threads_.emplace_back([this] { serve(); });
  } catch (const std::system_error&) {
    return;  // fewer threads give the same result
  }
}

void HelperThreads::run(const std::function<void()>& own, const std::function<void()>& shared) {
  std::unique_lock lock(mutex_);
  work_ = &shared;
  ++round_;
  lock.unlock();
  changed_.notify_all();

  own();

  const auto all_idle = [this] { return busy_ == 0; };
  spin_briefly_until(all_idle);
  lock.lock();
  work_ = nullptr;
  changed_.wait(lock, all_idle);
}

void HelperThreads::serve() {
  std::size_t served = 0;
  const auto called = [&] { return round_ != served; };
  while (true) {
    spin_briefly_until(called);
    std::unique_lock lock(mutex_);
    changed_.wait(lock, called);
    if (closing_) return;
    served = round_;
    if (const auto* work = work_) {
      ++busy_;
      lock.unlock();
      (*work)();
      lock.lock();
      if (--busy_ == 0) changed_.notify_all();
    }
  }
}

}  // namespace plateau
