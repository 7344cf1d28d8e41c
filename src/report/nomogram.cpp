#include "report/nomogram.hpp"

#include <set>
#include <utility>

#include "estimators/fit.hpp"
#include "numerics/ticks.hpp"
#include "table/row_writer.hpp"

namespace plateau {
namespace {

constexpr std::size_t kMostCombinations = 100;
constexpr int kSearchSteps = 400;

struct Tick {
  std::string label;
  double value;   ///< NaN for a level
  double effect;  ///< on the predictor, signed so that more is worse
};

struct Axis {
  std::string name;
  std::vector<Tick> ticks = {};
};

/// The inputs that share a term, and so must be read together.
std::vector<std::set<std::size_t>> linked_inputs(const Model& model, std::size_t part) {
  const Design& design = model.encoding.designs[part];
  std::vector<std::set<std::size_t>> groups;
  std::size_t index = model.encoding.first_coefficient(part);
  for (const auto* columns : {&design.columns, &design.offsets}) {
    for (const DesignColumn& column : *columns) {
      if (columns == &design.columns && model.is_selected() && model.coefficients[index++] == 0)
        continue;
      std::vector<std::size_t> read;
      column.list_inputs(read);
      if (read.empty()) continue;
      const auto touches = [&](const std::set<std::size_t>& group) {
        return std::ranges::any_of(read, [&](std::size_t i) { return group.contains(i); });
      };
      const auto first = std::ranges::find_if(groups, touches);
      std::set<std::size_t>& joined = first == groups.end() ? groups.emplace_back() : *first;
      for (std::set<std::size_t>& other : groups) {
        if (&other != &joined && touches(other)) joined.merge(other);
      }
      joined.insert(read.begin(), read.end());
    }
  }
  std::erase_if(groups, [](const auto& group) { return group.empty(); });
  return groups;
}

/// One linear predictor as points.
class Scoring {
 public:
  Scoring(const Model& model, std::size_t part, double sign)
      : model_(&model), part_(part), sign_(sign) {
    for (const Input& input : model.encoding.inputs)
      plain_.push_back(input.levels.empty() ? input.minimum : input.levels[0]);
    lowest_ = effect_of(plain_);
    for (const std::set<std::size_t>& inputs : linked_inputs(model, part)) add_group(inputs);
  }

  double predictor_of_points(double points) const {
    return sign_ * (lowest_ + points * per_point());
  }
  double most_points() const { return total_ / per_point(); }
  double per_point() const { return widest_ / 100; }
  const std::vector<Axis>& axes() const { return axes_; }

 private:
  double effect_of(const std::vector<double>& patient) const {
    return sign_ * model_->encoding.designs[part_].predictor(
                       patient.data(),
                       model_->coefficients.data() + model_->encoding.first_coefficient(part_));
  }

  /// Factors that go together share an axis. A number has one for each level of those it goes with.
  void add_group(const std::set<std::size_t>& inputs) {
    std::vector<std::pair<std::string, std::vector<double>>> combinations{{"", plain_}};
    std::vector<std::string> names;
    std::vector<std::size_t> numbers;
    for (const std::size_t i : inputs) {
      const Input& input = model_->encoding.inputs[i];
      if (input.levels.empty()) {
        numbers.push_back(i);
        continue;
      }
      names.push_back(input.name);
      for (const auto& [label, patient] : std::exchange(combinations, {})) {
        for (std::size_t level = 0; level < input.levels.size(); ++level) {
          combinations
              .emplace_back(concat(label, label.empty() ? "" : ", ", input.level_name(level)),
                            patient)
              .second[i] = input.levels[level];
        }
      }
      if (combinations.size() > kMostCombinations)
        fail(Fault::limit, "A nomogram shows at most ", kMostCombinations, " levels of ",
             join(names), ". Merge some.");
    }
    if (numbers.size() > 1) {
      fail(Fault::option, "A nomogram cannot show a term that joins two numbers, as one does ",
           model_->encoding.inputs[numbers[0]].name, " and ",
           model_->encoding.inputs[numbers[1]].name,
           ". Make one a factor, or give their product its own column.");
    }
    std::vector<Axis> axes;
    if (numbers.empty()) axes.push_back({join(names)});
    for (const auto& [label, patient] : combinations) {
      if (numbers.empty()) {
        axes[0].ticks.push_back({label, kMissing, effect_of(patient)});
      } else {
        add_number_axes(numbers[0], patient,
                        label.empty() ? "" : concat(", if ", join(names), " is ", label), axes);
      }
    }
    start_at_zero(std::move(axes));
  }

  /// A curve that turns round gets an axis for each stretch in which it only rises or only falls.
  void add_number_axes(std::size_t index, std::vector<double> patient, const std::string& condition,
                       std::vector<Axis>& axes) const {
    const Input& input = model_->encoding.inputs[index];
    const auto tick_at = [&](double value) {
      patient[index] = value;
      return Tick{format_rounded(value, 4), value, effect_of(patient)};
    };
    const auto along = [&](int step) {
      return std::lerp(input.minimum, input.maximum, static_cast<double>(step) / kSearchSteps);
    };
    const auto rises = [&](int step) {
      return tick_at(along(step + 1)).effect > tick_at(along(step)).effect + 1e-13;
    };
    const bool is_flag = input.minimum == 0 && input.maximum == 1;
    std::vector<double> ends{input.minimum};
    for (int step = 1; step < kSearchSteps && !is_flag; ++step) {
      if (rises(step) != rises(step - 1)) ends.push_back(along(step));
    }
    ends.push_back(input.maximum);
    const bool is_whole =
        input.minimum == std::floor(input.minimum) && input.maximum == std::floor(input.maximum);
    for (std::size_t k = 0; k + 1 < ends.size(); ++k) {
      const std::string stretch =
          concat(" (", format_rounded(ends[k], 4), " to ", format_rounded(ends[k + 1], 4), ")");
      Axis& axis = axes.emplace_back(
          Axis{concat(input.name, ends.size() > 2 ? stretch : "", condition), {tick_at(ends[k])}});
      for (const double value : round_ticks(
               ends[k], ends[k + 1], is_whole ? std::min(16.0, ends[k + 1] - ends[k]) : 16)) {
        if (value > ends[k] && value < ends[k + 1]) axis.ticks.push_back(tick_at(value));
      }
      axis.ticks.push_back(tick_at(ends[k + 1]));
    }
  }

  void start_at_zero(std::vector<Axis> axes) {
    double least = kInfinity;
    double greatest = -kInfinity;
    for (const Axis& axis : axes) {
      for (const Tick& tick : axis.ticks) {
        if (!std::isfinite(tick.effect))
          fail(Fault::option, "A nomogram cannot show ", axis.name, ", whose term is undefined at ",
               tick.label, ".");
        least = std::min(least, tick.effect);
        greatest = std::max(greatest, tick.effect);
      }
    }
    for (Axis& axis : axes) {
      for (Tick& tick : axis.ticks) tick.effect -= least;
      axes_.push_back(std::move(axis));
    }
    lowest_ += least - effect_of(plain_);
    total_ += greatest - least;
    widest_ = std::max(widest_, greatest - least);
  }

  const Model* model_;
  std::size_t part_;
  double sign_;
  std::vector<double> plain_;  ///< a patient at every reference level and least value
  std::vector<Axis> axes_;
  double lowest_ = 0;  ///< the signed predictor at 0 points
  double total_ = 0;
  double widest_ = 0;
};

/// A probability that falls as the predictor's points rise.
struct Outcome {
  std::string name;
  std::function<double(double predictor)> chance;
};

/// Round probabilities, closer together near 0 and 1, where the scale is stretched.
std::vector<double> outcome_ticks(double low, double high) {
  std::vector<double> ticks = round_ticks(low, high, 25);
  for (const double tail : {0.001, 0.01, 0.02, 0.05}) {
    if (high - low > 0.1) ticks.insert(ticks.end(), {tail, 1 - tail});
  }
  std::erase_if(ticks, [&](double tick) { return tick <= low || tick >= high; });
  std::ranges::sort(ticks, std::greater());
  ticks.erase(
      std::unique(ticks.begin(), ticks.end(), [](double a, double b) { return a - b < 1e-12; }),
      ticks.end());
  return ticks;
}

/// By bisection.
double points_for(double chance, const Outcome& outcome, const Scoring& scoring) {
  double points = 0;
  for (int halving = 1; halving <= 50; ++halving) {
    const double further = points + std::ldexp(scoring.most_points(), -halving);
    if (outcome.chance(scoring.predictor_of_points(further)) >= chance) points = further;
  }
  return points;
}

void write_part(std::string_view part, const Scoring& scoring, const std::vector<Outcome>& outcomes,
                RowWriter& table) {
  const auto add = [&](std::string_view axis, std::string_view kind, std::string_view label,
                       double value, double points, double full) {
    table.add({part, axis, kind, label, value, points,
               std::lerp(kNomogramLeft, kNomogramRight, points / full)});
  };
  const bool has_points = scoring.per_point() > 1e-12;
  const double most = has_points ? scoring.most_points() : 100;
  const auto chance_at = [&](const Outcome& outcome, double points) {
    return outcome.chance(scoring.predictor_of_points(points));
  };
  if (has_points) {
    for (const double points : round_ticks(0, 100, 20))
      add("Points", "points", format_number(points), points, points, 100);
    for (const Axis& axis : scoring.axes()) {
      for (const Tick& tick : axis.ticks)
        add(axis.name, std::isnan(tick.value) ? "levels" : "number", tick.label, tick.value,
            tick.effect / scoring.per_point(), 100);
    }
    for (const double points : round_ticks(0, most, 25))
      add("Total points", "total", format_number(points), points, points, most);
    if (std::fmod(most + 1e-9, round_ticks(0, most, 25)[1]) > 1e-6)
      add("Total points", "total", format_rounded(most, 3), most, most, most);
  }
  for (const Outcome& outcome : outcomes) {
    const double best = chance_at(outcome, 0);
    const double worst = chance_at(outcome, most);
    add(outcome.name, "outcome", format_rounded(best, 3), best, 0, most);
    if (!(best > worst)) continue;
    for (const double chance : outcome_ticks(worst, best)) {
      const double points = points_for(chance, outcome, scoring);
      add(outcome.name, "outcome", format_rounded(chance, 6), chance, points, most);
    }
    add(outcome.name, "outcome", format_rounded(worst, 3), worst, most, most);
  }
}

void check_suits(const Model& model) {
  if (model.surface || model.cluster || !model.has_latency_terms())
    fail(Fault::option,
         "A nomogram adds up effects, but a kernel, learnt or frailty model is not such a sum. See "
         "partial_dependence.");
  if (model.structure == Structure::nonmixture) {
    fail(Fault::option,
         "A nomogram needs structure mixture or none. In a non-mixture model the survival of the "
         "uncured depends on both parts.");
  }
  if (model.uncertainty.has_flat_directions())
    fail(Fault::fit,
         "There is no nomogram, because some coefficients have no finite estimate: see the model's "
         "warnings.");
  for (const Design& design :
       std::span(model.encoding.designs).subspan(model.latency_design() + 1)) {
    if (!design.inputs.empty())
      fail(Fault::option,
           "A nomogram has one total for the latency, so it cannot show options ancillary, "
           "time_varying or strata, or a latency with two predictors.");
  }
  if (model.encoding.inputs.empty())
    fail(Fault::option, "The model has no covariates, so there is no nomogram.");
}

/// Su at `time`, as a function of the latency predictor.
std::function<double(double)> latency_survival(const Model& model, double time) {
  std::vector<double> predictors(1);
  for (std::size_t part = model.latency_design() + 1; part < model.encoding.designs.size();
       ++part) {
    predictors.push_back(model.encoding.designs[part].predictor(
        nullptr, model.coefficients.data() + model.encoding.first_coefficient(part)));
  }
  return [&model, predictors, at = model.latency->moment(time)](double predictor) mutable {
    predictors[0] = predictor;
    LatencyState state(predictors.data());
    return model.latency->prepare(state) ? std::exp(-model.latency->cumulative_hazard(state, at))
                                         : kMissing;
  };
}

}  // namespace

Table nomogram(Analysis& analysis) {
  const Model& model = analysis.model();
  check_suits(model);
  RowWriter table(
      {words("part"), words("axis"), words("kind"), words("label"), "value", "points", "x"});
  if (model.has_cure()) {
    write_part("incidence", Scoring(model, 0, 1),
               {{"Chance of being cured",
                 [&](double predictor) { return cure_probability(model.link, predictor); }}},
               table);
  }
  const bool is_net = model.life_table || !model.setting(kExpectedHazard).empty();
  std::vector<Outcome> outcomes;
  for (const double time : analysis.times()) {
    outcomes.push_back({concat(is_net ? "Net survival" : "Event-free", " at ",
                               format_rounded(time, 6), model.has_cure() ? ", if uncured" : "",
                               time > model.follow_up ? " (beyond follow-up)" : ""),
                        latency_survival(model, time)});
  }

  write_part("latency",
             Scoring(model, model.latency_design(), model.latency->more_is_later() ? -1 : 1),
             outcomes, table);
  return table.finish();
}

}  // namespace plateau
