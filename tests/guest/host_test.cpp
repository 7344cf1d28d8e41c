// The library as a guest in someone else's process.
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cfenv>
#include <clocale>
#include <cmath>
#include <filesystem>
#include <thread>

#include "helpers/fits.hpp"

using namespace testing;

namespace {

// The thread sanitizer has a thread of its own, and cannot start others after a fork.
#ifdef __has_feature
constexpr bool kCanFork = !__has_feature(thread_sanitizer);
#else
constexpr bool kCanFork = true;
#endif

/// Reads, fits on several threads, saves, loads and predicts. Returns all that it printed.
std::string whole_job() {
  const Table data = Table::parse_csv(table_of(Truth{}.simulate(5000, 1)).format("csv"));
  const Model model = fit(data, both_parts("arm + I(age * 0.5)") + Settings{{"threads", "3"}});
  const Model loaded = Model::load_from_text(model.save_to_text());
  const Model general = fit(data, {{"latency_model", "gengamma"}, {"latency", "arm"}});
  const Table mean = predict(general, table_of({{"arm", {1}}}), {{"quantity", "uncured_mean"}});
  return mean.format("csv") + loaded.summary() + loaded.summary("json") +
         predict(loaded, data, {{"times", "1.5"}}).format("csv");
}

/// Wide enough for its cross-products to go through OpenBLAS.
Numbers wide_fit() {
  Columns data = Truth{}.simulate(1500, 1);
  for (uint64_t j = 0; j < 100; ++j)
    data["z" + std::to_string(j)] = Truth{}.simulate(1500, j + 2)["age"];
  return estimates(fit(table_of(data), {{"structure", "none"}, {"latency", "."}}));
}

std::ptrdiff_t thread_count() {
  using Entries = std::filesystem::directory_iterator;
  return std::distance(Entries("/proc/self/task"), Entries());
}

}  // namespace

TEST_CASE("no thread outlives a call, and a forked child still works, silently" *
          doctest::skip(!kCanFork)) {
  const std::string expected = whole_job();
  const Numbers wide = wide_fit();
  std::this_thread::sleep_for(std::chrono::milliseconds(50));  // the kernel reaps after the join
  CHECK_EQ(thread_count(), 1);

  std::array<int, 2> pipe_ends{};
  REQUIRE_EQ(pipe(pipe_ends.data()), 0);
  const pid_t child = fork();
  if (child == 0) {
    alarm(60);
    dup2(pipe_ends[1], STDOUT_FILENO);
    dup2(pipe_ends[1], STDERR_FILENO);
    _exit(whole_job() == expected && wide_fit() == wide ? 0 : 1);
  }
  close(pipe_ends[1]);
  char printed = 0;
  CHECK_EQ(read(pipe_ends[0], &printed, 1), 0);
  close(pipe_ends[0]);
  int status = -1;
  waitpid(child, &status, 0);
  CHECK_EQ(status, 0);
}

TEST_CASE("a 512 KiB stack is enough") {
  std::pair<std::string, Numbers> found;
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, std::size_t{512} * 1024);
  pthread_t thread{};
  const auto work = [](void* out) -> void* {
    *static_cast<decltype(found)*>(out) = {whole_job(), wide_fit()};
    return nullptr;
  };
  REQUIRE_EQ(pthread_create(&thread, &attributes, work, &found), 0);
  pthread_join(thread, nullptr);
  pthread_attr_destroy(&attributes);
  CHECK(found == std::pair(whole_job(), wide_fit()));
}

TEST_CASE("a decimal-comma locale changes nothing, and is left alone") {
  const std::string expected = whole_job();
  // NOLINTBEGIN(concurrency-mt-unsafe): this is what hosts do
  REQUIRE(std::setlocale(LC_ALL, "de_DE.UTF-8") != nullptr);
  const std::string found = whole_job();
  CHECK_EQ(std::string(std::localeconv()->decimal_point), ",");
  std::setlocale(LC_ALL, "C");
  // NOLINTEND(concurrency-mt-unsafe)
  CHECK(found == expected);
}

TEST_CASE("a host that traps floating-point faults is not tripped, and keeps its traps") {
  const Table data = awkward("21");
  const plateau::Options options = options_of(both_parts("arm + age"));
  constexpr int kTraps = FE_INVALID | FE_OVERFLOW | FE_DIVBYZERO;
  std::feclearexcept(FE_ALL_EXCEPT);
  const bool can_trap = feenableexcept(kTraps) != -1;
  const Model model = plateau::Model::fit(data, options);
  const std::string summary = model.summary();
  const plateau::Scorer scorer(model, {{"times", "0, 1, 50"}});
  plateau::Scores scores;
  scorer.score({1, 1e6}, scores, true);
  scorer.score({1, NAN}, scores);
  CHECK_EQ(fedisableexcept(FE_ALL_EXCEPT), can_trap ? kTraps : 0);
  CHECK_FALSE(summary.empty());
}

TEST_CASE("threads may fit at once, share a model, and keep their own errors") {
  const Numbers wide = wide_fit();
  const Table data = awkward("00");
  const Model model = fit(data, both_parts("arm + age"));
  const Numbers expected = predict(model, data, {{"times", "1"}}).numbers("lower");
  std::array<bool, 8> agreed{};
  {
    std::vector<std::jthread> threads;
    threads.reserve(agreed.size());
    for (std::size_t i = 0; i < agreed.size(); ++i) {
      threads.emplace_back([&, i] {
        const std::string name = "table" + std::to_string(i);
        plateau_table* table = nullptr;
        plateau_model_table(model.handle(), name.c_str(), &table);
        agreed[i] = wide_fit() == wide &&
                    predict(model, data, {{"times", "1"}}).numbers("lower") == expected &&
                    std::string(plateau_last_error()).find(name) != std::string::npos;
      });
    }
  }
  CHECK_EQ(std::ranges::count(agreed, true), agreed.size());
}

TEST_CASE("progress rises to 1 on the caller's thread, and any report can cancel") {
  const Table data = table_of(Truth{}.simulate(20'000, 1));
  plateau::Options options = options_of(both_parts("arm + age"));
  Numbers fractions;
  bool on_caller = true;
  options.set_progress([&, caller = std::this_thread::get_id()](const char*, double fraction) {
    on_caller &= std::this_thread::get_id() == caller;
    fractions.push_back(fraction);
    return true;
  });
  const Model model = plateau::Model::fit(data, options);
  CHECK(on_caller);
  CHECK(std::ranges::is_sorted(fractions));
  CHECK_EQ(fractions.back(), 1);
  REQUIRE_GE(fractions.size(), 10);

  for (int allowed = 0; allowed < 10; ++allowed) {
    options.set_progress([left = allowed](const char*, double) mutable { return left-- > 0; });
    plateau_model* cancelled = nullptr;
    CHECK_EQ(plateau_fit(data.handle(), options.handle(), &cancelled), PLATEAU_CANCELLED);
    CHECK(cancelled == nullptr);
  }
  options.set_progress([](const char*, double) { return false; });
  CHECK_REFUSED(model.predict(data, options), "Cancelled");
  CHECK_REFUSED(Table::parse_csv("a\n1", options), "Cancelled");
}
