#include "support/job.hpp"

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>

#include "support/error.hpp"
#include "support/helper_threads.hpp"

namespace plateau {
namespace {

constexpr auto kNoticeInterval = std::chrono::milliseconds(50);
constexpr std::size_t kItemsWorthAThread = 50'000;

/// Hands out task numbers in order, and keeps the error of the lowest-numbered task that failed.
class TaskQueue {
 public:
  explicit TaskQueue(std::size_t count) : count_(count), failed_task_(count) {}

  template <class Task>
  void drain(const Task& task) noexcept {
    for (std::size_t index = next_++; index < count_; index = next_++) {
      try {
        task(index);
      } catch (...) {
        next_ = count_;
        const std::scoped_lock lock(mutex_);
        if (index < failed_task_) {
          failed_task_ = index;
          error_ = std::current_exception();
        }
      }
    }
  }

  void rethrow() const {
    if (error_) std::rethrow_exception(error_);
  }

 private:
  std::size_t count_;
  std::atomic<std::size_t> next_ = 0;
  std::mutex mutex_;
  std::size_t failed_task_;
  std::exception_ptr error_;
};

}  // namespace

Job::Job(OptionReader& options)
    : threads_(static_cast<std::size_t>(options.number(kThreads))),
      simd_(options.boolean(kSimd)),
      progress_(options.options().progress),
      payload_(options.options().progress_payload) {
  if (threads_ == 0) threads_ = available_cores();
}

Job::Job() = default;
Job::Job(bool simd) : simd_(simd) {}
Job::~Job() = default;

void Job::report(const char* stage, double from, double to) {
  stage_ = stage;
  fraction_ = std::clamp(origin_ + width_ * from, loop_end_, 1.0);
  loop_end_ = std::clamp(origin_ + width_ * to, fraction_, 1.0);
  notify(fraction_);
}

void Job::notify(double fraction) {
  if (progress_ == nullptr) return;
  last_notice_ = std::chrono::steady_clock::now();
  if (progress_(payload_, stage_, fraction) != 0) {
    fail(Fault::cancelled, "Cancelled by the progress callback.");
  }
}

void Job::notify_if_due(double share_of_loop) {
  if (progress_ != nullptr && std::chrono::steady_clock::now() - last_notice_ > kNoticeInterval) {
    notify(fraction_ + share_of_loop * (loop_end_ - fraction_));
  }
}

void Job::run(std::size_t count, std::size_t threads,
              const std::function<void(std::size_t)>& task) {
  TaskQueue queue(count);
  // Only the calling thread runs the callback: hosts such as R and the JVM need that.
  const auto own_share = [&] {
    queue.drain([&](std::size_t index) {
      notify_if_due(static_cast<double>(index) / static_cast<double>(count));
      task(index);
    });
  };
  if (std::min(count, threads) <= 1) {
    own_share();
  } else {
    if (!helpers_) helpers_ = std::make_unique<HelperThreads>();
    helpers_->grow_to(std::min(count, threads) - 1);
    helpers_->run(own_share, [&] { queue.drain(task); });
  }
  fraction_ = loop_end_;
  queue.rethrow();
}

void Job::for_each(std::size_t count, const std::function<void(std::size_t)>& task) {
  run(count, threads_, task);
}

void Job::for_each_of(std::size_t count, std::size_t items,
                      const std::function<void(std::size_t)>& task) {
  run(count, items < kItemsWorthAThread ? 1 : threads_, task);
}

void Job::for_ranges(std::size_t count, std::size_t grain, const std::function<void(Range)>& task) {
  for_each((count + grain - 1) / grain,
           [&](std::size_t index) { task({index * grain, std::min(count, (index + 1) * grain)}); });
}

}  // namespace plateau
