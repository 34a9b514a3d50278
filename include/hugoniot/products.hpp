// Many small matrix products in one kernel, which is compiled for their shapes. See
// docs/products.md.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include <hugoniot/error.hpp>

namespace hugoniot::products {

/// How each batch finds its matrix.
enum class Access : unsigned char {
  /// A batch's matrix starts `stride` values after that of the batch before.
  strided,
  /// A batch's matrix starts at `stride` times the batch's entry in `index`.
  indexed,
  /// All batches share one matrix.
  constant,
  /// All batches share one scalar, which is passed by value.
  number
};

/// A matrix that a formula names. It is stored column by column.
struct Matrix {
  int rows = 1;
  int columns = 1;
  Access access = Access::strided;
  /// The leading dimension, which is the distance between columns; 0 for `rows`.
  int leading = 0;
  /// For each entry, whether it can be other than zero; empty if all can.
  std::vector<bool> nonzero{};
  /// The entries of a constant matrix, if they are known. It then needs no operand.
  std::vector<double> values{};
};

/// Where the matrices of one name are, in the device's memory.
struct Operand {
  const void* data = nullptr;
  /// The distance between matrices, in values; 0 for `leading` times `columns`.
  std::int64_t stride = 0;
  const std::int32_t* index = nullptr;
  double number = 0;
};

/// A device with a queue of work. One thread at a time may use it and its chains.
class Processor {
 public:
  /// Takes the same names as a case's `compute.device`. Throws InputError if the device is absent.
  explicit Processor(const std::string& device = "auto");

  std::shared_ptr<void> allocate(std::size_t bytes) const;
  /// Copies to or from the device after the queued work, and returns when the copy is done.
  void copy(void* to, const void* from, std::size_t bytes) const;
  /// Waits for the work that is queued.
  void finish() const;

 private:
  friend class Chain;
  struct State;
  std::shared_ptr<State> state_;
};

enum class Precision : unsigned char { f32, f64 };

/// A formula such as "C[ij] += D[ik] A[kl] B[lj]", compiled. Throws InputError for a mistake in it
/// or in the operands.
class Chain {
 public:
  Chain(const Processor& processor, const std::string& formula,
        const std::map<std::string, Matrix>& matrices, Precision precision = Precision::f64);

  /// Queues the formula for that many batches.
  void run(std::int64_t batches, const std::map<std::string, Operand>& operands) const;

 private:
  struct State;
  std::shared_ptr<const State> state_;
};

}  // namespace hugoniot::products
