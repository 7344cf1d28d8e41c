// Calls that run out of memory, or are cancelled, at each point in turn. Every one must give an
// error code, leak nothing, and leave its handles as good as before.
#include <filesystem>

#include "helpers/allocations.hpp"
#include "helpers/fits.hpp"

using namespace testing;

namespace {

/// Makes one C call and frees its result, with no allocation of its own.
using Call = std::function<plateau_status(const plateau_options*)>;

struct Step {
  std::string name;
  Call call;
  Settings settings = {};
};

template <class Handle, class Make>
Call discarding(void (*release)(Handle*), Make make) {
  return [=](const plateau_options* options) {
    Handle* result = nullptr;
    const plateau_status status = make(options, &result);
    const bool is_consistent = (result != nullptr) == (status == PLATEAU_OK);
    release(result);
    return is_consistent ? status : PLATEAU_ERROR_INTERNAL;
  };
}

/// Tries every point, or `most` of them spread evenly.
template <class Attempt>
void at_each_point(std::size_t points, std::size_t most, Attempt attempt) {
  for (std::size_t point = 1; point <= points; point += (points - 1) / most + 1) {
    const std::size_t live = live_allocations();
    const bool ended_well = attempt(point);
    const std::size_t left = live_allocations();
    INFO("at point ", point, " of ", points);
    REQUIRE(ended_well);
    REQUIRE_EQ(left, live);
  }
}

void starve(const Step& step, std::size_t most) {
  const plateau::Options options = options_of(step.settings);
  REQUIRE_EQ(step.call(options.handle()), PLATEAU_OK);  // which also fills any static table
  const std::size_t before = allocation_count();
  step.call(options.handle());
  at_each_point(allocation_count() - before, most, [&](std::size_t point) {
    fail_allocation(point);
    const plateau_status status = step.call(options.handle());
    fail_allocation(0);
    return status == PLATEAU_ERROR_MEMORY || status == PLATEAU_OK;  // a stable sort can do without
  });
}

void cancel(const Step& step, std::size_t most) {
  plateau::Options options = options_of(step.settings);
  std::size_t reports = 0;
  std::size_t fatal = 0;
  options.set_progress([&](const char*, double) { return ++reports != fatal; });
  step.call(options.handle());
  at_each_point(reports, most, [&](std::size_t point) {
    reports = 0;
    fatal = point;
    const plateau_status status = step.call(options.handle());
    return status == (reports < fatal ? PLATEAU_OK : PLATEAU_CANCELLED);  // some reports are timed
  });
}

void interrupt_everywhere(const Settings& settings, std::size_t most) {
  Columns columns = Truth{}.simulate(80, 3);
  for (int row = 0; row < 80; ++row) columns["centre"].push_back(row % 4);
  const Table data = table_of(columns);
  const Table patients = table_of(select_rows(columns, {0, 1}));
  const Model model = fit(data, settings);
  const std::string csv = data.format("csv");
  const std::string saved = model.save_to_text();
  const std::string path = (std::filesystem::current_path() / "interrupted.json").string();
  const std::vector<Step> steps{
      {"read", discarding(plateau_table_free,
                          [&](auto* options, auto** out) {
                            return plateau_table_parse_csv(csv.data(), std::ssize(csv), options,
                                                           out);
                          })},
      {"fit",
       discarding(
           plateau_model_free,
           [&](auto* options, auto** out) { return plateau_fit(data.handle(), options, out); }),
       settings},
      {"predict",
       discarding(plateau_table_free,
                  [&](auto* options, auto** out) {
                    return plateau_predict(model.handle(), patients.handle(), options, out);
                  }),
       {{"times", "1, 2"}}},
      {"evaluate",
       discarding(plateau_table_free,
                  [&](auto* options, auto** out) {
                    return plateau_evaluate(model.handle(), data.handle(), options, out);
                  }),
       {{"times", "1"}}},
      {"save", [&](auto* /*options*/) { return plateau_model_save(model.handle(), path.c_str()); }},
      {"load", discarding(plateau_model_free, [&](auto* /*options*/, auto** out) {
         return plateau_model_load(path.c_str(), out);
       })}};
  for (const Step& step : steps) {
    INFO(step.name);
    starve(step, most);
    cancel(step, most);
  }
  CHECK(Model::load(path).save_to_text() == saved);
  CHECK(model.save_to_text() == saved);
  CHECK(fit(data, settings).save_to_text() == saved);
  std::filesystem::remove(path);
}

}  // namespace

TEST_CASE("the Cox and Weibull mixtures survive an interruption at every point") {
  for (const char* latency : {"cox", "weibull"}) {
    INFO(latency);
    interrupt_everywhere(both_parts("arm + age") + Settings{{"latency_model", latency}}, SIZE_MAX);
  }
}

TEST_CASE("the other estimators survive one at forty points, some on helper threads") {
  for (const Settings& more : std::vector<Settings>{
           {{"bootstrap", "20"}},
           {{"penalty", "lasso"}, {"path_length", "3"}},
           {{"penalty", "firth"}},
           {{"ties", "efron"}, {"strata", "centre"}},
           {{"latency_model", "aft_rank"}},
           {{"incidence_model", "tree"}},
           {{"incidence_model", "kernel"}, {"allow_patient_data", "true"}},
           {{"method", "laplace"}},
           {{"latency_model", "exponential"}, {"cluster", "centre"}, {"random_effects", "latency"}},
           {{"method", "mcmc"},
            {"chains", "2"},
            {"chain_length", "20"},
            {"warm_up", "100"},
            {"cluster", "centre"},
            {"neighbours", source_path("tests/data/neighbours.csv")}}}) {
    INFO(more.rbegin()->first, " ", more.rbegin()->second);
    interrupt_everywhere(both_parts("age") + Settings{{"threads", "3"}} + more, 40);
  }
}
