#include "products/pattern.hpp"

#include <numeric>

namespace hugoniot::products {

Rectangle Pattern::bounds() const {
  Rectangle found;
  for (int j = 0; j < columns_; ++j) {
    for (int i = 0; i < rows_; ++i) {
      if (has(i, j)) found = found.around({{i, i + 1}, {j, j + 1}});
    }
  }
  return found;
}

int Pattern::count(const Rectangle& part) const {
  int found = 0;
  for (int j = part.columns.first; j < part.columns.end; ++j) {
    for (int i = part.rows.first; i < part.rows.end; ++i) found += has(i, j) ? 1 : 0;
  }
  return found;
}

int Pattern::fullest_column(const Rectangle& part) const {
  int most = 0;
  for (int j = part.columns.first; j < part.columns.end; ++j) {
    most = std::max(most, count({part.rows, {j, j + 1}}));
  }
  return most;
}

std::vector<std::vector<int>> Pattern::padded_columns(const Rectangle& part) const {
  std::vector<std::vector<int>> lists;
  for (int j = part.columns.first; j < part.columns.end; ++j) {
    std::vector<int>& rows = lists.emplace_back(part.rows.size());
    std::iota(rows.begin(), rows.end(), part.rows.first);
    std::ranges::stable_partition(rows, [&](int i) { return has(i, j); });
    rows.resize(fullest_column(part));
  }
  return lists;
}

Pattern Pattern::times(const Pattern& right) const {
  return {rows_, right.columns_, [&](int i, int j) {
            int k = 0;
            while (k < columns_ && !(has(i, k) && right.has(k, j))) ++k;
            return k < columns_;
          }};
}

double Pattern::work_times(const Pattern& right) const {
  double work = 0;
  for (int k = 0; k < columns_; ++k) {
    work += count({{0, rows_}, {k, k + 1}}) * right.count({{k, k + 1}, {0, right.columns_}});
  }
  return work;
}

Pattern Pattern::reached_by(const Pattern& left) const {
  return {rows_, columns_,
          [&](int k, int j) { return has(k, j) && left.count({{0, left.rows_}, {k, k + 1}}) > 0; }};
}

}  // namespace hugoniot::products
