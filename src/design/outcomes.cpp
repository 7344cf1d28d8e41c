#include "design/outcomes.hpp"

#include <algorithm>
#include <cmath>

#include "support/limits.hpp"

namespace plateau {
namespace {

ColumnNumbers non_negative_numbers(const Table& table, const std::string& name,
                                   const Option& option) {
  ColumnNumbers numbers(table.at(name, concat("option ", option.name)));
  const std::span<const double> values = numbers.values();
  const auto bad =
      std::ranges::find_if(values, [](double x) { return x < 0 || x > kMaxMagnitude; });
  if (bad != values.end()) {
    numbers.column().fail_at(
        static_cast<std::size_t>(bad - values.begin()), "found ", *bad, ", but option ",
        option.name, " needs finite values that are not negative. Correct or remove the row.");
  }
  return numbers;
}

}  // namespace

OutcomeSpec OutcomeSpec::read(OptionReader& options) {
  return {.time = std::string(options.text(kTime)),
          .event = std::string(options.text(kEvent)),
          .weight = std::string(options.text(kWeight)),
          .coding = EventCoding(options.text(kEventValues), options.text(kCensorValues))};
}

Outcomes read_outcomes(const Table& table, const OutcomeSpec& spec, Warnings& warnings) {
  ColumnNumbers time = non_negative_numbers(table, spec.time, kTime);
  const Column& event = table.at(spec.event, "option event");
  std::vector<const Column*> columns{&time.column(), &event};
  Outcomes outcomes{std::move(time), spec.coding.flags(event), std::nullopt, std::move(columns)};
  spec.coding.review(event, warnings);

  if (!spec.weight.empty()) {
    const ColumnNumbers& weight =
        outcomes.weight.emplace(non_negative_numbers(table, spec.weight, kWeight));
    outcomes.columns.push_back(&weight.column());
    if (std::ranges::any_of(weight.values(), [](double w) { return w > std::floor(w); })) {
      warnings.push_back(
          {"fractional_weights",
           "Some weights are not whole numbers. Standard errors treat a weight as a "
           "count of patients, which does not suit sampling or propensity weights."});
    }
  }
  return outcomes;
}

}  // namespace plateau
