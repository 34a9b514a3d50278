// A function of one to three variables, from a text table with a row for each node.
#pragma once

#include <hugoniot/table.hpp>

#include "data/text_table.hpp"

namespace hugoniot {

struct FunctionRequest {
  /// The name by which the case calls the table.
  std::string name;
  /// The columns of the variables and then that of the value. If it is empty, the file has no
  /// others.
  std::vector<Column> columns;
  /// Whether each of those is interpolated in its logarithm. A single entry holds for all.
  std::vector<bool> logarithmic{false};
  lookup::Outside outside = lookup::Outside::fail;
};

class FunctionTable {
 public:
  /// Throws InputError.
  FunctionTable(const TextTable& table, const FunctionRequest& request);

  int inputs() const { return static_cast<int>(nodes_.size()); }
  /// Returns the nodes of a variable, in increasing order.
  const std::vector<double>& nodes(int input) const { return nodes_[input]; }
  bool fails_outside() const { return outside_ == lookup::Outside::fail; }
  /// Returns the entries that `Table` reads.
  const std::vector<double>& entries() const { return entries_; }

  double at(const double* x) const;

 private:
  std::vector<std::vector<double>> nodes_;
  lookup::Outside outside_;
  std::vector<double> entries_;
};

}  // namespace hugoniot
