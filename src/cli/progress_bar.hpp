// A one-line progress bar on standard error.
#pragma once

#include <chrono>
#include <string>

namespace plateau::cli {

class ProgressBar {
 public:
  /// `mode` is "always", "never", or "auto": on a terminal, once the work has taken a while.
  explicit ProgressBar(const std::string& mode);
  ~ProgressBar() { clear(); }
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;

  void show(const char* stage, double fraction);
  void clear();

 private:
  std::chrono::steady_clock::time_point show_from_;
  std::string shown_;
};

}  // namespace plateau::cli
