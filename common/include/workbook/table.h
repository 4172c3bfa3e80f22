/// @file
/// Running the rungs of a ladder side by side: verify, then measure.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "workbook/ladder.h"
#include "workbook/report.h"

namespace workbook {

/// How to try one kernel.
struct Trial {
  std::function<void()> prepare;    ///< before every launch, untimed: poisons the output
  std::function<void()> launch;     ///< queues the work; this alone is timed or counted
  std::function<Verdict()> verify;  ///< compares the output with the reference
};

/// One table of a chapter's output. On a GPU it shows times and rates; on the emulator, counts.
class Table {
 public:
  /// An empty table that will belong to `report`.
  Table(Report& report, const Workload& workload);

  /// Runs a rung and verifies it. On a GPU it then times it and verifies it again. A rung that
  /// cannot run here is shown as skipped; one that `--kernel` leaves out is not shown. `amount`
  /// replaces the workload's for a row that does more or less work than the others.
  Row measure(const RungInfo& rung, const Trial& trial, double amount = 0);

  /// Measures a library or a plain copy, whatever `--kernel` says, and shows every row as a share
  /// of it. The emulator has no speed to compare, so there it is skipped.
  Row measure_yardstick(const RungInfo& rung, const Trial& trial, double amount = 0);

  /// Shows every row as a share of the row with this name, for a job that no library does.
  void use_as_yardstick(const std::string& name);

  /// Adds a row that the chapter has measured in its own way. Its rate comes from its timing.
  Row add(Row row, double amount = 0);

  /// Adds a column of the chapter's own; `cell` is called for each row that ran and was right.
  void add_column(const std::string& heading, const std::function<std::string(const Row&)>& cell);

  /// Leaves out the usual columns of counts, for a table whose own columns say it better.
  void hide_counts() { show_counts_ = false; }

  /// The rows so far.
  const std::vector<Row>& rows() const { return section_.rows; }

  /// Prints the table, unless it is empty, and hands it to the report.
  void print();

  /// A heading, and how to fill the cells under it.
  struct Column {
    std::string heading;                          ///< `\n` starts a second line
    std::function<std::string(const Row&)> cell;  ///< called for each row that ran and was right
  };

 private:
  Row run(const RungInfo& rung, const Trial& trial) const;

  Report& report_;
  Section section_;
  std::string yardstick_name_;
  std::vector<Column> own_columns_;
  bool show_counts_ = true;
};

}  // namespace workbook
