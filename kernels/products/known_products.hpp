// Sums of products K X, whose left factors K are known at compile time. The generated `Sum::apply`
// has a multiply-add for each nonzero part of each K, and calls these members of a task:
//
//     Entries, Sums;
//     factor<Step>()[k];  // the rows of X that meet that part
//     multiply(part, x), multiply_add(part, x, sum), put(row, sum);
#pragma once

#include "kernels/products/steps.hpp"

namespace hugoniot::products {

/// The rows of a sparse matrix's entries. Each number has four bits for each column.
template <Bits... Rows>
struct PackedRows {
  static constexpr int count = sizeof...(Rows);

  static void unpack(int column, int (&rows)[count]) {
    int n = 0;
    ((rows[n++] = static_cast<int>(Rows >> 4 * column & 15U)), ...);
  }
};

/// A column of X, which is the step's factor times `right`.
template <class WorkGroup, class Step>
class Column {
 public:
  Column(const Matrices<WorkGroup, Step>& matrices, int column)
      : matrices_(matrices), column_(column) {}

  auto operator[](int k) const { return matrices_.factor() * matrices_.right(k, column_); }

 private:
  Matrices<WorkGroup, Step> matrices_;
  int column_;
};

/// A column of X, which is the step's factor times `left` * `right`. It is formed entry by entry.
template <class WorkGroup, class Step>
  requires(Step::Sources::count > 0)
class Column<WorkGroup, Step> {
  static constexpr int count = Step::Sources::count;

 public:
  Column(const Matrices<WorkGroup, Step>& matrices, int column) : matrices_(matrices) {
    Step::Sources::unpack(column, sources_);
    HUGONIOT_UNROLL_ALL
    for (int n = 0; n < count; ++n) {
      weights_[n] = matrices.factor() * matrices.right(sources_[n], column);
    }
  }

  auto operator[](int k) const {
    auto sum = weights_[0] * matrices_.left(k, sources_[0]);
    HUGONIOT_UNROLL_ALL
    for (int n = 1; n < count; ++n) {
      sum = WorkGroup::multiply_add(weights_[n], matrices_.left(k, sources_[n]), sum);
    }
    return sum;
  }

 private:
  Matrices<WorkGroup, Step> matrices_;
  int sources_[count];
  typename WorkGroup::Value weights_[count];
};

/// The step in which a task takes one column, and the parts of K are its entries.
template <class Sum>
struct MultiplyKnown {
  template <class WorkGroup>
  static void run(const WorkGroup& work_group, const ChainArguments& arguments) {
    work_group.template each<Sum::term.columns, Sum::term.waits>(
        [&](auto* memory, int column) { Sum::apply(Task<WorkGroup>{arguments, memory, column}); });
  }

  template <class WorkGroup>
  struct Task {
    using Real = typename WorkGroup::Real;
    using Entries = typename WorkGroup::Value;
    using Sums = Entries;

    const ChainArguments& arguments;
    Entries* memory;
    int column;

    template <class Step>
    Column<WorkGroup, Step> factor() const {
      return {{arguments, memory}, column};
    }
    static const Real* hidden(const Real* table) { return WorkGroup::hidden(table); }
    static Sums multiply(Real entry, Entries x) { return entry * x; }
    static Sums multiply_add(Real entry, Entries x, Sums sum) {
      return WorkGroup::multiply_add(entry, x, sum);
    }
    void put(int row, Sums sum) const {
      Matrices<WorkGroup, Sum>(arguments, memory).put(row, column, sum);
    }
  };
};

}  // namespace hugoniot::products
