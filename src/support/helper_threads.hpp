// Threads that wait between the parallel loops of one call.
#pragma once

#include <atomic>
#include <condition_variable>
#include <cstddef>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace plateau {

/// The cores this process may run on.
std::size_t available_cores();

class HelperThreads {
 public:
  HelperThreads() = default;
  ~HelperThreads();
  HelperThreads(const HelperThreads&) = delete;
  HelperThreads& operator=(const HelperThreads&) = delete;

  /// Starts threads until there are `count`, or the system has no more to give.
  void grow_to(std::size_t count);

  /// Runs `own` here while idle helpers run `shared`, and returns when all have finished.
  /// A helper that wakes after `own` is done skips its turn. Neither function may throw.
  void run(const std::function<void()>& own, const std::function<void()>& shared);

 private:
  void serve();

  std::mutex mutex_;
  std::condition_variable changed_;
  const std::function<void()>* work_ = nullptr;
  std::atomic<std::size_t> round_ = 0;
  std::atomic<std::size_t> busy_ = 0;
  bool closing_ = false;
  std::vector<std::jthread> threads_;  // last, so that they are joined first
};

}  // namespace plateau
