#include "cli/progress_bar.hpp"

#include <unistd.h>

#include <iostream>

namespace plateau::cli {
namespace {

constexpr std::size_t kBarWidth = 30;
constexpr std::size_t kStageWidth = 12;

std::chrono::steady_clock::time_point first_showing(const std::string& mode) {
  const auto now = std::chrono::steady_clock::now();
  if (mode == "always") return now;
  if (mode == "auto" && isatty(STDERR_FILENO) != 0) return now + std::chrono::milliseconds(300);
  return std::chrono::steady_clock::time_point::max();
}

}  // namespace

ProgressBar::ProgressBar(const std::string& mode) : show_from_(first_showing(mode)) {}

void ProgressBar::show(const char* stage, double fraction) {
  if (std::chrono::steady_clock::now() < show_from_) return;
  const auto filled = static_cast<std::size_t>(fraction * kBarWidth);
  std::string line = stage;
  line.resize(kStageWidth, ' ');
  line += '[' + std::string(filled, '#') + std::string(kBarWidth - filled, '.') + "] " +
          std::to_string(static_cast<int>(100 * fraction)) + "%  ";
  if (line != shown_) std::cerr << '\r' << line << std::flush;
  shown_ = line;
}

void ProgressBar::clear() {
  if (!shown_.empty())
    std::cerr << '\r' << std::string(shown_.size() + 1, ' ') << '\r' << std::flush;
  shown_.clear();
}

}  // namespace plateau::cli
