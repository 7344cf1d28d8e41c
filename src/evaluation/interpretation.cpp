#include "evaluation/interpretation.hpp"

#include "evaluation/cohort.hpp"
#include "model/ensemble.hpp"
#include "numerics/samplers.hpp"
#include "resampling/systematic.hpp"
#include "table/row_writer.hpp"

namespace plateau {
namespace {

constexpr std::size_t kProbedPatients = 2'000;
constexpr std::size_t kProbedUnderEachMember = 200;
constexpr std::size_t kMostProbes = 40'000;  // over all the variables
constexpr std::size_t kGridPoints = 21;
constexpr std::size_t kSecondGridPoints = 5;
constexpr uint64_t kPermutationStream = uint64_t{1} << 43U;

/// Every `stride`-th patient of a sample stands for it under each of an ensemble's members.
std::size_t member_stride(std::size_t patients) {
  return (patients + kProbedUnderEachMember - 1) / kProbedUnderEachMember;
}

/// `figure` takes a model and a stride. The members' fewer patients would move the whole interval,
/// so it is moved back.
template <class Figure>
Interval interval_of(const Model& model, double estimate, std::size_t patients, double z,
                     Figure figure) {
  if (model.ensemble.empty()) return {};
  const std::size_t stride = member_stride(patients);
  const double shift = estimate - figure(model, stride);
  return ensemble_interval(model, estimate, z,
                           [&](const Model& member) { return figure(member, stride) + shift; });
}

struct Reliance {
  double loss = 0;     ///< of the log-likelihood of cure status, for each patient
  double whether = 0;  ///< the mean squared change in the chance of cure
  double when = 0;     ///< and in the survival of the uncured
};

/// Patients, each with another whose values they borrow.
class Swaps {
 public:
  Swaps(const Study& study, double seed) : study_(&study) {
    const std::size_t count = std::clamp<std::size_t>(
        kMostProbes / study.model().encoding.inputs.size(), 100, kProbedPatients);
    const std::vector<std::size_t> sample = systematic_sample(study.cases().weight, count);
    RandomStream random(seed, kPermutationStream);
    while (patients_.size() + sample.size() <= count) {
      patients_.insert(patients_.end(), sample.begin(), sample.end());
      std::vector<std::size_t> others = sample;
      shuffle(std::span(others), random);
      donors_.insert(donors_.end(), others.begin(), others.end());
    }
    const std::vector<double> halves = study.cases().event_times(2);
    middle_ = halves.empty() ? study.cases().time.back() / 2 : halves[0];
  }

  std::size_t size() const { return patients_.size(); }

  Reliance reliance(const Model& model, std::size_t input, std::size_t stride) const {
    const Scenario whole;
    const Moment middle = model.latency->moment(middle_);
    std::vector<double> changed(model.encoding.inputs.size());
    Reliance sums;
    double count = 0;
    for (std::size_t k = 0; k < size(); k += stride) {
      const std::size_t i = patients_[k];
      std::copy_n(study_->patient(i), changed.size(), changed.begin());
      changed[input] = study_->patient(donors_[k])[input];
      const Curves before(model, whole, study_->patient(i));
      const Curves after(model, whole, changed.data());
      if (!before.defined() || !after.defined()) continue;
      const bool had_event = study_->cases().event[i] != 0;
      const double survival =
          had_event ? 1 : before.survival(Group::uncured, before.moment(study_->cases().time[i]));
      const auto score = [&](double cure) {
        return std::log(std::max(1e-4, (had_event ? 0 : cure) + (1 - cure) * survival));
      };
      sums.loss += score(before.cure()) - score(after.cure());
      sums.whether += std::pow(after.cure() - before.cure(), 2);
      sums.when += (1 - before.cure()) * std::pow(after.survival(Group::uncured, middle) -
                                                      before.survival(Group::uncured, middle),
                                                  2);
      ++count;
    }
    return {sums.loss / count, sums.whether / count, sums.when / count};
  }

 private:
  const Study* study_;
  std::vector<std::size_t> patients_;
  std::vector<std::size_t> donors_;
  double middle_;
};

/// A factor's levels, a number's few values, or else even steps between two outer quantiles.
std::vector<double> grid_of(const Study& study, std::size_t input, std::size_t count, double tail) {
  const Input& variable = study.model().encoding.inputs[input];
  if (!variable.levels.empty()) return variable.levels;
  std::vector<double> values;
  for (const std::size_t i : systematic_sample(study.cases().weight, kProbedPatients))
    values.push_back(study.patient(i)[input]);
  std::ranges::sort(values);
  const double low = percentile(values, tail);
  const double high = percentile(values, 1 - tail);
  values.erase(std::unique(values.begin(), values.end()), values.end());
  if (values.size() <= count) return values;
  values.resize(count);
  for (std::size_t k = 0; k < count; ++k)
    values[k] = std::lerp(low, high, as_number(k) / as_number(count - 1));
  return values;
}

const Study& study_of_patients(Analysis& analysis) {
  const Study& study = analysis.study();
  if (const std::string_view reason = study.why_rows_are_not_patients(); !reason.empty())
    fail(Fault::option, "Analysis ", analysis.name(), " needs whole patients. ", reason);
  if (study.model().encoding.inputs.empty())
    fail(Fault::option, "The model has no covariates to examine.");
  return study;
}

}  // namespace

Table importance(Analysis& analysis) {
  const Study& study = study_of_patients(analysis);
  const Model& model = study.model();
  const bool has_loss = model.has_cure() && !study.is_relative() && study.cases().entry.empty();
  const Swaps swaps(study, analysis.options.number(kSeed));
  const double z = analysis.z();
  std::vector<Reliance> found(model.encoding.inputs.size());
  std::vector<Interval> intervals(found.size());
  analysis.job.report("Permuting", 0, 1);
  analysis.job.for_each(found.size(), [&](std::size_t j) {
    found[j] = swaps.reliance(model, j, 1);
    if (has_loss)
      intervals[j] = interval_of(model, found[j].loss, swaps.size(), z,
                                 [&](const Model& member, std::size_t stride) {
                                   return swaps.reliance(member, j, stride).loss;
                                 });
  });
  Reliance all;
  for (const Reliance& own : found) all = {0, all.whether + own.whether, all.when + own.when};
  std::vector<std::size_t> order(found.size());
  std::iota(order.begin(), order.end(), std::size_t{0});
  std::ranges::stable_sort(order, std::greater(), [&](std::size_t j) {
    return std::pair(found[j].whether, found[j].when);
  });
  RowWriter table({words("variable"), "estimate", "lower", "upper", "whether", "when"});
  for (const std::size_t j : order)
    table.add({model.encoding.inputs[j].name, has_loss ? found[j].loss : kMissing,
               intervals[j].lower, intervals[j].upper, found[j].whether / all.whether,
               found[j].when / all.when});
  return table.finish();
}

std::size_t find_input(const Model& model, std::string_view name) {
  std::vector<std::string> names;
  for (const Input& input : model.encoding.inputs) {
    if (equal_ignoring_case(input.name, name)) return names.size();
    names.push_back(input.name);
  }
  fail(Fault::option, "Option variables names ", in_quotes(name),
       ", which the model does not use. Did you mean ", nearest_name(name, names), "?");
}

Table dependence_on(std::span<const std::size_t> inputs, Analysis& analysis) {
  const Study& study = study_of_patients(analysis);
  const Model& model = study.model();
  if (!model.has_cure())
    fail(Fault::option,
         "Partial dependence is of the chance of cure, but this model has structure none.");
  const std::vector<std::size_t> patients =
      systematic_sample(study.cases().weight, kProbedPatients);
  const std::vector<double> firsts = grid_of(study, inputs[0], kGridPoints, 0.025);
  const std::vector<double> seconds =
      inputs.size() > 1 ? grid_of(study, inputs[1], kSecondGridPoints, 0.1) : std::vector{kMissing};
  const double z = analysis.z();
  std::vector<std::pair<double, Interval>> found(firsts.size() * seconds.size());
  analysis.job.report("Averaging", 0, 1);
  analysis.job.for_each(found.size(), [&](std::size_t point) {
    const auto mean_cure = [&](const Model& fitted, std::size_t stride) {
      const Scenario incidence{{.latency = false}, {}};
      std::vector<double> changed(model.encoding.inputs.size());
      double sum = 0;
      double count = 0;
      for (std::size_t k = 0; k < patients.size(); k += stride, ++count) {
        std::copy_n(study.patient(patients[k]), changed.size(), changed.begin());
        changed[inputs.back()] = seconds[point / firsts.size()];
        changed[inputs.front()] = firsts[point % firsts.size()];
        sum += Curves(fitted, incidence, changed.data()).cure();
      }
      return sum / count;
    };
    const double estimate = mean_cure(model, 1);
    found[point] = {estimate, interval_of(model, estimate, patients.size(), z, mean_cure)};
  });

  RowWriter table({words("variable"), "value", words("level"), words("second_variable"),
                   "second_value", words("second_level"), "estimate", "lower", "upper"});
  const Input& first = model.encoding.inputs[inputs.front()];
  const Input second = inputs.size() > 1 ? model.encoding.inputs[inputs[1]] : Input{};
  const auto level = [](const Input& input, std::size_t k) {
    return input.levels.empty() ? "" : input.level_name(k);
  };
  for (std::size_t point = 0; point < found.size(); ++point) {
    const std::size_t j = point % firsts.size();
    const std::size_t k = point / firsts.size();
    const auto& [estimate, interval] = found[point];
    table.add({first.name, first.levels.empty() ? firsts[j] : kMissing, level(first, j),
               second.name, second.levels.empty() ? seconds[k] : kMissing, level(second, k),
               estimate, std::max(interval.lower, 0.0), std::min(interval.upper, 1.0)});
  }
  return table.finish();
}

Table partial_dependence(Analysis& analysis) {
  std::vector<std::size_t> inputs;
  for (const std::string& name : chosen_variables(analysis))
    inputs.push_back(find_input(analysis.model(), name));
  if (inputs.empty() || inputs.size() > 2 || (inputs.size() == 2 && inputs[0] == inputs[1]))
    fail(
        Fault::option,
        "Partial dependence needs option variables to name one of the model's covariates, or two.");
  return dependence_on(inputs, analysis);
}

}  // namespace plateau
