// Every analysis and plot, by name.
#pragma once

#include "evaluation/analysis.hpp"

namespace plateau {

/// Each runs the analysis of that name. Neither calls Analysis::finish.
Table analysis_table(std::string_view name, Analysis& analysis);
std::string analysis_plot(std::string_view name, Analysis& analysis);

}  // namespace plateau
