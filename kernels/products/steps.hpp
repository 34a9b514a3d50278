// A chain of small matrix products, on any device. A work-group loads a few batches, takes them
// through all steps in its own memory, and stores the results.
//
// The `WorkGroup` has:
//     Real, Value;  // an entry of one batch, or of all at once
//     shape, tile_rows(rows, columns), spread(real), multiply_add(a, b, c);
//     each<Tasks, Waits>(body(Value* memory, task));
//     load<Transfer>(), finish_loads(), store<Transfer>();
#pragma once

#include <hugoniot/equation.hpp>

#include "kernels/products/arguments.hpp"

namespace hugoniot::products {

/// Access to the matrices of a step's term, for one task.
template <class WorkGroup, class Step>
class Matrices {
  using Real = typename WorkGroup::Real;
  using Value = typename WorkGroup::Value;

 public:
  Matrices(const ChainArguments& arguments, Value* memory)
      : arguments_(arguments), memory_(memory), factor_(Value{} + Real(Step::term.factor)) {
    scale<Step::term.scalars[0]>();
    scale<Step::term.scalars[1]>();
    scale<Step::term.scalars[2]>();
  }

  const Value& factor() const { return factor_; }
  auto left(int row, int column) const { return read<Step::term.left>(row, column); }
  auto right(int row, int column) const { return read<Step::term.right>(row, column); }

  void put(int row, int column, const Value& value) const {
    Value& to = local<Step::term.to>(row, column);
    to = Step::term.adds ? WorkGroup::multiply_add(factor_, value, to) : factor_ * value;
  }

 private:
  template <Place Where>
  Value& local(int row, int column) const {
    return memory_[Where.offset + row * Where.row_step + column * Where.column_step];
  }

  template <Place Where>
  auto read(int row, int column) const {
    const ChainArguments::Operand& operand = arguments_.operands[Where.operand];
    if constexpr (Where.kind == Place::local) {
      return local<Where>(row, column);
    } else if constexpr (Where.kind == Place::constant) {
      const Real* first = static_cast<const Real*>(operand.data) + Where.offset;
      return first[row * Where.row_step + column * Where.column_step];
    } else {
      return Where.kind == Place::number ? static_cast<Real>(operand.number) : Real(1);
    }
  }

  template <Place Where>
  void scale() {
    if constexpr (Where.kind != Place::absent) factor_ *= read<Where>(0, 0);
  }

  const ChainArguments& arguments_;
  Value* memory_;
  Value factor_;
};

/// A step that copies, scales or adds a matrix, or fills it without `left`. A task takes some rows.
template <class Step>
struct Scale {
  template <class WorkGroup>
  static void run(const WorkGroup& work_group, const ChainArguments& arguments) {
    constexpr int rows = Step::term.rows;
    constexpr int tasks = divide_up(rows, WorkGroup::tile_rows(rows, Step::term.columns));
    work_group.template each<tasks, Step::term.waits>([&](auto* memory, int task) {
      const Matrices<WorkGroup, Step> matrices(arguments, memory);
      HUGONIOT_ROLLED
      for (int row = task; row < rows; row += tasks) scale_row<WorkGroup>(matrices, row);
    });
  }

  /// Reads the whole row first, since a compiler cannot tell that the stores do not alias it.
  template <class WorkGroup>
  static void scale_row(const auto& matrices, int row) {
    constexpr int columns = Step::term.columns;
    typename WorkGroup::Value values[columns];
    HUGONIOT_UNROLL_ALL
    for (int j = 0; j < columns; ++j) values[j] = WorkGroup::spread(matrices.left(row, j));
    HUGONIOT_UNROLL_ALL
    for (int j = 0; j < columns; ++j) matrices.put(row, j, values[j]);
  }
};

/// A step that multiplies two matrices. A task keeps some rows of the result in registers, and
/// skips the entries of the right factor for which `Step::has(k, j)` is false.
template <class Step>
struct Multiply {
  template <class WorkGroup>
  static void run(const WorkGroup& work_group, const ChainArguments& arguments) {
    constexpr int height = WorkGroup::tile_rows(Step::term.rows, Step::term.columns);
    constexpr int tasks = divide_up(Step::term.rows, height);
    work_group.template each<tasks, Step::term.waits>([&](auto* memory, int task) {
      Tile<WorkGroup, height, tasks> tile{Matrices<WorkGroup, Step>(arguments, memory), task};
      if constexpr (Step::is_dense) {
        HUGONIOT_UNROLL
        for (int k = 0; k < Step::term.depth; ++k) tile.add(k);
      } else {
        tile.template add_unrolled<0, Step::term.depth>();
      }
      tile.put();
    });
  }

  /// A task's rows, which lie `Tasks` apart so that neighbouring threads read neighbouring entries.
  template <class WorkGroup, int Height, int Tasks>
  struct Tile {
    Matrices<WorkGroup, Step> matrices;
    int first_row;
    typename WorkGroup::Value sums[Height][Step::term.columns] = {};

    void add(int k) {
      decltype(matrices.left(0, 0)) lefts[Height];
      HUGONIOT_UNROLL_ALL
      for (int i = 0; i < Height; ++i) {
        const int row = first_row + i * Tasks;
        lefts[i] = matrices.left(is_whole(i) ? row : min(row, Step::term.rows - 1), k);
      }
      HUGONIOT_UNROLL_ALL
      for (int j = 0; j < Step::term.columns; ++j) {
        if (!Step::has(k, j)) continue;
        const auto right = matrices.right(k, j);
        HUGONIOT_UNROLL_ALL
        for (int i = 0; i < Height; ++i) {
          sums[i][j] = WorkGroup::multiply_add(lefts[i], right, sums[i][j]);
        }
      }
    }

    template <int First, int Count>
    void add_unrolled() {
      if constexpr (Count == 1) {
        add(First);
      } else {
        add_unrolled<First, Count / 2>();
        add_unrolled<First + Count / 2, Count - Count / 2>();
      }
    }

    void put() const {
      HUGONIOT_UNROLL_ALL
      for (int i = 0; i < Height; ++i) {
        const int row = first_row + i * Tasks;
        if (!is_whole(i) && row >= Step::term.rows) continue;
        HUGONIOT_UNROLL_ALL
        for (int j = 0; j < Step::term.columns; ++j) matrices.put(row, j, sums[i][j]);
      }
    }

    /// Whether every task has an i-th row.
    static constexpr bool is_whole(int i) { return (i + 1) * Tasks <= Step::term.rows; }
  };
};

template <Transfer What>
struct Load {
  static void run(const auto& work_group, const ChainArguments& arguments) {
    work_group.template load<What>(arguments.operands[What.operand]);
  }
};

struct FinishLoads {
  static void run(const auto& work_group, const ChainArguments& /*arguments*/) {
    work_group.finish_loads();
  }
};

template <Transfer What>
struct Store {
  static void run(const auto& work_group, const ChainArguments& arguments) {
    work_group.template store<What>(arguments.operands[What.operand]);
  }
};

/// The kernel that runs all steps of a chain in order. An item is a batch.
template <class WorkGroup, class... Steps>
struct Fused {
  using Arguments = ChainArguments;
  static constexpr Shape shape = WorkGroup::shape;

  static void run(const Arguments& arguments, const Group& group) {
    const WorkGroup work_group(group);
    // An array, since Clang limits the length of a fold expression.
    [[maybe_unused]] const int in_order[]{(Steps::run(work_group, arguments), 0)...};
  }
};

/// Returns the address of the rectangle's first entry in a batch's matrix.
template <class Real, Transfer What>
Real* first_entry(const ChainArguments::Operand& operand, Index batch) {
  const Index number = What.is_indexed ? operand.index[batch] : batch;
  return static_cast<Real*>(operand.data) + number * operand.stride + What.first;
}

}  // namespace hugoniot::products
