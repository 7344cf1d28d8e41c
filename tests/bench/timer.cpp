// Times one task through the C API, for bench.R:
//   plateau_timer SECONDS TASK DATA.csv [fit option=value...] [-- task option=value...]
// The tasks are read, fit, compare, predict, score, simulate, evaluate, report, save, load, and any
// analysis by its name. The task is repeated until SECONDS have passed.
// Prints the median seconds, then a second figure: the peak working memory over the size of the
// table, or for hard_wired, which is score, the seconds of a hand-written loop.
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
double median_seconds(double budget, const Task& task) {
  using Clock = std::chrono::steady_clock;
  std::vector<double> seconds;
  for (double spent = 0; spent < budget; spent += seconds.back()) {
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

template <class Task>
std::pair<double, double> seconds_and_memory(double budget, const plateau::Table& data,
                                             const Task& task) {
  malloc_trim(0);
  std::ofstream("/proc/self/clear_refs") << "5";  // resets the peak
  const double before = status_bytes("VmRSS:");
  const double seconds = median_seconds(budget, task);
  const auto cells = static_cast<double>(data.row_count() * data.column_names().size());
  return {seconds, (status_bytes("VmHWM:") - before) / (cells * sizeof(double))};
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

std::pair<double, double> time_scoring(double budget, const plateau::Model& model,
                                       const plateau::Table& data, const plateau::Options& options,
                                       bool beside_hard_wired) {
  const plateau::Scorer scorer(model, options);
  const std::vector<std::string> names = scorer.input_names();
  const std::size_t rows = data.row_count();
  std::vector<double> patients(rows * names.size());
  for (std::size_t j = 0; j < names.size(); ++j) {
    const std::vector<double> column = data.numbers(names[j]);
    for (std::size_t i = 0; i < rows; ++i) patients[i * names.size() + j] = column[i];
  }

  std::vector<double> ours(scorer.output_count());
  std::vector<int32_t> statuses(ours.size());
  const auto per_patient = [&](auto score) {
    const double seconds = median_seconds(budget, [&] {
      for (std::size_t i = 0; i < rows; ++i) score(&patients[i * names.size()]);
    });
    return seconds / static_cast<double>(rows);
  };
  const double library = per_patient([&](const double* x) {
    plateau_scorer_score(scorer.handle(), x, std::ssize(names), ours.data(), nullptr, nullptr,
                         statuses.data(), std::ssize(ours));
  });
  if (!beside_hard_wired) return {library, 0};

  std::vector<double> times = model.predict(data, options).numbers("time");
  times.resize(ours.size());
  const HardWired formula = hard_wire(model, names.size(), times);
  std::vector<double> theirs(ours.size());
  const double by_hand = per_patient([&](const double* x) { formula.score(x, theirs.data()); });
  if (!(std::abs(ours.back() - theirs.back()) < 1e-10)) throw std::runtime_error("scores differ");
  return {library, by_hand};
}

std::pair<double, double> run(const std::vector<std::string>& arguments) {
  plateau::Options fitting;
  plateau::Options asking;
  plateau::Options* target = &fitting;
  for (const std::string& argument : std::span(arguments).subspan(4)) {
    const std::size_t equals = argument.find('=');
    if (argument == "--") {
      target = &asking;
    } else {
      target->set(argument.substr(0, equals), argument.substr(equals + 1));
    }
  }
  const double budget = std::stod(arguments[1]);
  const std::string& task = arguments[2];
  const plateau::Table data = plateau::Table::read_csv(arguments[3]);
  const auto time = [&](const auto& call) { return seconds_and_memory(budget, data, call); };
  if (task == "read") return time([&] { plateau::Table::read_csv(arguments[3], fitting); });
  if (task == "fit") return time([&] { plateau::Model::fit(data, fitting).table("coefficients"); });
  if (task == "compare") return time([&] { plateau::compare(data, fitting); });
  if (task == "covariate_test") return time([&] { plateau::analyse(task, data, asking); });

  const plateau::Model model = plateau::Model::fit(data, fitting);
  if (task == "predict") return time([&] { model.predict(data, asking); });
  if (task == "simulate") return time([&] { model.simulate(data, asking); });
  if (task == "evaluate") return time([&] { model.evaluate(data, asking); });
  if (task == "report") return time([&] { model.report(data, asking); });
  if (task == "save") return time([&] { model.save_to_text(); });
  if (task == "load")
    return time([text = model.save_to_text()] { plateau::Model::load_from_text(text); });
  if (task == "score" || task == "hard_wired")
    return time_scoring(budget, model, data, asking, task == "hard_wired");
  return time([&] { model.analyse(task, data, asking); });
}

}  // namespace

int main(int argc, char** argv) {
  try {
    if (argc < 4) throw std::runtime_error("give seconds, a task and a CSV file");
    const auto [seconds, other] = run({argv, argv + argc});
    std::cout << seconds << ' ' << other << '\n';
    return 0;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
