#include "estimators/bootstrap.hpp"

#include "estimators/refitter.hpp"
#include "model/clustered_uncertainty.hpp"
#include "model/ensemble.hpp"
#include "model/replicates.hpp"
#include "resampling/resampler.hpp"
#include "table/row_writer.hpp"

namespace plateau {
namespace {

struct Replicates {
  uint64_t first;
  std::size_t count;

  Replicates(OptionReader& options, std::size_t cells_in_each)
      : first(static_cast<uint64_t>(options.number(kFirstReplicate))),
        count(static_cast<std::size_t>(options.number(kBootstrap))) {
    if (count == 0)
      fail(Fault::option, "Set option bootstrap to the number of replicates, such as 1000.");
    if (count * cells_in_each > kMaxReplicateCells) {
      fail(Fault::limit, count, " replicates of ", cells_in_each,
           " values each are more than the limit of ", kMaxReplicateCells,
           " values. Lower option bootstrap; option first_replicate gives the rest in another "
           "call.");
    }
  }
};

struct Replicate {
  std::string_view status = "failed";
  std::vector<double> values = {};  ///< the cure fraction, the coefficients, and any baseline
};

Replicate describe(const Model& refit, const Model& model, const std::vector<Coefficient>& original,
                   bool clustered) {
  if (lacks_a_term(refit, model)) return {"lacks_level"};
  const std::vector<double> estimates = to_user_scale(refit.encoding, refit.coefficients);
  Replicate replicate{"ok", {refit.report.cure_fraction.first_number("estimate")}};
  replicate.values.insert(replicate.values.end(), estimates.begin(), estimates.end());
  if (refit.uncertainty.has_flat_directions()) {
    const std::vector<Coefficient> found = list_coefficients(refit);
    for (std::size_t j = 0; j < found.size(); ++j) {
      if (!found[j].diverged || original[j].diverged) continue;
      replicate.status = "diverged";
      replicate.values[j + 1] = std::copysign(kInfinity, estimates[j] - original[j].estimate);
    }
  }
  if (replicate.status == "ok" && refit.report.statistics.first_number("converged") == 0) return {};
  if (clustered)
    std::ranges::copy(baseline_of_refit(model, refit, baseline_check_times(model)),
                      std::back_inserter(replicate.values));
  return replicate;
}

/// `ensemble` may be null.
Table draw_replicates(const Study& study, const Table& data, OptionReader& options, Job& job,
                      std::vector<Model>* ensemble) {
  const Model& model = study.model();
  const Replicates range(options, model.coefficients.size());
  const Resampler resampler(study.cases(), data, options);
  const Refitter refitter(study, data, options.options());
  resampler.check_room_to_vary(model.coefficients.size() - model.fixed.size());
  const bool clustered = resampler.rows_are_dependent();
  const std::vector<Coefficient> original = list_coefficients(model);

  std::vector<Replicate> replicates(range.count);
  const bool lacks_errors = model.uncertainty.coverage() != Coverage::everything ||
                            (clustered && !suits_covariance(model));
  // A replicate lacks some clusters, so a model with their effects keeps its own draws.
  std::vector<std::optional<Model>> members(ensemble != nullptr && lacks_errors &&
                                                    !model.is_selected() && !model.cluster
                                                ? kCostlyEnsemble
                                                : 0);
  if (!members.empty()) ensemble->clear();
  for_each_refit(range.count, data.row_count(), "Resampling", job, [&](std::size_t k, Job& own) {
    std::optional<Model> refit = refitter.try_fit(resampler.replicate(range.first + k), own);
    if (!refit) return;
    replicates[k] = describe(*refit, model, original, clustered);
    if (k < members.size() && !replicates[k].values.empty())
      members[k] = as_member(std::move(*refit));
  });
  for (std::optional<Model>& member : members) {
    if (member) ensemble->push_back(std::move(*member));
  }

  std::vector<Heading> headings = replicate_headings(model);
  for (const double time : baseline_check_times(model)) {
    if (clustered) headings.emplace_back(concat(kBaselineColumn, time).c_str());
  }
  const double check = model_check(model);
  const std::string_view cluster = options.text(options.text(kCluster).empty() ? kId : kCluster);
  RowWriter table(headings);
  for (std::size_t k = 0; k < range.count; ++k) {
    std::vector<RowWriter::Cell> cells{
        resampler.seed(),        as_number(range.first + k), replicates[k].status, check, cluster,
        options.text(kStratify), resampler.draw_count(),     clustered ? 1.0 : 0.0};
    std::ranges::copy(replicates[k].values, std::back_inserter(cells));
    cells.resize(headings.size(), kMissing);
    table.add(cells);
  }
  return table.finish();
}

}  // namespace

Table bootstrap_replicates(const Study& study, const Table& data, OptionReader& options, Job& job) {
  return draw_replicates(study, data, options, job, nullptr);
}

Model bootstrapped(const Study& study, const Table& data, OptionReader& options, Job& job) {
  Model model = study.model();
  const Table replicates = draw_replicates(study, data, options, job, &model.ensemble);
  if (model.ensemble.size() < kLeastEnsemble) model.ensemble.clear();
  return with_replicates(std::move(model), replicates);
}

Table bootstrap_rows(const Study& study, const Table& data, OptionReader& options, Job& job) {
  const Replicates range(options, study.cases().size());
  const Resampler resampler(study.cases(), data, options);
  Cases drawn = study.cases();
  RowWriter table({"replicate", "row", "weight"});
  for (std::size_t k = 0; k < range.count; ++k) {
    job.report("Resampling", as_number(k) / as_number(range.count));
    drawn.weight = resampler.replicate(range.first + k);
    const Buffer<double> weights = drawn.weights_by_row(data.row_count());
    for (std::size_t row = 0; row < weights.size(); ++row) {
      if (weights[row] > 0)
        table.add({as_number(range.first + k), as_number(row + 1), weights[row]});
    }
  }
  return table.finish();
}

}  // namespace plateau
