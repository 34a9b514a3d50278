// Turns formulas of small matrix products into kernels, for the library's own use.
#pragma once

#include "device/array.hpp"
#include "products/plan.hpp"

namespace hugoniot::products {

using Operands = std::map<std::string, Operand>;

/// A formula that is planned for one kind of device. The constructor throws InputError.
class Recipe {
 public:
  Recipe(const std::string& formula, Matrices matrices, Precision precision,
         const Compiler& compiler);

  const Plan& plan() const { return plan_; }
  const Matrices& matrices() const { return matrices_; }
  Precision precision() const { return precision_; }
  /// The matrices that the kernel reads or writes in memory, in the order of its arguments.
  const Names& operands() const { return operands_; }

  /// Returns the program, which has one kernel named `kernel_name`.
  Program program() const;
  static constexpr const char* kernel_name = "chain";

 private:
  Matrices matrices_;
  Precision precision_;
  Plan plan_;
  Names operands_;
};

/// A recipe's binary on a device.
class LoadedChain {
 public:
  LoadedChain(Recipe recipe, const std::string& binary, Device& device, Queue& queue);

  const Recipe& recipe() const { return recipe_; }

  /// Throws InputError if an operand is missing or does not suit its matrix.
  ChainArguments bind(const Operands& operands) const;
  void launch(Index batches, const ChainArguments& arguments) const {
    queue_.launch(kernel_, batches, arguments);
  }

 private:
  Recipe recipe_;
  Queue& queue_;
  std::unique_ptr<Module> module_;
  Kernel<ChainArguments> kernel_;
  /// The known matrices that are not part of the code.
  std::map<std::string, DeviceArray<char>> constants_;
};

inline int bytes_of(Precision precision) { return precision == Precision::f32 ? 4 : 8; }

/// Returns the values as the bytes that a device stores in that precision.
std::vector<char> in_precision(std::span<const double> values, Precision precision);

}  // namespace hugoniot::products
