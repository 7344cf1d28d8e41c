// Dates as decimal years, so that a date is a number like any other input.
#pragma once

#include "table/table.hpp"

namespace plateau {

/// Days since 1970-01-01. 1981.0 is the start of 1 January 1981.
double days_from_decimal_year(double year);

/// Reads dates such as 1981-08-07, 07.08.1981, 07AUG1981, Aug 7 1981 and 19810807, or years such as
/// 1981.6. Whether 07/08/1981 has its day first is settled by the column's other cells, or refused.
Buffer<double> decimal_years(const Column& column);

}  // namespace plateau
