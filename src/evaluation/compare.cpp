#include "evaluation/compare.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "estimators/fit.hpp"
#include "estimators/parametric/fit.hpp"
#include "estimators/parametric/setup.hpp"
#include "evaluation/likelihood_ratio.hpp"
#include "resampling/resampler.hpp"

namespace plateau {
namespace {

struct Candidate {
  std::string family;
  std::string structure;
  std::optional<Model> model = {};
  std::string problem = {};
  double p_no_cure = kMissing;

  bool has_cure() const { return structure != "none"; }
  bool has_knots() const { return family_info(family).knots != KnotRule::none; }
  double statistic(std::string_view name) const {
    return model ? model->report.statistics.first_number(name) : kMissing;
  }
  /// A criterion, turned so that less is better.
  double loss(std::string_view name) const {
    return model ? (name == "lpml" ? -1 : 1) * statistic(name) : kInfinity;
  }
};

/// Checks each item of a list as a value of `single`.
std::vector<std::string> read_list(OptionReader& options, const Option& list,
                                   const Option& single) {
  if (options.is_set(single))
    fail(Fault::option, "Option ", single.name, " does not apply to compare. Use ", list.name, ".");
  std::vector<std::string> items = split_list(lower_case(options.text(list)));
  if (items.size() == 1 && items[0] == "all") {
    items.assign(single.choices.begin(), single.choices.end());
    if (&single == &kLatencyModel)
      std::erase_if(items, [](const std::string& item) { return !is_family(item); });
  }
  for (const std::string& item : items) Options().set(single, item);
  for (const std::string& item : items) {
    if (!item.empty() && (&single != &kLatencyModel || is_family(item))) continue;
    fail(Fault::option, "Option ", list.name, " cannot list ",
         item.empty() ? "an empty name" : item,
         item == "pspline" || item == "aft_dirichlet"
             ? ". Fit it apart, and test the two sampled models."
             : ". A step baseline's likelihood is on another scale.");
  }
  return items;
}

/// Leaves out the options that only other candidates can use.
Options options_for(const Candidate& candidate, const Options& shared) {
  Options options = shared;
  options.set(kLatencyModels, "");
  options.set(kStructures, "");
  options.set(kLatencyModel, candidate.family);
  options.set(kStructure, candidate.structure);
  if (!candidate.has_cure()) {
    options.set(kIncidence, "");
    options.set(kLink, "");
  }
  if (family_info(candidate.family).knots == KnotRule::monotone) {
    options.set(kTimeVarying, "");
  } else {
    options.set(kOddsRate, "");
  }
  if (!candidate.has_knots()) {
    for (const Option* option : {&kDf, &kKnots, &kTimeVarying}) options.set(*option, "");
  }
  return options;
}

void refuse_unused(const OptionReader& options, const std::vector<Candidate>& candidates) {
  const auto refuse_unless = [&](bool used, std::initializer_list<const Option*> list) {
    for (const Option* option : list) {
      if (!used && options.is_set(*option))
        fail(Fault::option, "Option ", option->name,
             " applies to none of the models being compared. Leave it out.");
    }
  };
  refuse_unless(std::ranges::any_of(candidates, &Candidate::has_cure), {&kIncidence, &kLink});
  refuse_unless(std::ranges::any_of(candidates, &Candidate::has_knots),
                {&kDf, &kKnots, &kTimeVarying});
  if (options.options().values.contains(kMethod.name) &&
      options.options().values.at("method") == "laplace")
    refuse_unless(false, {&kMethod});
  refuse_unless(false, {&kProfile, &kBootstrap, &kIncidenceModel});
}

/// The rows that the fullest model can use. Criteria from different rows would not be comparable.
std::optional<Table> common_rows(const Table& data, const Options& options,
                                 const std::vector<Candidate>& candidates, Job& job) {
  const auto fullness = [](const Candidate& c) { return std::pair(c.has_cure(), c.has_knots()); };
  const Candidate& fullest = *std::ranges::max_element(candidates, {}, fullness);
  const Options own = options_for(fullest, options);
  OptionReader reader(own);
  const Buffer<uint32_t> rows = parametric_rows(fullest.family, data, reader, job);
  if (rows.size() == data.row_count()) return std::nullopt;
  Table table;
  for (const Column& column : data.columns()) table.add(column.select(rows));
  return table;
}

/// Passes each fit's progress on as a share of the whole.
struct ProgressShare {
  const Options* outer;
  double done;
  double count;

  static int32_t relay(void* payload, const char* stage, double fraction) {
    const auto& [outer, done, count] = *static_cast<ProgressShare*>(payload);
    return outer->progress(outer->progress_payload, stage, (done + fraction) / count);
  }
};

void fit_all(const Table& data, const Options& shared, std::vector<Candidate>& candidates) {
  std::optional<Error> first_error;
  ProgressShare progress{&shared, 0, static_cast<double>(candidates.size())};
  for (Candidate& candidate : candidates) {
    Options options = options_for(candidate, shared);
    if (shared.progress != nullptr) options.progress = ProgressShare::relay;
    options.progress_payload = &progress;
    try {
      candidate.model = fit(data, options);
    } catch (const Error& error) {
      if (error.fault() == Fault::cancelled) throw;
      candidate.problem = error.what();
      if (!first_error) first_error = error;
    }
    progress.done += 1;
  }
  if (first_error &&
      std::ranges::none_of(candidates, [](const Candidate& c) { return c.model.has_value(); }))
    throw Error(*first_error);
}

void test_for_cure(std::vector<Candidate>& candidates) {
  for (Candidate& with : candidates) {
    for (const Candidate& without : candidates) {
      const bool pair = with.structure == "mixture" && without.structure == "none" &&
                        with.family == without.family;
      if (pair && with.model && without.model &&
          why_not_nested(*without.model, *with.model).empty()) {
        with.p_no_cure = likelihood_ratio_test(*without.model, *with.model).first_number("p");
      }
    }
  }
}

std::string remarks(const Candidate& candidate) {
  if (!candidate.model) return candidate.problem;
  std::vector<std::string> codes;
  for (const Warning& warning : candidate.model->report.warnings) codes.push_back(warning.code);
  return join(codes);
}

Table ranked_table(std::vector<Candidate>& candidates, double dropped) {
  const bool is_sampled = std::ranges::any_of(
      candidates, [](const Candidate& c) { return c.model && c.model->posterior() != nullptr; });
  const std::array<std::string_view, 3> criteria =
      is_sampled ? std::array<std::string_view, 3>{"lpml", "waic", "dic"}
                 : std::array<std::string_view, 3>{"aic", "bic", "hqic"};
  std::ranges::stable_sort(candidates, {}, [&](const Candidate& c) { return c.loss(criteria[0]); });
  Table table;
  table.add(column_of("latency_model", candidates, &Candidate::family));
  table.add(column_of("structure", candidates, &Candidate::structure));
  for (const std::string_view name : std::array<std::string_view, 6>{
           "n", "parameters", "loglik", criteria[0], criteria[1], criteria[2]}) {
    table.add(column_of(std::string(name), candidates,
                        [&](const Candidate& c) { return c.statistic(name); }));
  }
  if (is_sampled)
    table.add(column_of("log_pseudo_bayes_factor", candidates, [&](const Candidate& c) {
      return c.statistic("lpml") - candidates[0].statistic("lpml");
    }));
  for (const std::string_view name : criteria) {
    table.add(column_of(concat(name, "_rank"), candidates, [&](const Candidate& c) {
      const auto better = std::ranges::count_if(candidates, [&](const Candidate& other) {
        return other.loss(name) < c.loss(name) - 1e-6;
      });
      return c.model ? static_cast<double>(better + 1) : kMissing;
    }));
  }
  for (const std::string_view name : {"estimate", "se", "lower", "upper"}) {
    table.add(column_of(
        name == "estimate" ? "cure" : concat("cure_", name), candidates, [&](const Candidate& c) {
          return c.model ? c.model->report.cure_fraction.first_number(name) : kMissing;
        }));
  }
  table.add(column_of("p_no_cure", candidates, &Candidate::p_no_cure));
  table.add(column_of("dropped", candidates, [dropped](const Candidate&) { return dropped; }));
  table.add(column_of("optimum", candidates, [](const Candidate& c) {
    return c.model ? c.model->report.statistics.at("optimum", "compare").cell_text(0) : "failed";
  }));
  table.add(column_of("remarks", candidates, remarks));
  return table;
}

}  // namespace

Table compare(const Table& data, const Options& options) {
  OptionReader reader(options);
  Job job(reader);
  std::vector<Candidate> candidates;
  for (const std::string& family : read_list(reader, kLatencyModels, kLatencyModel)) {
    for (const std::string& structure : read_list(reader, kStructures, kStructure))
      candidates.push_back({family, structure});
  }
  refuse_unused(reader, candidates);
  const std::optional<Table> complete = common_rows(data, options, candidates, job);
  fit_all(complete ? *complete : data, options, candidates);
  test_for_cure(candidates);
  return ranked_table(candidates,
                      complete ? static_cast<double>(data.row_count() - complete->row_count()) : 0);
}

}  // namespace plateau
