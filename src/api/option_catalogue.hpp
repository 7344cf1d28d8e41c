// The list of every option.
#pragma once

#include <string_view>

#include "support/options.hpp"
#include "table/table.hpp"

namespace plateau {

/// A misspelt name fails with its nearest neighbour.
const Option& find_option(std::string_view name);

Table describe_options();

}  // namespace plateau
