#include "products/known_products.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace hugoniot::products {

Rectangle part_of(const Plan& plan, Range sum) {
  Rectangle part;
  for (const Step& step : plan.steps_of(sum)) part = part.around(step.part);
  return part;
}

KnownProducts::KnownProducts(const Plan& plan)
    : plan_(plan),
      tile_rows_(plan.units == Units::tensor_cores ? 8 : 1),
      tile_depth_(plan.units == Units::tensor_cores ? 4 : 1) {}

std::string KnownProducts::apply_function(Range sum) {
  std::string body;
  for (int n = sum.first; n < sum.end; ++n) {
    body += fmt::format("    const auto x{0} = task.template factor<Step{0}>();\n", n);
  }
  // As many rows are formed together as have room for their sums in registers.
  const Range rows = part_of(plan_, sum).rows;
  const int tiles = divide_up(rows.size(), tile_rows_);
  const int groups = divide_up(rows.size(), plan_.units == Units::vectors ? 20 : 56);
  const auto start = [&](int group) { return rows.first + tiles * group / groups * tile_rows_; };
  for (int n = 0; n < groups; ++n) body += multiply_rows(sum, {start(n), start(n + 1)});
  if (!entries_.empty()) {
    body = fmt::format(
        "    static const Real table[]{{{}}};\n    const Real* known = Task::hidden(table);\n{}",
        join(std::exchange(entries_, {})), body);
  }
  return fmt::format(
      "  template <class Task>\n  static void apply(const Task& task) {{\n"
      "    typename Task::Entries x;\n{}  }}\n",
      body);
}

/// The steps take turns at each inner index, so that those with the same factor share its loads.
std::string KnownProducts::multiply_rows(Range sum, Range rows) {
  std::string text;
  std::vector<bool> has_begun(rows.end);
  int depth = 0;
  for (const Step& step : plan_.steps_of(sum)) depth = std::max(depth, step.depth.end);
  for (int k = 0; k < depth; k += tile_depth_) {
    for (int n = sum.first; n < sum.end; ++n) {
      const Step& step = plan_.steps[n];
      const auto is_used = [&](Range some) {
        return step.counted.count(
                   {some.within(step.part.rows), step.depth.within({k, k + tile_depth_})}) > 0;
      };
      if (!is_used(rows)) continue;
      text += fmt::format("    x = x{}[{}];\n", n, k - step.depth.first);
      for (int i = rows.first; i < rows.end; i += tile_rows_) {
        if (!is_used({i, i + tile_rows_})) continue;
        text +=
            fmt::format(fmt::runtime(has_begun[i] ? "    s{0} = task.multiply_add({1}, x, s{0});\n"
                                                  : "    auto s{0} = task.multiply({1}, x);\n"),
                        i, spell_tile(step, {{i, i + tile_rows_}, {k, k + tile_depth_}}));
        has_begun[i] = true;
      }
    }
  }
  for (int i = rows.first; i < rows.end; i += tile_rows_) {
    if (!has_begun[i] && plan_.steps[sum.first].adds) continue;
    text += fmt::format("    task.put({}, {});\n", i - part_of(plan_, sum).rows.first,
                        has_begun[i] ? fmt::format("s{}", i) : "typename Task::Sums{}");
  }
  return text;
}

/// A GPU's threads have the entry in their instruction. A CPU and tensor cores read a table.
std::string KnownProducts::spell_tile(const Step& step, const Rectangle& tile) {
  std::vector<double> values;
  for (int i = tile.rows.first; i < tile.rows.end; ++i) {
    for (int k = tile.columns.first; k < tile.columns.end; ++k) values.push_back(entry(step, i, k));
  }
  if (plan_.units == Units::tensor_cores) {
    return fmt::format("tiles[{}]", tiles_.try_emplace(values, tiles_.size()).first->second);
  }
  std::string literal = fmt::format("Real({:a})", values[0]);
  if (plan_.units == Units::threads) return literal;
  entries_.push_back(std::move(literal));
  return fmt::format("known[{}]", entries_.size() - 1);
}

double KnownProducts::entry(const Step& step, int row, int column) const {
  if (row >= step.counted.rows() || column >= step.counted.columns()) return 0;
  const Tensor& tensor = plan_.tensors[step.known.tensor];
  if (step.known.is_transposed) std::swap(row, column);
  return tensor.values[row + tensor.pattern.rows() * column];
}

std::string KnownProducts::tile_table() const {
  if (tiles_.empty()) return "";
  Names rows(tiles_.size());
  for (const auto& [values, number] : tiles_) {
    rows[number] = fmt::format("{{{:a}}}", fmt::join(values, ","));
  }
  return fmt::format("__device__ const double tiles[][32]{{{}}};\n", join(rows, ",\n"));
}

}  // namespace hugoniot::products
