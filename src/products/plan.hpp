// A formula as steps of one term each, on matrices in a work-group's memory.
#pragma once

#include <hugoniot/products.hpp>
#include <span>

#include "kernels/products/arguments.hpp"
#include "products/formula.hpp"
#include "products/pattern.hpp"

namespace hugoniot::products {

using Matrices = std::map<std::string, Matrix>;

/// What multiplies by known matrices: a CPU's vectors, or a GPU's threads or tensor cores.
enum class Units : unsigned char { vectors, threads, tensor_cores };

/// An operand, or the result of a statement or of a partial product.
struct Tensor {
  /// The name of the operand that the tensor is read from or written to, or empty for a temporary.
  std::string name;
  /// The sparsity pattern after the last step planned so far.
  Pattern pattern;
  Place::Kind kind = Place::local;
  /// The entries, if the tensor is a known constant.
  std::vector<double> values{};
  bool is_loaded = false;
  bool is_stored = false;
  /// The part that lies in local memory, with its offset and the distance between its columns.
  Rectangle kept{};
  int offset = 0;
  int pitch = 0;

  Range memory() const { return {offset, offset + pitch * kept.columns.size()}; }
};

struct View {
  int tensor = -1;
  bool is_transposed = false;

  bool exists() const { return tensor >= 0; }
  View transposed() const { return {tensor, !is_transposed}; }
  bool operator==(const View&) const = default;
};

/// The host's description of one `Term`.
struct Step {
  enum class Kind : unsigned char { scale, multiply, multiply_known };

  Kind kind = Kind::scale;
  View to;
  View left{};
  View right{};
  /// A matrix whose entries are written into the code. It multiplies `right`, or `left` * `right`.
  View known{};
  /// For `known` * `left` * `right`: the rows of `right` that each of the step's columns needs.
  std::vector<std::vector<int>> sources{};
  double factor = 1;
  std::vector<View> scalars{};
  /// The part of `to` that is written, and the range of the inner index of a product.
  Rectangle part{};
  Range depth{};
  /// The entries that are used of the factor whose zeros are skipped: `known`, or else `right`.
  Pattern counted{};
  bool adds = true;
  bool waits = true;
  /// Whether the next step adds to the same sums, which therefore stay in registers.
  bool continues = false;

  std::vector<View> inputs() const {
    std::vector<View> all = scalars;
    all.insert(all.end(), {left, right});
    std::erase_if(all, [](const View& view) { return !view.exists(); });
    return all;
  }
  double flops() const;
};

struct Plan {
  Units units;
  std::vector<Tensor> tensors{};
  std::vector<Step> steps{};
  /// The flops of one batch, without those in which a factor is known to be zero.
  double nonzero_flops = 0;
  /// The values of local memory that one batch takes.
  int reals = 0;

  double executed_flops() const;
  /// Returns the ranges of steps that run as one, because all but the last of them continue.
  std::vector<Range> sums() const;
  std::span<const Step> steps_of(Range sum) const {
    return std::span(steps).subspan(sum.first, sum.size());
  }
};

/// Plans the steps of a formula, or throws InputError.
Plan make_plan(const std::vector<Statement>& statements, const Matrices& matrices, Units units);

/// Places the tensors in local memory, and drops needless barriers between steps.
void lay_out(Plan& plan);

}  // namespace hugoniot::products
