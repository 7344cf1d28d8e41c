// A general population's mortality by age, calendar year and sex.
#pragma once

#include <string>
#include <vector>

#include "design/units.hpp"
#include "support/document.hpp"
#include "table/table.hpp"

namespace plateau {

inline constexpr Option kLifeTable{
    .name = "life_table",
    .type = OptionType::table,
    .calls = kFitCall | kPredictCall,
    .help =
        "A table, or CSV file, of population mortality: columns age and, optionally, year and "
        "sex, and one of rates. The model keeps it for prediction."};

inline constexpr Option kLifeTableRate{
    .name = "life_table_rate",
    .calls = kFitCall | kPredictCall,
    .help = "The life table's column of rates, if it has other columns besides."};

/// The hazard is constant in each cell. The last year goes on for ever.
struct LifeTable {
  std::vector<double> ages;        ///< where each cell starts, in years, ascending
  std::vector<double> years;       ///< the same; empty if the table has none
  std::vector<std::string> sexes;  ///< in lower case; empty if the table has none
  std::vector<double> daily_hazards;

  /// A last age of 80 or more stands for all older ones. A table that stops sooner just stops.
  double age_limit() const {
    if (ages.back() >= 80) return kInfinity;
    return ages.back() + (ages.size() > 1 ? ages.back() - ages[ages.size() - 2] : 1);
  }

  std::size_t position(std::size_t age, std::size_t year, std::size_t sex) const {
    return age + ages.size() * (year + std::max<std::size_t>(years.size(), 1) * sex);
  }
  std::size_t cell_count() const { return position(0, 0, std::max<std::size_t>(sexes.size(), 1)); }

  /// Reads option life_table, which must be set. Names any missing cell or implausible rate.
  static LifeTable read(OptionReader& options);

  Document save() const;
  static LifeTable load(const Document& saved);
};

}  // namespace plateau
