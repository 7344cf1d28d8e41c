#include "estimators/kernel/fit.hpp"

#include "estimators/fit_report.hpp"
#include "estimators/kernel/bandwidth.hpp"
#include "model/kernel_curves.hpp"
#include "nonparametric/follow_up.hpp"
#include "numerics/sort.hpp"
#include "numerics/weighted_quantiles.hpp"
#include "resampling/systematic.hpp"
#include "table/row_writer.hpp"

namespace plateau {
namespace {

/// Beyond this many rows the covariate and the times are binned, which bounds a prediction's cost.
constexpr std::size_t kMostExactRows = 5'000;
constexpr double kBinsPerBandwidth = 8;
constexpr std::size_t kBinnedSteps = 256;
constexpr std::size_t kMostPoints = 200;

SampleSpec read_kernel_spec(OptionReader& options, Model& model, const Refit& refit) {
  SampleSpec spec = read_common_options(options, model, refit);
  if (model.structure != Structure::mixture || model.link != Link::logit) {
    fail(Fault::option, "Option ", model.link != Link::logit ? "link" : "structure",
         " does not apply to incidence_model kernel. Leave it out.");
  }
  refuse_what_needs_a_distribution(model, options);
  share_one_formula(options, "incidence_model kernel", spec, model);
  model.link = Link::identity;
  return spec;
}

const DesignColumn& sole_covariate(const Design& design) {
  if (design.features.size() != 1 || !design.offsets.empty()) {
    fail(Fault::option,
         "Option incidence must be one numeric covariate with incidence_model kernel, but ",
         in_quotes(design.spec.formula), " has ", design.features.size() + design.offsets.size(),
         " columns. For several, use method two_step.");
  }
  return design.features[0];
}

/// The covariate's values, checked as those of any design are.
Buffer<double> covariate_values(const Sample& sample, std::span<const uint32_t> rows) {
  const DesignColumn& column = sole_covariate(sample.encoding.designs[0]);
  Buffer<double> values(rows.size());
  compute_values(column, sample, rows, values.data());
  if (std::ranges::min(values) == std::ranges::max(values))
    fail(Fault::data, "Term ", column.name,
         " is constant, so there is nothing to smooth over. Use the Kaplan-Meier curve.");
  return values;
}

std::vector<double> deciles(std::span<const double> covariate, std::span<const double> weights) {
  std::vector<WeightedValue> values(covariate.size());
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = {covariate[i], weights[i]};
  std::vector<double> points = weighted_quantiles(
      std::move(values), std::array{0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9});
  points.erase(std::unique(points.begin(), points.end()), points.end());
  return points;
}

LocalBandwidths read_bandwidths(OptionReader& options) {
  LocalBandwidths given{options.numbers(kBandwidthAt), options.numbers(kBandwidth)};
  if (given.at.size() > kMostPoints ||
      std::ranges::adjacent_find(given.at, std::greater_equal()) != given.at.end()) {
    fail(Fault::option, "Option bandwidth_at must list at most ", kMostPoints,
         " values, in rising order.");
  }
  if (given.widths.size() > 1 && given.widths.size() != given.at.size()) {
    fail(Fault::option, "Option bandwidth has ", given.widths.size(),
         " values, but option bandwidth_at has ", given.at.size(),
         ". Give one bandwidth, or one for each.");
  }
  return given;
}

/// Neighbouring choices are noisy, so each is averaged, on the log scale, with those beside it.
std::vector<double> steadied(std::span<const double> widths) {
  std::vector<double> result;
  for (std::size_t k = 0; k < widths.size(); ++k) {
    const double before = widths[k == 0 ? 0 : k - 1];
    result.push_back(widths[k] * std::cbrt(before / widths[k] *
                                           widths[std::min(k + 1, widths.size() - 1)] / widths[k]));
  }
  return result;
}

/// Over an even sample of the patients.
double mean_cure(const KernelCurves& curves, const KernelCells& cells) {
  const std::vector<std::size_t> sample =
      systematic_sample(cells.weights, BandwidthChooser::kMostPatients);
  double sum = 0;
  for (const std::size_t i : sample) sum += curves.cure_at(cells.x[i]);
  return sum / as_number(sample.size());
}

Table bandwidth_table(const LocalBandwidths& bandwidths, const KernelCurves& curves,
                      const std::optional<BandwidthChooser>& chooser) {
  const auto count = bandwidths.at.size();
  Table table;
  table.add(number_column("at", bandwidths.at));
  table.add(column_of("cure", bandwidths.at, [&](double x) { return curves.cure_at(x); }));
  table.add(number_column("bandwidth", bandwidths.widths));
  if (!chooser) return table;
  table.add(column_of("pilot", bandwidths.at, [&](double x) { return chooser->pilot(x); }));
  table.add(number_column("least_tried", std::vector(count, chooser->range()[0])));
  table.add(number_column("greatest_tried", std::vector(count, chooser->range()[1])));
  return table;
}

}  // namespace

Model fit_kernel(const Table& data, OptionReader& options, Job& job, const Refit& refit) {
  Model model;
  const SampleSpec spec = read_kernel_spec(options, model, refit);
  LocalBandwidths bandwidths = read_bandwidths(options);
  const bool is_chosen = bandwidths.widths.empty();
  const auto rule = is_chosen ? options.choice<BandwidthRule>(kBandwidthRule) : BandwidthRule::cure;
  options.refuse_unread(
      concat("incidence_model kernel", is_chosen ? "" : " with a given bandwidth"));

  Sample sample = draw_sample(data, spec, job);
  const SortedRows sorted = sort_rows(sample.rows, sample.outcomes.time.values(), job);
  const Buffer<double> covariate = covariate_values(sample, sorted.rows);
  const DesignMatrix design(sample, sorted.rows, DesignMatrix::AsEncoded{}, job);
  const Buffer<double> event = gather(sample.outcomes.event, sorted.rows, job);
  const OrderedOutcomes rows{sorted.values, event, design.weights()};
  const RiskTable risk = make_risk_table(rows);
  const bool well_followed = check_follow_up(rows, risk, sample.warnings);

  const bool has_own_points = !bandwidths.at.empty();
  if (!has_own_points) bandwidths.at = deciles(covariate, rows.weight);
  std::optional<BandwidthChooser> chooser;
  if (is_chosen)
    bandwidths.widths =
        chooser.emplace(rows, covariate, options.number(kSeed), job).choose(rule, bandwidths.at);
  if (is_chosen && !has_own_points) bandwidths.widths = steadied(bandwidths.widths);
  bandwidths.widths.resize(bandwidths.at.size(), bandwidths.widths[0]);

  job.report("Summarising", 0.95);
  const bool is_binned = covariate.size() > kMostExactRows;
  const KernelCells cells = KernelCells::gather(
      rows, covariate, is_binned ? std::ranges::min(bandwidths.widths) / kBinsPerBandwidth : 0,
      is_binned ? kBinnedSteps : kMaxKernelSteps);
  model.encoding = std::move(sample.encoding);
  model.follow_up = sorted.values.back();
  const auto curves = std::make_shared<const KernelCurves>(model.encoding.designs[0].features[0],
                                                           cells, bandwidths);
  KernelCurves::install(curves, model);
  model.uncertainty = KernelCurves::uncertainty();
  report_fit({.sample = &sample,
              .design = &design,
              .last_event = risk.time.back(),
              .kaplan_meier = risk.survival.back(),
              .well_followed = well_followed,
              .result = {kMissing, 0, true},
              .cure_fraction = mean_cure(*curves, cells)},
             job, model);
  model.report.tables["bandwidths"] = bandwidth_table(bandwidths, *curves, chooser);
  return model;
}

}  // namespace plateau
