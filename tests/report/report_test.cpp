#include <algorithm>
#include <cmath>

#include "helpers/fits.hpp"

using namespace testing;

namespace {

bool holds(const std::string& text, const std::string& part) {
  return text.find(part) != std::string::npos;
}

/// A nomogram as a reader has it: each axis's labels and where they are drawn.
class Drawing {
 public:
  explicit Drawing(const std::string& svg) {
    for (std::size_t at = 0; (at = svg.find("<line data-part", at + 1)) != std::string::npos;) {
      const auto attribute = [&](const std::string& name) {
        const std::size_t start = svg.find(name + "=\"", at) + name.size() + 2;
        return svg.substr(start, svg.find('"', start) - start);
      };
      axes_[{attribute("data-part"), attribute("data-axis")}][attribute("data-label")] =
          std::stod(attribute("x1"));
    }
  }

  double x_of_level(const std::string& part, const std::string& axis,
                    const std::string& level) const {
    return axes_.at({part, axis}).at(level);
  }

  /// Reads between the two nearest ticks: from a value to its place or, if `from_place`, back.
  double between(const std::string& part, const std::string& axis, double known,
                 bool from_place) const {
    std::map<double, double> ticks;
    for (const auto& [label, x] : axes_.at({part, axis}))
      ticks.emplace(from_place ? x : std::stod(label), from_place ? std::stod(label) : x);
    const auto above = ticks.upper_bound(known - 1e-9) == ticks.begin()
                           ? std::next(ticks.begin())
                           : ticks.lower_bound(std::min(known, ticks.rbegin()->first));
    const auto below = std::prev(above);
    return std::lerp(below->second, above->second,
                     (known - below->first) / (above->first - below->first));
  }

  double read_off(const std::string& part, const Numbers& places,
                  const std::string& outcome) const {
    double total = 0;
    for (const double x : places) total += between(part, "Points", x, true);
    return between(part, outcome, between(part, "Total points", total, false), true);
  }

 private:
  std::map<std::pair<std::string, std::string>, std::map<std::string, double>> axes_;
};

const Texts kPlots{"kaplan_meier", "cumulative_incidence",
                   "forest",       "brier",
                   "calibration",  "roc",
                   "predictions",  "fit",
                   "diagonal",     "hazards",
                   "cox_snell",    "nomogram"};

Table with_sites(const Texts& labels) {
  Table data = table_of(Truth().simulate(900, 1));
  Texts site(900);
  for (std::size_t i = 0; i < site.size(); ++i) site[i] = labels[i % labels.size()];
  data.add_text("site", site);
  return data;
}

}  // namespace

TEST_CASE("reading patients off the drawn nomogram reproduces predict") {
  const Table data = with_sites({"north", "south", "east"});
  for (const Settings& kind :
       {Settings{}, Settings{{"latency_model", "lognormal"}, {"link", "probit"}},
        Settings{{"latency_model", "spline"}}}) {
    const Model model = fit(
        data, kind + Settings{{"incidence", "site + arm + age"}, {"latency", "arm + site * age"}});
    const Drawing drawing(model.plot("nomogram", Table(), {{"times", "1"}}));
    const Numbers cure = predict(model, data).numbers("estimate");
    const Numbers survival =
        predict(model, data, {{"quantity", "uncured_survival"}, {"times", "1"}})
            .numbers("estimate");
    const Numbers arm = data.numbers("arm");
    const Numbers age = data.numbers("age");
    for (std::size_t i = 0; i < 30; ++i) {
      const std::string site = data.text("site", i);
      const Numbers incidence{drawing.x_of_level("incidence", "site", site),
                              drawing.between("incidence", "arm", arm[i], false),
                              drawing.between("incidence", "age", age[i], false)};
      const Numbers latency{drawing.between("latency", "arm", arm[i], false),
                            drawing.between("latency", "age, if site is " + site, age[i], false)};
      CHECK_CLOSE(drawing.read_off("incidence", incidence, "Chance of being cured"), cure[i],
                  0.005);
      CHECK_CLOSE(drawing.read_off("latency", latency, "Event-free at 1, if uncured"), survival[i],
                  0.005);
    }
  }
  CHECK_REFUSED(fit(data, {{"incidence", "arm * age"}}).plot("nomogram", data), "arm and age");
}

TEST_CASE("labels stay text in every plot, table and report") {
  const Table data =
      with_sites({"<script>alert(1)</script>", "=1+1", "a|b*c \"d\" & \xEF\xBF\xBF"});
  const Model model = fit(data, both_parts("site + age"));
  Texts pages{model.report(data, {{"title", "</title><script>"}})};
  for (const std::string& name : kPlots) {
    const bool is_grouped = name == "kaplan_meier" || name == "fit" || name == "hazards";
    pages.push_back(model.plot(name, data, {{"by", is_grouped ? "site" : ""}}));
  }
  const Table effects = model.analyse("effects_table", data);
  pages.insert(pages.end(), {effects.format("html"), effects.format("markdown")});
  for (const std::string& page : pages) {
    for (const char* unwanted :
         {"<script", "& ", "\xEF\xBF\xBF", "nan", "inf,", "inf\"", "href", "src=", "url("})
      CHECK_MESSAGE(!holds(page, unwanted), unwanted);
  }
  CHECK(holds(pages[0], "&lt;script&gt;alert(1)"));
  CHECK(holds(pages.back(), "a\\|b\\*c"));
  CHECK(holds(effects.format("csv"), ",\"'=1+1\","));
}

TEST_CASE(
    "every kind of model gets a report, with its warnings first and a reason for what is left "
    "out") {
  const auto report = [](const std::string& file, const Settings& settings) {
    const Table data = awkward(file);
    const std::string page = fit(data, settings).report(data, {{"bootstrap", "20"}});
    CHECK_FALSE(holds(page, "nan"));
    CHECK_LT(page.find("<h2>Warnings"), page.find("<h2>Summary"));
    return page;
  };
  const Settings both = both_parts("arm + age");
  const Settings weibull = both + Settings{{"latency_model", "weibull"}};
  CHECK_FALSE(holds(report("00", both), "Not shown"));
  CHECK_FALSE(holds(report("00", weibull), "Not shown"));
  CHECK_FALSE(holds(report("13", {{"structure", "none"}, {"latency", "arm"}}), "Not shown"));
  CHECK(holds(report("00", weibull + Settings{{"structure", "nonmixture"}}),
              "Not shown. A nomogram needs"));
  CHECK(holds(report("27", weibull + Settings{{"entry", "entry"}}), "delayed entry"));
  CHECK(holds(report("03", {}), "no covariates"));
  CHECK(holds(report("23", both), "class=\"warning\""));
  const std::string unfollowed = report("21", both);
  CHECK_LT(unfollowed.find("plateau"), unfollowed.find("<h2>Summary"));
  CHECK(holds(fit(awkward("00"), both).report(awkward("04")),
              "not those that the model was fitted to"));
  Columns swapped = Truth().simulate(300, 1);
  const Model model = fit(table_of(swapped), both);
  for (double& arm : swapped["arm"]) arm = 1 - arm;
  CHECK(holds(model.report(table_of(swapped)), "not those that the model was fitted to"));
  CHECK(holds(report("00", both + Settings{{"latency_model", "spline"}, {"time_varying", "arm"}}),
              "Varies with time"));
  CHECK_FALSE(holds(report("00", weibull + Settings{{"fixed", "incidence:age = 0.01"}}),
                    "Not fitted alone"));
  CHECK_REFUSED(fit(awkward("00"), both).report(awkward("00"), {{"by", "absent"}}), "absent");
}

TEST_CASE("long analyses report progress that never falls, and stop when cancelled") {
  for (const std::size_t rows : {300U, 50'000U}) {
    const Table data = table_of(Truth().simulate(rows, 1));
    const Model model = fit(data, both_parts("arm + age"));
    const std::vector<std::function<void(const plateau::Options&)>> calls{
        [&](const auto& options) { Model::fit(data, options); },
        [&](const auto& options) { model.evaluate(data, options); },
        [&](const auto& options) { model.report(data, options); }};
    for (const auto& call : calls) {
      Numbers seen;
      plateau::Options options{{"bootstrap", "2"}};
      call(options.set_progress([&](const char*, double fraction) {
        seen.push_back(fraction);
        return true;
      }));
      CHECK(std::ranges::is_sorted(seen));
      CHECK_EQ(seen.back(), 1);
      // All these replicates would take minutes.
      std::size_t notices = 0;
      options.set("bootstrap", "100000").set_progress([&](const char*, double) {
        return ++notices < 30;
      });
      CHECK_REFUSED(call(options), "Cancelled");
    }
  }
}
