#include "report/paper_tables.hpp"

#include <utility>

#include "evaluation/cohort.hpp"
#include "report/wording.hpp"
#include "table/row_writer.hpp"

namespace plateau {
namespace {

/// A table of text, whose short rows are filled out with blanks.
class TextTable {
 public:
  explicit TextTable(const std::vector<std::string>& names)
      : width_(names.size()), writer_(headings(names)) {}

  void add(const std::vector<std::string>& texts) {
    std::vector<RowWriter::Cell> cells(texts.begin(), texts.end());
    cells.resize(width_, std::string_view());
    writer_.add(cells);
  }
  Table finish() { return writer_.finish(); }

 private:
  static std::vector<Heading> headings(const std::vector<std::string>& names) {
    std::vector<Heading> all;
    for (std::string name : names) {
      while (std::ranges::count(all, name, &Heading::name) > 0)
        name += '*';  // a group may be named Overall
      all.push_back(words(name));
    }
    return all;
  }

  std::size_t width_;
  RowWriter writer_;
};

std::string count_text(double count) { return format_rounded(count, 4); }

void add_characteristic(const Characteristic& c, const Cohort& cohort, TextTable& table) {
  const std::size_t groups = cohort.groups.size();
  bool is_first = true;
  const auto add = [&](const std::string& level, const auto& cell_of) {
    std::vector<std::string> cells{is_first ? c.name : "", level};
    for (std::size_t j = 0; j < groups; ++j) cells.push_back(cell_of(j));
    if (std::exchange(is_first, false) && groups > 1)
      cells.insert(cells.end(), {p_text(c.test.p), std::string(c.test.name)});
    table.add(cells);
  };
  if (c.quartiles.rows() > 0) {
    add("Median (quartiles)", [&](std::size_t j) {
      const auto quartile = [&](std::size_t k) { return format_rounded(c.quartiles(k, j), 3); };
      return c.known[j] > 0 ? concat(quartile(1), " (", quartile(0), ", ", quartile(2), ")") : "";
    });
  }
  for (std::size_t i = 0; i < c.levels.size(); ++i) {
    add(c.levels[i], [&](std::size_t j) {
      const double share = 100 * c.counts(i, j) / c.known[j];
      return c.known[j] > 0
                 ? concat(count_text(c.counts(i, j)), " (", std::round(10 * share) / 10, "%)")
                 : "";
    });
  }
  if (c.known[0] < cohort.sizes[0])
    add("Unknown", [&](std::size_t j) { return count_text(cohort.sizes[j] - c.known[j]); });
}

}  // namespace

Table cohort_table(Analysis& analysis) {
  const Cohort cohort = describe_cohort(analysis);
  const std::size_t groups = cohort.groups.size();
  std::vector<std::string> names{"Characteristic", "Level"};
  for (std::size_t j = 0; j < groups; ++j)
    names.push_back(
        concat(parse_number(cohort.groups[j]) ? concat(analysis.options.text(kBy), " = ") : "",
               cohort.groups[j], " (N = ", count_text(cohort.sizes[j]), ")"));
  if (groups > 1) names.insert(names.end(), {"p", "Test"});
  TextTable table(names);
  for (const Characteristic& c : cohort.characteristics) {
    add_characteristic(c, cohort, table);
  }
  return table.finish();
}

std::string part_heading(const Model& model, const Effect& effect) {
  if (effect.part == "incidence") return concat("Being uncured: ", effect.measure);
  return concat(model.structure == Structure::mixture ? "Timing among the uncured: "
                                                      : "Timing of the event: ",
                effect.measure);
}

std::string effect_text(const Effect& effect) {
  if (effect.is_reference) return "Reference";
  return effect.obstacle.empty() ? with_interval(effect.estimate, effect.interval)
                                 : std::string(effect.obstacle);
}

Table effects_table(Analysis& analysis) {
  const Model& model = analysis.model();
  const std::string coverage = concat(" (", format_rounded(100 * model.level(), 6), "% CI)");
  std::vector<std::vector<Effect>> sides;
  std::vector<std::string> names{"Variable", "Level"};
  if (has_univariable_effects(analysis)) {
    sides.push_back(univariable_effects(analysis));
    names.insert(names.end(), {"Univariable" + coverage, "Univariable p"});
  }
  const std::vector<Effect>& effects = sides.emplace_back(effects_of(model));
  names.insert(names.end(), {"Multivariable" + coverage, "Multivariable p"});

  TextTable table(names);
  for (std::size_t k = 0; k < effects.size(); ++k) {
    const Effect& effect = effects[k];
    const bool opens_part = k == 0 || effects[k - 1].part != effect.part;
    if (opens_part) table.add({part_heading(model, effect)});
    const bool opens_term = opens_part || effects[k - 1].variable != effect.variable;
    const std::size_t third = k + (effect.is_reference ? 2 : 1);
    const bool has_overall_row = opens_term && !model.is_selected() && third < effects.size() &&
                                 effects[third].variable == effect.variable &&
                                 effects[third].part == effect.part;
    if (has_overall_row) {
      std::vector<std::string> cells{effect.variable, "Overall test"};
      for (const std::vector<Effect>& side : sides)
        cells.insert(cells.end(), {"", p_text(side[k].p_overall)});
      table.add(cells);
    }
    std::vector<std::string> cells{opens_term && !has_overall_row ? effect.variable : "",
                                   effect.level};
    for (const std::vector<Effect>& side : sides)
      cells.insert(cells.end(), {effect_text(side[k]), p_text(side[k].p)});
    table.add(cells);
  }
  return table.finish();
}

}  // namespace plateau
