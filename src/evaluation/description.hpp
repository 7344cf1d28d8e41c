// What to look at before fitting: curves by group, and whether follow-up can support a cure model.
#pragma once

#include "evaluation/analysis.hpp"

namespace plateau {

inline constexpr Option kCompetingValues{.name = "competing_values",
                                         .calls = kAnalyseCall,
                                         .help =
                                             "For cumulative_incidence: comma-separated values of "
                                             "the event column that mean a competing event."};

/// At option times, or else at every distinct time.
Table kaplan_meier(Analysis& analysis);
Table cumulative_incidence(Analysis& analysis);

/// At the given times, or at every distinct time if there are none.
Table kaplan_meier_at(Analysis& analysis, std::span<const double> times);

Table log_rank_table(Analysis& analysis);

/// The median follow-up, the plateau and the Maller-Zhou test, for each group.
Table follow_up_table(Analysis& analysis);

/// Selukar and Othus's check, on the best by AIC of several families with and without cure.
Table receus(Analysis& analysis);

}  // namespace plateau
