#include "design/learning.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <set>

#include "numerics/weighted_quantiles.hpp"
#include "support/limits.hpp"
#include "table/categories.hpp"

namespace plateau {
namespace {

void check_level_count(const Column& column, std::size_t count) {
  if (count > kMaxLevels) {
    fail(Fault::limit, "Column ", in_quotes(column.name), " has more than the limit of ",
         kMaxLevels, " levels for a factor. Merge levels, or leave it out of the model.");
  }
}

std::vector<std::string> sorted_labels(const Column& column, std::span<const uint32_t> rows) {
  std::vector<char> seen(column.labels.size());
  for (const uint32_t row : rows) seen[static_cast<std::size_t>(column.codes[row])] = 1;
  std::vector<std::string> labels;
  for (std::size_t code = 0; code < seen.size(); ++code) {
    if (seen[code] != 0) labels.push_back(column.labels[code]);
    check_level_count(column, labels.size());
  }
  sort_labels(labels);
  return labels;
}

std::vector<double> sorted_values(const Column& column, const double* values,
                                  std::span<const uint32_t> rows) {
  std::set<double> seen;
  for (const uint32_t row : rows) {
    seen.insert(values[row]);
    check_level_count(column, seen.size());
  }
  return {seen.begin(), seen.end()};
}

void learn_range(const Column& column, const double* values, std::span<const uint32_t> rows,
                 Input& input) {
  double least = kInfinity;
  double greatest = -kInfinity;
  for (const uint32_t row : rows) {
    least = std::min(least, values[row]);
    greatest = std::max(greatest, values[row]);
  }
  input.minimum = least;
  input.maximum = greatest;
  if (std::max(-least, greatest) <= kMaxMagnitude) return;
  const double bad = greatest > kMaxMagnitude ? greatest : least;
  column.fail_at(*std::ranges::find_if(rows, [&](uint32_t row) { return values[row] == bad; }),
                 "found ", bad, ", but values must lie within ", kMaxMagnitude,
                 " of zero. Correct it, or leave the cell empty.");
}

/// The chosen reference level of each column, by lower-case name.
std::map<std::string, std::string> parse_references(std::string_view references) {
  std::map<std::string, std::string> chosen;
  for (const std::string_view item : split_list(references)) {
    const std::size_t equals = item.find('=');
    if (equals == std::string_view::npos) {
      fail(Fault::option, "Option reference takes column=level pairs, such as arm=Placebo; found ",
           in_quotes(item), ".");
    }
    chosen[lower_case(trim(item.substr(0, equals)))] = trim(item.substr(equals + 1));
  }
  return chosen;
}

void move_to_front(const std::string& level, Input& input) {
  const std::optional<double> value = input.level_value(level);
  if (!value) {
    fail(Fault::option, "Option reference names level ", in_quotes(level), " of ",
         in_quotes(input.name), ", but its levels are ", join(input.level_names()), ".");
  }
  const auto position = std::ranges::find(input.levels, *value) - input.levels.begin();
  const auto rotate = [position](auto& items) {
    std::rotate(items.begin(), items.begin() + position, items.begin() + position + 1);
  };
  if (input.labels.empty()) {
    rotate(input.levels);
  } else {
    rotate(input.labels);
  }
}

void choose_references(std::string_view references, std::vector<Input>& inputs) {
  for (const auto& [name, level] : parse_references(references)) {
    bool found = false;
    for (Input& input : inputs) {
      if (input.levels.empty() || lower_case(input.name) != name) continue;
      move_to_front(level, input);
      found = true;
    }
    if (!found) {
      fail(Fault::option, "Option reference names ", in_quotes(name),
           ", which is not a factor in the model. Write factor(x) to make a numeric column one.");
    }
  }
}

std::vector<double> spline_knots(const Variable& variable, const Sample& sample) {
  std::vector<WeightedValue> values;
  values.reserve(sample.rows.size());
  for (const uint32_t row : sample.rows) {
    const double value = variable.expression.evaluate(sample.inputs.row(row));
    if (!(std::abs(value) <= kMaxMagnitude)) {
      std::vector<std::size_t> inputs;
      variable.expression.list_inputs(inputs);
      fail_on_value(sample, variable.label, inputs, row, value);
    }
    values.push_back({value, sample.outcomes.weight_of(row)});
  }
  const auto [least, greatest] = std::ranges::minmax(values, {}, &WeightedValue::value);
  std::vector<double> probabilities;
  for (std::size_t k = 1; k < variable.spline_df; ++k) {
    probabilities.push_back(static_cast<double>(k) / static_cast<double>(variable.spline_df));
  }
  std::vector<double> knots = weighted_quantiles(std::move(values), probabilities);
  knots.insert(knots.begin(), least.value);
  knots.push_back(greatest.value);
  if (const auto tie = std::ranges::adjacent_find(knots); tie != knots.end()) {
    fail(Fault::data, "Term ", variable.label, " has two knots at ", *tie,
         ", because so many rows share that value. Lower its df, or use factor().");
  }
  return knots;
}

}  // namespace

std::vector<InputUse> find_uses(const Table& table, std::span<const DesignSpec> specs,
                                std::span<const Formula> formulas, std::span<const Input> inputs) {
  std::vector<InputUse> uses(inputs.size());
  for (std::size_t i = 0; i < formulas.size(); ++i) {
    for (const Variable& variable : formulas[i].variables) {
      const bool in_factor_call = variable.kind == Variable::Kind::factor;
      const bool bare = variable.kind == Variable::Kind::plain &&
                        variable.expression.kind == Expression::Kind::input;
      std::vector<std::size_t> read;
      variable.expression.list_inputs(read);
      for (const std::size_t input : read) {
        InputUse& use = uses[input];
        use.column = &table.at(inputs[input].name, concat("formula ", specs[i].name));
        use.in_factor_call |= in_factor_call;
        use.bare |= bare;
        use.in_arithmetic |= !bare && !in_factor_call;
      }
    }
  }
  return uses;
}

void learn_inputs(std::span<const InputUse> uses, std::string_view references, Sample& sample,
                  Job& job) {
  std::vector<Input>& inputs = sample.encoding.inputs;
  sample.inputs = InputColumns(inputs.size());
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    if (!uses[i].is_text_factor()) sample.inputs.bind(i, inputs[i], *uses[i].column);
  }
  job.for_each_of(inputs.size(), sample.rows.size(), [&](std::size_t i) {
    const Column& column = *uses[i].column;
    Input& input = inputs[i];
    if (uses[i].is_text_factor()) {
      if (uses[i].bare) check_looks_like_categories(column);
      input.labels = sorted_labels(column, sample.rows);
      input.levels.resize(input.labels.size());
      std::iota(input.levels.begin(), input.levels.end(), 0.0);
      return;
    }
    learn_range(column, sample.inputs.values(i), sample.rows, input);
    if (uses[i].in_factor_call) {
      input.levels = sorted_values(column, sample.inputs.values(i), sample.rows);
    }
  });
  choose_references(references, inputs);
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    if (uses[i].is_text_factor()) sample.inputs.bind(i, inputs[i], *uses[i].column);
  }
}

void learn_knots(std::span<const Formula> formulas, Sample& sample) {
  for (const Formula& formula : formulas) {
    for (const Variable& variable : formula.variables) {
      if (variable.kind == Variable::Kind::spline &&
          !sample.encoding.knots.contains(variable.label)) {
        sample.encoding.knots[variable.label] = spline_knots(variable, sample);
      }
    }
  }
}

void fail_on_value(const Sample& sample, std::string_view term, std::span<const std::size_t> inputs,
                   std::size_t row, double value) {
  std::vector<std::string> cells;
  for (const std::size_t input : inputs) {
    const Column& column = sample.inputs.source(input);
    cells.push_back(concat("column ", in_quotes(column.name), " is ", column.cell_text(row)));
  }
  fail(Fault::data, "Row ", row + 1, ": term ", term, " is ",
       std::isnan(value) ? "undefined" : format_number(value), cells.empty() ? "" : " where ",
       join(cells), ". Correct the row or change the term; log(x + 1) allows zeros, for example.");
}

}  // namespace plateau
