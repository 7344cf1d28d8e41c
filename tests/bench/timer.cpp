// Times one task through the C API, for bench.R:
//   plateau_timer TASK DATA.csv [fit option=value...] [-- task option=value...]
// The tasks are read, fit, predict, score, evaluate, report and covariate_test.
// Prints the median seconds, then a second figure: for fit, its working memory over the size of the
// table; for score, the seconds of a hard-wired loop.
#include <malloc.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <fstream>
#include <iostream>
#include <span>

#include "plateau/plateau.hpp"

namespace {

template <class Task>
double median_seconds(Task task) {
  using Clock = std::chrono::steady_clock;
  std::vector<double> seconds;
  const auto deadline = Clock::now() + std::chrono::seconds(1);
  while (seconds.size() < 3 || Clock::now() < deadline) {
    const auto start = Clock::now();
    task();
    seconds.push_back(std::chrono::duration<double>(Clock::now() - start).count());
  }
  std::ranges::sort(seconds);
  return seconds[seconds.size() / 2];
}

double status_bytes(const std::string& field) {
  std::ifstream status("/proc/self/status");
  std::string word;
  while (status >> word && word != field) continue;
  double kilobytes = 0;
  status >> kilobytes;
  return 1024 * kilobytes;
}

double working_memory_ratio(const plateau::Table& data, const plateau::Options& options) {
  malloc_trim(0);
  std::ofstream("/proc/self/clear_refs") << "5";  // resets the peak
  const double before = status_bytes("VmRSS:");
  plateau::Model::fit(data, options);
  const auto cells = static_cast<double>(data.row_count() * data.column_names().size());
  return (status_bytes("VmHWM:") - before) / (cells * sizeof(double));
}

/// The logistic/Cox mixture as an engineer would code it by hand, with the baseline looked up once.
struct HardWired {
  std::vector<double> incidence;
  std::vector<double> latency;
  std::vector<double> baseline;  ///< at each time; none to score the cure probability

  [[gnu::noinline]] void score(const double* x, double* out) const {
    double a = incidence[0];
    for (std::size_t j = 0; j < latency.size(); ++j) a += incidence[j + 1] * x[j];
    const double cure = out[0] = 1 / (1 + std::exp(a));
    if (baseline.empty()) return;
    double b = 0;
    for (std::size_t j = 0; j < latency.size(); ++j) b += latency[j] * x[j];
    const double ratio = std::exp(b);
    for (const double hazard : baseline) *out++ = cure + (1 - cure) * std::exp(-hazard * ratio);
  }
};

HardWired hard_wire(const plateau::Model& model, std::size_t inputs,
                    const std::vector<double>& times) {
  const std::vector<double> all = model.table("coefficients").numbers("estimate");
  const auto split = all.begin() + static_cast<std::ptrdiff_t>(inputs) + 1;
  HardWired formula{{all.begin(), split}, {split, all.end()}, {}};
  const std::vector<double> steps = model.table("baseline").numbers("time");
  const std::vector<double> hazards = model.table("baseline").numbers("cumulative_hazard");
  for (const double time : times) {
    if (std::isnan(time)) continue;
    const auto taken = std::ranges::upper_bound(steps, time) - steps.begin();
    formula.baseline.push_back(hazards.at(static_cast<std::size_t>(taken) - 1));
  }
  return formula;
}

std::pair<double, double> time_scoring(const plateau::Model& model, const plateau::Table& data,
                                       const plateau::Options& options) {
  const plateau::Scorer scorer(model, options);
  const std::vector<std::string> names = scorer.input_names();
  const std::size_t rows = data.row_count();
  std::vector<double> patients(rows * names.size());
  for (std::size_t j = 0; j < names.size(); ++j) {
    const std::vector<double> column = data.numbers(names[j]);
    for (std::size_t i = 0; i < rows; ++i) patients[i * names.size() + j] = column[i];
  }
  std::vector<double> times = model.predict(data, options).numbers("time");
  times.resize(scorer.output_count());
  const HardWired formula = hard_wire(model, names.size(), times);

  std::vector<double> ours(times.size());
  std::vector<double> theirs(times.size());
  std::vector<int32_t> statuses(times.size());
  const auto per_patient = [&](auto score) {
    const double seconds = median_seconds([&] {
      for (std::size_t i = 0; i < rows; ++i) score(&patients[i * names.size()]);
    });
    return seconds / static_cast<double>(rows);
  };
  const double library = per_patient([&](const double* x) {
    plateau_scorer_score(scorer.handle(), x, std::ssize(names), ours.data(), nullptr, nullptr,
                         statuses.data(), std::ssize(ours));
  });
  const double by_hand = per_patient([&](const double* x) { formula.score(x, theirs.data()); });
  if (!(std::abs(ours.back() - theirs.back()) < 1e-10)) throw std::runtime_error("scores differ");
  return {library, by_hand};
}

std::pair<double, double> run(const std::vector<std::string>& arguments) {
  plateau::Options fitting;
  plateau::Options predicting;
  plateau::Options* target = &fitting;
  for (const std::string& argument : std::span(arguments).subspan(3)) {
    const std::size_t equals = argument.find('=');
    if (argument == "--") {
      target = &predicting;
    } else {
      target->set(argument.substr(0, equals), argument.substr(equals + 1));
    }
  }
  const std::string& task = arguments[1];
  const auto read = [&] { return plateau::Table::read_csv(arguments[2], fitting); };
  if (task == "read") return {median_seconds(read), 0};
  const plateau::Table data = read();
  if (task == "fit") {
    const double memory = working_memory_ratio(data, fitting);
    return {median_seconds([&] { plateau::Model::fit(data, fitting).table("coefficients"); }),
            memory};
  }
  if (task == "covariate_test")
    return {median_seconds([&] { plateau::analyse(task, data, fitting); }), 0};
  const plateau::Model model = plateau::Model::fit(data, fitting);
  if (task == "evaluate") return {median_seconds([&] { model.evaluate(data, predicting); }), 0};
  if (task == "report") return {median_seconds([&] { model.report(data, predicting); }), 0};
  if (task == "score") return time_scoring(model, data, predicting);
  return {median_seconds([&] { model.predict(data, predicting); }), 0};
}

}  // namespace

int main(int argc, char** argv) {
  try {
    if (argc < 3) throw std::runtime_error("give a task and a CSV file");
    const auto [seconds, other] = run({argv, argv + argc});
    std::cout << seconds << ' ' << other << '\n';
    return 0;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
