#include "evaluation/analysis.hpp"

#include "estimators/refitter.hpp"
#include "model/replicates.hpp"
#include "numerics/ticks.hpp"
#include "support/random.hpp"

namespace plateau {
namespace {

bool is_same_fit(const Model& refit, const Model& model) {
  const bool has_likelihood = model.uncertainty.coverage() == Coverage::everything &&
                              !std::isnan(model.report.statistics.first_number("loglik"));
  const auto figure = [&](const Model& fitted) {
    return has_likelihood ? fitted.report.statistics.first_number("loglik") : model_check(fitted);
  };
  return std::abs(figure(refit) - figure(model)) < (has_likelihood ? 0.01 : 1e-5) &&
         std::ranges::equal(
             list_coefficients(refit), list_coefficients(model),
             [](const Coefficient& one, const Coefficient& other) {
               return !(std::abs(one.estimate - other.estimate) >
                        0.02 * other.standard_error);  // NaN where it diverged
             });
}

}  // namespace

Analysis::Analysis(std::string_view name, std::shared_ptr<const Model> model, const Table* data,
                   const Options& given)
    : options(given), job(options), name_(name), model_(std::move(model)), data_(data) {
  if (model_) options.inherit(model_->report.settings);
  options.text(kSeed);  // an analysis that draws nothing honours any seed
  job.report("Preparing", 0);
}

const std::shared_ptr<const Model>& Analysis::shared_model() const {
  if (!model_)
    fail(Fault::argument, "Analysis ", name_, " needs a model. Fit one, and pass it too.");
  return model_;
}

const Table& Analysis::data() const {
  if (data_ == nullptr)
    fail(Fault::argument, "Analysis ", name_, " needs data. Pass the rows too.");
  return *data_;
}

const Study& Analysis::study() {
  if (!study_) {
    const std::shared_ptr<const Model>& fitted = shared_model();
    return study_.emplace(fitted, data(), read_cases(data(), options, job), options, job);
  }
  return *study_;
}

const Cases& Analysis::cases() {
  if (model_) return study().cases();
  for (const Option* option : {&kCluster, &kId}) {
    if (options.is_set(*option))
      fail(Fault::option, "Analysis ", name_,
           " takes rows as independent, so it cannot honour option ", option->name,
           ". Leave it out.");
  }
  return cases_ ? *cases_ : cases_.emplace(read_cases(data(), options, job));
}

bool Analysis::is_fitted_data() {
  if (is_fitted_data_) return *is_fitted_data_;
  const Table& statistics = model().report.statistics;
  std::optional<Model> refit;
  if (statistics.first_number("n") == static_cast<double>(cases().size())) {
    const Job::Part part(job, 0, 100);
    refit = Refitter(study(), data(), options.options()).try_fit(cases().weight, job);
  }
  return is_fitted_data_.emplace(refit && is_same_fit(*refit, model()));
}

void Analysis::replace_model(Model model) {
  std::shared_ptr<const Model> replacement = std::make_shared<const Model>(std::move(model));
  options.inherit(replacement->report.settings);
  model_ = std::move(replacement);
  study_.reset();
}

const std::vector<CaseGroup>& Analysis::groups() {
  if (groups_.empty()) groups_ = split_cases(cases(), data(), options.text(kBy));
  return groups_;
}

std::vector<double> Analysis::times() {
  std::vector<double> asked = options.numbers(kTimes);
  std::ranges::sort(asked);
  asked.erase(std::unique(asked.begin(), asked.end()), asked.end());
  if (!asked.empty()) return asked;
  if (data_ == nullptr)
    return round_times(
        std::min(model().follow_up, model().report.statistics.first_number("last_event")));
  const Cases& all = cases();
  const std::vector<double> twentieths = all.event_times(20);
  const double most_events_over =
      twentieths.size() < 2 ? kInfinity : twentieths[twentieths.size() - 2];
  return round_times(std::min(all.time[all.size() * 9 / 10], most_events_over));
}

Options Analysis::hand_on_options() {
  for (const auto& [name, value] : options.options().values)
    options.text({.name = name, .help = ""});
  Options copy = options.options();
  for (const Option* option : {&kThreads, &kSimd}) copy.set(*option, "");  // the job has these
  return copy;
}

void Analysis::finish() {
  options.refuse_unread(name_);
  job.report("Summarising", 1);
}

std::vector<double> round_times(double horizon) {
  std::vector<double> times = round_ticks(0, horizon, 6);
  if (times.size() > 1) times.erase(times.begin());
  return times;
}

}  // namespace plateau
