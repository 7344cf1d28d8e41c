#include "estimators/penalised/selection.hpp"

#include <cmath>

#include "estimators/fit_report.hpp"
#include "estimators/named_values.hpp"
#include "estimators/penalised/path.hpp"
#include "estimators/reweighting.hpp"
#include "table/row_writer.hpp"

namespace plateau {
namespace {

constexpr std::size_t kMostGridPoints = 10'000;

struct SelectionRequest {
  SelectionRequest(Penalty penalty, OptionReader& options)
      : shape{penalty == Penalty::scad,
              penalty == Penalty::elastic_net ? options.number(kLassoShare) : 1},
        adaptive(penalty == Penalty::adaptive_lasso),
        given{options.text(kStructure) == "none" ? std::vector<double>()
                                                 : options.numbers(kIncidenceLambda),
              options.numbers(kLatencyLambda)},
        path_length(static_cast<std::size_t>(options.number(kPathLength))),
        tuning(options.choice<Tuning>(kTuning)),
        folds(tuning == Tuning::cross_validation
                  ? static_cast<std::size_t>(options.number(kTuningFolds))
                  : 0),
        unpenalised(split_list(options.text(kUnpenalised))),
        start(options.text(kStart)),
        purpose(concat(" with penalty ", options.text(kPenalty))) {}

  PenaltyShape shape;
  bool adaptive;
  std::array<std::vector<double>, 2> given;
  std::size_t path_length;
  Tuning tuning;
  std::size_t folds;
  std::vector<std::string> unpenalised;
  std::string start;
  std::string purpose;
};

/// Every column of the two parts, but their constants and those that the user keeps.
std::vector<Liability> find_liabilities(const Model& model, std::span<const std::string> kept) {
  std::vector<Liability> all;
  std::vector<char> found(kept.size());
  for (std::size_t d = 0; d < model.encoding.designs.size(); ++d) {
    const Design& design = model.encoding.designs[d];
    for (const DesignColumn& column : design.columns) {
      bool is_free = design.is_part_of_constant(column) ||
                     (d > model.latency_design() && !design.spec.baseline_is_intercept);
      for (std::size_t k = 0; k < kept.size(); ++k) {
        if (!equal_ignoring_case(kept[k], column.term) &&
            !equal_ignoring_case(kept[k], concat(design.spec.name, ":", column.term)))
          continue;
        found[k] = 1;
        is_free = true;
      }
      all.push_back({d < model.latency_design() ? 0U : 1U, is_free ? 0.0 : 1.0});
    }
  }
  if (const auto missed = std::ranges::find(found, 0); missed != found.end()) {
    fail(Fault::option, "Option unpenalised names ",
         in_quotes(kept[static_cast<std::size_t>(missed - found.begin())]),
         ", which is not a term of the model. Write it as in the formula.");
  }
  if (std::ranges::count(all, 1.0, &Liability::factor) == 0)
    fail(Fault::option,
         "Option penalty has nothing to select. List the candidates in option incidence or "
         "latency.");
  return all;
}

std::size_t count_candidates(std::span<const Liability> liabilities) {
  return liabilities.size() -
         static_cast<std::size_t>(std::ranges::count(liabilities, 0.0, &Liability::factor));
}

/// A path, and each point's merit.
struct Tuned {
  Grid grid;
  std::vector<PathPoint> path = {};
  std::vector<double> criterion = {};  ///< on the scale of a deviance; NaN where there is none
  std::size_t best = 0;
};

class SelectionFit {
 public:
  SelectionFit(Penalty penalty, const Table& data, OptionReader& options, Job& job, Refit refit)
      : request_(penalty, options), data_(&data), options_(&options), job_(&job) {
    refit.screening = Screening::constant;
    engine_ = make_engine(data, options, job, refit, request_.purpose);
  }

  Model run() const {
    std::vector<Liability> liabilities = find_liabilities(engine_->outline(), request_.unpenalised);
    if (request_.adaptive) liabilities = adapted(*engine_, std::move(liabilities));
    const Selector selector(*engine_, request_.shape, std::move(liabilities), *job_);
    const bool is_given = request_.given[1].size() == 1 &&
                          (request_.given[0].size() == 1 || !engine_->outline().has_cure());
    Selection start = first_point(selector, !is_given);
    Tuned tuned{make_grid(selector, start, request_.given, request_.adaptive)};
    if (tuned.grid.size() > 1) {
      tuned.path = follow_path(selector, tuned.grid, std::move(start), *job_);
      choose(selector, request_.tuning, tuned);
      start = selector.at({tuned.path[tuned.best].all_coefficients(selector.liabilities().size()),
                           engine_->blank_start().jumps},
                          *job_);
    }
    const Selection found =
        selector.climb(std::move(start), tuned.grid[tuned.best], Precision::full, *job_);
    if (std::isnan(found.peak.result.value))
      fail(Fault::fit,
           "The likelihood cannot be computed at the starting values. Check option start, the "
           "offsets and the weights.");
    if (tuned.grid.size() == 1) {
      tuned.path = {record(selector, found)};
      choose(selector, request_.tuning, tuned);
    }
    return describe(selector, tuned, found);
  }

 private:
  Selection first_point(const Selector& selector, bool needs_scores) const {
    FitPoint point = engine_->blank_start();
    if (request_.start.empty())
      return needs_scores ? selector.blank(*job_) : Selection{{std::move(point), {}}};
    assign_coefficients(engine_->outline().encoding,
                        parse_coefficient_values(kStart, request_.start, engine_->outline()),
                        point.coefficients);
    return selector.at(std::move(point), *job_);
  }

  static bool is_wide(const Selector& selector) {
    return static_cast<double>(count_candidates(selector.liabilities())) >
           selector.engine().sample().event_weight / 2;
  }

  /// Each column counts by the inverse of its size in a first fit: one with the lightest of ridges
  /// or, where there are too many columns for that, the lasso.
  std::vector<Liability> adapted(const Engine& engine, std::vector<Liability> liabilities) const {
    const Selector lasso(engine, {}, liabilities, *job_);
    std::vector<double> first;
    if (is_wide(lasso)) {
      const Selection blank = lasso.blank(*job_);
      Tuned tuned{make_grid(lasso, blank, {}, false)};
      tuned.path = follow_path(lasso, tuned.grid, blank, *job_);
      choose(lasso, Tuning::aic, tuned);
      first = tuned.path[tuned.best].all_coefficients(liabilities.size());
    } else {
      const double lambda = 0.25 / engine.patients();
      first = Selector(engine, {.lasso_share = 0}, liabilities, *job_)
                  .climb({{engine.blank_start(), {}}}, {lambda, lambda}, Precision::full, *job_)
                  .peak.point.coefficients;
    }
    for (std::size_t j = 0; j < first.size(); ++j) {
      if (liabilities[j].factor > 0)
        liabilities[j].factor = 1 / (std::abs(first[j]) * lasso.deviation(j));
    }
    return liabilities;
  }

  /// From the lambda that keeps every column out, down to well below what noise alone would pass.
  Grid make_grid(const Selector& selector, const Selection& start,
                 std::array<std::vector<double>, 2> given, bool adaptive) const {
    Grid grid{std::move(given)};
    const double patients = selector.engine().patients();
    const double noise =
        adaptive ? 0.1 / patients : (is_wide(selector) ? 0.3 : 0.1) / std::sqrt(patients);
    const Lambdas largest = start.score.empty() ? Lambdas{} : selector.entry_lambdas(start);
    for (std::size_t part = 0; part < 2; ++part) {
      std::vector<double>& lambdas = grid.lambdas[part];
      std::ranges::sort(lambdas, std::greater());
      if (!lambdas.empty()) continue;
      lambdas.push_back(largest[part] * (1 + 1e-3));
      if (largest[part] == 0) continue;
      const double ratio = std::pow(std::min(0.1, noise / largest[part]),
                                    1 / static_cast<double>(request_.path_length - 1));
      while (lambdas.size() < request_.path_length) lambdas.push_back(lambdas.back() * ratio);
      grid.most_selected = static_cast<std::size_t>(
          std::clamp(selector.engine().sample().event_weight / 2, 5.0, 500.0));
    }
    if (grid.size() > kMostGridPoints)
      fail(Fault::limit, "The lambdas make ", grid.size(), " pairs, more than the limit of ",
           kMostGridPoints, ". List fewer.");
    return grid;
  }

  /// Minus twice the held-out log-likelihood, summed over the folds.
  std::vector<double> cross_validate(const Grid& grid) const {
    const Cases cases = cases_of(engine_->sample());
    const Resampler resampler(cases, *data_, *options_);
    if (resampler.unit_count() < request_.folds)
      fail(Fault::option, "Option tuning_folds is ", request_.folds, ", but there are only ",
           resampler.unit_count(), " patients or clusters. Lower it.");
    const Buffer<uint32_t> folds = resampler.folds(request_.folds);
    const Model& outline = engine_->outline();
    std::vector<double> deviances(grid.size());
    for (uint32_t fold = 0; fold < request_.folds; ++fold) {
      const Job::Part part(*job_, fold, request_.folds);
      Buffer<double> weights(data_->row_count(), 0.0);
      for (std::size_t i = 0; i < cases.size(); ++i)
        weights[cases.rows[i]] = folds[i] == fold ? 0 : cases.weight[i];
      const std::unique_ptr<Engine> rest = make_engine(
          *data_, *options_, *job_, refit_of(*engine_, weights, Screening::none), request_.purpose);
      std::vector<Liability> liabilities = find_liabilities(outline, request_.unpenalised);
      if (request_.adaptive) liabilities = adapted(*rest, std::move(liabilities));
      const Selector selector(*rest, request_.shape, std::move(liabilities), *job_);
      add_scaled(
          deviances, -2,
          held_out_log_likelihoods(
              *engine_, grid, follow_path(selector, grid, selector.blank(*job_), *job_), *job_));
    }
    return deviances;
  }

  void choose(const Selector& selector, Tuning tuning, Tuned& tuned) const {
    // Among more columns than patients, the best of the useless ones gains about 2 log(columns).
    const double patients = parse_number(engine_->outline().setting(kSampleSize))
                                .value_or(selector.engine().patients());
    const auto columns = static_cast<double>(count_candidates(selector.liabilities()));
    const double price =
        tuning == Tuning::aic ? 2 : std::log(columns > patients ? columns * columns : patients);
    if (tuning == Tuning::cross_validation) {
      tuned.criterion = cross_validate(tuned.grid);
    } else {
      for (const PathPoint& point : tuned.path)
        tuned.criterion.push_back(price * as_number(point.coefficients.size()) -
                                  2 * point.log_likelihood);
    }
    // A sound fit beats any that diverged. Of two that are as good, the more penalised is kept.
    const auto rank = [&](std::size_t k, double slack) {
      return std::tuple(std::isnan(tuned.path[k].log_likelihood), std::isnan(tuned.criterion[k]),
                        !tuned.path[k].is_sound, tuned.criterion[k] + slack);
    };
    for (std::size_t k = 1; k < tuned.path.size(); ++k) {
      if (rank(k, 1e-4) < rank(tuned.best, 0)) tuned.best = k;
    }
  }

  Model describe(const Selector& selector, const Tuned& tuned, const Selection& found) const;

  SelectionRequest request_;
  const Table* data_;
  OptionReader* options_;
  Job* job_;
  std::unique_ptr<Engine> engine_;
};

void tabulate_path(const Tuned& tuned, std::string_view criterion, Model& model) {
  RowWriter points({"point", "incidence_lambda", "latency_lambda", "selected", "loglik",
                    Heading(std::string(criterion), ColumnKind::number), flags("diverged"),
                    flags("chosen")});
  RowWriter values({"point", words("part"), words("term"), "estimate"});
  const std::vector<Coefficient> names = list_coefficients(model);
  double number = 0;
  for (std::size_t k = 0; k < tuned.path.size(); ++k) {
    const PathPoint& point = tuned.path[k];
    if (std::isnan(point.log_likelihood)) continue;
    points.add({++number, tuned.grid[k][0], tuned.grid[k][1], as_number(point.selected),
                point.log_likelihood, tuned.criterion[k], point.is_sound ? 0.0 : 1.0,
                k == tuned.best ? 1.0 : 0.0});
    const std::vector<double> estimates =
        to_user_scale(model.encoding, point.all_coefficients(names.size()));
    for (const auto& [j, centred] : point.coefficients)
      values.add({number, names[j].part, names[j].term, estimates[j]});
  }
  model.report.tables["path"] = points.finish();
  model.report.tables["path_coefficients"] = values.finish();
}

Model SelectionFit::describe(const Selector& selector, const Tuned& tuned,
                             const Selection& found) const {
  job_->report("Summarising", 0.95);
  Model model = engine_->model_at(found.peak, *job_);
  const Lambdas lambdas = tuned.grid[tuned.best];
  const double log_likelihood = found.peak.result.value;
  count_parameters(as_number(model.coefficients.size()) -
                       static_cast<double>(std::ranges::count(model.coefficients, 0.0)),
                   log_likelihood, engine_->patients(), model);
  Table& statistics = model.report.statistics;
  statistics.add_cell("candidates", as_number(count_candidates(selector.liabilities())));
  statistics.add_cell("selected", as_number(selector.count_selected(model.coefficients)));
  if (model.has_cure()) statistics.add_cell("incidence_lambda", lambdas[0]);
  statistics.add_cell("latency_lambda", lambdas[1]);
  statistics.add_cell("penalised_loglik",
                      log_likelihood - selector.penalty(lambdas).cost(model.coefficients));
  tabulate_path(tuned,
                request_.tuning == Tuning::cross_validation
                    ? "held_out_deviance"
                    : kTuningNames[static_cast<std::size_t>(request_.tuning)],
                model);
  model.report.warnings.push_back(
      {"selected",
       "The data chose these terms and the penalty shrank them, so the usual standard errors would "
       "mislead, and none are given. Judge the model with option folds of an evaluation, or on new "
       "patients."});
  return model;
}

}  // namespace

Model fit_selected(Penalty penalty, const Table& data, OptionReader& options, Job& job,
                   const Refit& refit) {
  if (options.is_set(kCluster) && options.text(kTuning) != "cross_validation") {
    fail(Fault::option,
         "Option cluster needs option tuning cross_validation with a penalty, because BIC and AIC "
         "take the rows as independent.");
  }
  return SelectionFit(penalty, data, options, job, refit).run();
}

}  // namespace plateau
