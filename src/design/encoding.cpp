#include "design/encoding.hpp"

#include <algorithm>
#include <utility>

#include "support/limits.hpp"

namespace plateau {
namespace {

using Fields = Document::Fields;

Document save_input(const Input& input) {
  return Fields{{"name", input.name},
                {"labels", input.labels},
                {"values", Document::of_numbers(input.levels)},
                {"minimum", input.minimum},
                {"maximum", input.maximum}};
}

Input load_input(const Document& saved) {
  Input input{saved["name"].text(), saved["labels"].texts(), saved["values"].numbers(),
              saved["minimum"].number(), saved["maximum"].number()};
  require_sound(input.levels.size() <= kMaxLevels &&
                    (input.labels.empty() || input.labels.size() == input.levels.size()),
                "a factor has the wrong number of levels");
  return input;
}

Document save_columns(const std::vector<DesignColumn>& columns) {
  std::vector<std::string> names;
  std::vector<double> centres;
  for (const DesignColumn& column : columns) {
    names.push_back(column.name);
    centres.push_back(column.centre);
  }
  return Fields{{"names", names}, {"centres", Document::of_numbers(centres)}};
}

/// Keeps those of a formula's columns that the fit kept.
void load_columns(const Document& saved, std::vector<DesignColumn>& columns) {
  const std::vector<std::string> names = saved["names"].texts();
  const std::vector<double> centres = saved["centres"].numbers(names.size());
  std::vector<DesignColumn> kept;
  for (DesignColumn& column : columns) {
    if (kept.size() < names.size() && column.name == names[kept.size()]) {
      column.centre = centres[kept.size()];
      kept.push_back(std::move(column));
    }
  }
  require_sound(kept.size() == names.size(), "its terms do not match its formula");
  columns = std::move(kept);
}

void check_knots(const Formula& formula, const KnotsByLabel& knots) {
  for (const Variable& variable : formula.variables) {
    if (variable.kind != Variable::Kind::spline) continue;
    const auto found = knots.find(variable.label);
    require_sound(found != knots.end() && found->second.size() == variable.spline_df + 1,
                  "a spline has the wrong number of knots");
  }
}

}  // namespace

std::size_t Encoding::first_coefficient(std::size_t design) const {
  std::size_t count = 0;
  for (std::size_t i = 0; i < design; ++i) count += designs[i].columns.size();
  return count;
}

std::vector<Formula> parse_formulas(std::span<const DesignSpec> specs,
                                    std::span<const std::string> other_columns,
                                    std::vector<Input>& inputs) {
  std::map<std::string, std::size_t, std::less<>> positions;
  for (const Input& input : inputs) positions.emplace(input.name, positions.size());
  const InputOf input_of = [&](std::string_view name) {
    const auto [entry, is_new] = positions.try_emplace(std::string(name), inputs.size());
    if (is_new) inputs.push_back({.name = entry->first});
    if (inputs.size() > kMaxCandidates) {
      fail(Fault::limit, "The formulas name more than the limit of ", kMaxCandidates, " columns.");
    }
    return entry->second;
  };
  std::vector<Formula> formulas;
  for (const DesignSpec& spec : specs) {
    formulas.push_back(parse_formula(spec.name, spec.formula, other_columns, input_of));
  }
  return formulas;
}

Document save_encoding(const Encoding& encoding) {
  Document::List inputs;
  for (const Input& input : encoding.inputs) inputs.push_back(save_input(input));
  Fields knots;
  for (const auto& [label, values] : encoding.knots) knots[label] = Document::of_numbers(values);
  Document::List designs;
  for (const Design& design : encoding.designs) {
    Fields fields{{"name", design.spec.name},
                  {"formula", design.spec.formula},
                  {"baseline_is_intercept", design.spec.baseline_is_intercept ? 1.0 : 0.0},
                  {"columns", save_columns(design.columns)},
                  {"offsets", save_columns(design.offsets)}};
    if (design.spec.keeps_origin) fields["keeps_origin"] = 1.0;
    if (design.spec.as_features) fields["as_features"] = 1.0;
    designs.emplace_back(std::move(fields));
  }
  return Fields{{"inputs", inputs},
                {"knots", knots},
                {"other_columns", encoding.other_columns},
                {"predictors", designs}};
}

Encoding load_encoding(const Document& saved) {
  Encoding encoding;
  for (const Document& input : saved["inputs"].items())
    encoding.inputs.push_back(load_input(input));
  for (const auto& [label, values] : saved["knots"].fields()) {
    encoding.knots[label] = values.numbers();
  }
  encoding.other_columns = saved["other_columns"].texts();

  const Document::List& designs = saved["predictors"].items();
  std::vector<DesignSpec> specs;
  for (const Document& design : designs) {
    specs.push_back({design["name"].text(), design["formula"].text(),
                     design["baseline_is_intercept"].number() != 0, design.has("keeps_origin"),
                     design.has("as_features")});
  }
  require_sound(specs.size() <= kMaxPredictors, "it has too many predictors");
  const std::vector<Formula> formulas =
      parse_formulas(specs, encoding.other_columns, encoding.inputs);
  require_sound(encoding.inputs.size() == saved["inputs"].items().size(), "an input is missing");
  for (std::size_t i = 0; i < specs.size(); ++i) {
    check_knots(formulas[i], encoding.knots);
    Design design = expand_formula(specs[i], formulas[i], encoding.inputs, encoding.knots);
    load_columns(designs[i]["columns"], design.columns);
    load_columns(designs[i]["offsets"], design.offsets);
    encoding.designs.push_back(std::move(design));
  }
  require_sound(encoding.coefficient_count() <= kMaxCandidates, "it has too many coefficients");
  return encoding;
}

}  // namespace plateau
