// Sums of products with known left factors, on the tensor cores of a GPU. A warp takes 16 columns
// from any of the work-group's batches, and the parts of K are tiles of 8 x 4 entries. The sums are
// in f64, whatever the precision of the matrices.
#pragma once

#include "kernels/products/group_workers.hpp"

namespace hugoniot::products {

template <class TensorCore, class Sum>
struct MultiplyTiles {
  template <class WorkGroup>
  static void run(const WorkGroup& work_group, const ChainArguments& arguments) {
    constexpr int warps = divide_up(WorkGroup::lanes * Sum::term.columns, 16);
    work_group.template each_thread<warps * warp, Sum::term.waits>(
        [&](unsigned thread) { Sum::apply(Task<WorkGroup>(work_group, arguments, thread)); });
  }

  /// A thread's share of the warp's work. It has two columns, and every fourth row of them.
  template <class WorkGroup>
  class Task {
    using Real = typename WorkGroup::Real;
    static constexpr unsigned all_columns = WorkGroup::lanes * Sum::term.columns;

   public:
    struct Entries {
      double of_column[2];
    };
    struct Sums {
      double of_column[2][2];
    };

    template <class Step>
    struct Factor {
      Column<WorkGroup, Step> columns[2];
      int row;

      /// Returns zeros where a tile juts out of the factor.
      Entries operator[](int first) const {
        const int k = first + row;
        if (!has(first, 4, k, Step::term.depth)) return {};
        return {{columns[0][k], columns[1][k]}};
      }
    };

    Task(const WorkGroup& work_group, const ChainArguments& arguments, unsigned thread)
        : arguments_(arguments), thread_(thread % warp) {
      HUGONIOT_UNROLL_ALL
      for (unsigned n = 0; n < 2; ++n) {
        const unsigned number = thread / warp * 16 + thread_ / 4 + 8 * n;
        // All threads take part in a product, so spare ones repeat the last column.
        const unsigned taken = min(number, all_columns - 1);
        own_[n] = {work_group.memory_of(taken % WorkGroup::lanes),
                   static_cast<int>(taken / WorkGroup::lanes), number < all_columns};
      }
    }

    template <class Step>
    Factor<Step> factor() const {
      return {{{{arguments_, own_[0].memory}, own_[0].column},
               {{arguments_, own_[1].memory}, own_[1].column}},
              static_cast<int>(thread_ % 4)};
    }

    Sums multiply(const double* tile, const Entries& x) const { return multiply_add(tile, x, {}); }
    Sums multiply_add(const double* tile, const Entries& x, Sums sums) const {
      TensorCore::multiply_add(x.of_column, tile + thread_, sums.of_column);
      return sums;
    }

    void put(int first, const Sums& sums) const {
      HUGONIOT_UNROLL_ALL
      for (int n = 0; n < 4; ++n) {
        const auto& [memory, column, is_needed] = own_[n / 2];
        const int row = first + 2 * static_cast<int>(thread_ % 4) + n % 2;
        if (!is_needed || !has(first, 8, row, Sum::term.rows)) continue;
        Matrices<WorkGroup, Sum>(arguments_, memory)
            .put(row, column, static_cast<Real>(sums.of_column[n / 2][n % 2]));
      }
    }

   private:
    /// Whether a row of a tile is among `count` rows. For most tiles, the compiler can tell.
    static bool has(int first, int height, int row, int count) {
      return (first >= 0 || row >= 0) && (first + height <= count || row < count);
    }

    struct OwnColumn {
      Real* memory;
      int column;
      bool is_needed;
    };

    const ChainArguments& arguments_;
    unsigned thread_;
    OwnColumn own_[2];
  };
};

}  // namespace hugoniot::products
