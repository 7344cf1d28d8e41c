// The threads, instruction set and progress callback of one library call.
#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <memory>

#include "support/limits.hpp"
#include "support/options.hpp"

namespace plateau {

inline constexpr Option kThreads{
    .name = "threads",
    .type = OptionType::integer,
    .calls = kReadCall | kFitCall | kPredictCall | kSimulateCall | kAnalyseCall | kDesignCall,
    .default_value = "0",
    .minimum = 0,
    .maximum = kMaxThreads,
    .help = "Most threads to use; 0 means the available cores. It never changes a result."};

inline constexpr Option kSimd{
    .name = "simd",
    .type = OptionType::boolean,
    .default_value = "true",
    .help = "Use AVX2 where the processor has it. Results differ only in the last digits."};

/// A run of consecutive rows.
struct Range {
  std::size_t begin = 0;
  std::size_t end = 0;
  std::size_t size() const { return end - begin; }
};

class HelperThreads;

/// Helper threads start on first need and are joined by the destructor, so none outlives the call.
class Job {
 public:
  /// One thread and no callback.
  Job();
  explicit Job(OptionReader& options);
  ~Job();
  Job(const Job&) = delete;
  Job& operator=(const Job&) = delete;

  bool simd() const { return simd_; }

  /// For a task that runs beside others: no helpers and no callback.
  Job one_thread() const { return Job(simd_); }

  /// While it lives, the fractions that are reported are of piece `index` of `count` equal ones.
  class Part {
   public:
    Part(Job& job, std::size_t index, std::size_t count)
        : job_(&job), origin_(job.origin_), width_(job.width_) {
      job.width_ /= static_cast<double>(count);
      job.origin_ += job.width_ * static_cast<double>(index);
    }
    ~Part() {
      job_->origin_ = origin_;
      job_->width_ = width_;
    }
    Part(const Part&) = delete;
    Part& operator=(const Part&) = delete;

   private:
    Job* job_;
    double origin_;
    double width_;
  };

  /// Tells the caller that the next loop takes the work from fraction `from` to `to`.
  /// Throws if the caller cancels.
  void report(const char* stage, double from, double to);
  void report(const char* stage, double fraction) { report(stage, fraction, fraction); }

  /// Runs task(0) to task(count - 1) in any order, on any thread. If several throw, the error of
  /// the first is rethrown, as a serial loop would.
  void for_each(std::size_t count, const std::function<void(std::size_t)>& task);

  /// The same over [0, count) in ranges of `grain`.
  void for_ranges(std::size_t count, std::size_t grain, const std::function<void(Range)>& task);

  /// As for_each, but serial unless the tasks together cover enough `items` to repay a thread.
  void for_each_of(std::size_t count, std::size_t items,
                   const std::function<void(std::size_t)>& task);

 private:
  explicit Job(bool simd);

  void run(std::size_t count, std::size_t threads, const std::function<void(std::size_t)>& task);
  void notify(double fraction);
  void notify_if_due(double share_of_loop);

  std::size_t threads_ = 1;
  bool simd_ = true;
  ProgressFunction progress_ = nullptr;
  void* payload_ = nullptr;
  const char* stage_ = "";
  double fraction_ = 0;
  double origin_ = 0;
  double width_ = 1;
  double loop_end_ = 0;
  std::chrono::steady_clock::time_point last_notice_;
  std::unique_ptr<HelperThreads> helpers_;
};

}  // namespace plateau
