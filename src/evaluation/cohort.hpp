// The characteristics of a cohort, overall and by group.
#pragma once

#include "evaluation/analysis.hpp"
#include "nonparametric/group_tests.hpp"

namespace plateau {

inline constexpr Option kVariables{
    .name = "variables",
    .calls = kAnalyseCall,
    .help =
        "For cohort, screening, covariate_test, partial_dependence and trace: comma-separated "
        "columns, or factor(column). Otherwise those of "
        "the model, or all but the outcome's."};

/// Each vector of figures has the whole cohort first, then any groups.
struct Characteristic {
  std::string name;
  std::vector<std::string> levels = {};  ///< none if it is a measurement
  Matrix counts = {};                    ///< a row for each level
  Matrix quartiles = {};                 ///< three rows, for a measurement
  std::vector<double> known = {};
  GroupTest test = {};
};

struct Cohort {
  std::vector<std::string> groups;
  std::vector<double> sizes;
  std::vector<Characteristic> characteristics = {};
};

Cohort describe_cohort(Analysis& analysis);

/// Its figures, a row for each characteristic, level and group.
Table cohort_figures(Analysis& analysis);

/// The items of option variables, or else its default.
std::vector<std::string> chosen_variables(Analysis& analysis);

/// The column that one of them names, and whether it is written in factor().
std::pair<const Column*, bool> find_variable(std::string_view item, const Table& data);

}  // namespace plateau
