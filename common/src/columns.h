// The columns that every table has.
#pragma once

#include <vector>

#include "workbook/table.h"

namespace workbook {

// Time, spread, rate and share of the yardstick. None if no row was timed.
std::vector<Table::Column> speed_columns(const Section& section);

// The counts that say something about these rows: a table without shared memory has no column for
// it.
std::vector<Table::Column> count_columns(const Section& section);

}  // namespace workbook
