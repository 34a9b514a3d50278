// SAXPY and a product of matrices on packed arrays: their time, and what the lost bits cost.
#include <fmt/format.h>

#include <cmath>

#include "base/mpi.hpp"
#include "device/kernel_cache.hpp"
#include "kernels/bench/arguments.hpp"
#include "kernels/core/cell_format.hpp"
#include "tools/bench/harness.hpp"

namespace hugoniot::bench {
namespace {

constexpr Index block_values = Index{packed_cell} * packed_block;

/// Returns a pseudo-random number from 0 to 1, with all bits of the mantissa in use.
double fraction(Index i) {
  Bits bits = static_cast<Bits>(i + 1) * 0x9e3779b97f4a7c15U;
  bits = (bits ^ bits >> 29U) * 0xbf58476d1ce4e5b9U;
  return static_cast<double>(bits >> 11U) * 0x1p-53;
}

/// The kernels for one mantissa width, on one device.
class Width {
 public:
  Width(const Worker& worker, int bits) : worker_(worker), bits_(bits) {
    std::string text = "#include \"kernels/bench/packed.hpp\"\nnamespace hugoniot::bench {\n";
    for (const char* kernel : {"encode, Code<{}, true>", "decode, Code<{}, false>",
                               "saxpy, Saxpy<{}>", "matmul, PackedProduct<{}>"}) {
      text += "HUGONIOT_KERNEL(" + fmt::format(fmt::runtime(kernel), bits) + ")\n";
    }
    kernels_ =
        worker.device->load(build_on_one_rank(worker.device->compiler(), {{text + "}\n", {}}})[0]);
  }

  int bits() const { return bits_; }

  DeviceArray<Bits> blank(Index values) const {
    return DeviceArray<Bits>(*worker_.device, values * (sign_and_exponent + bits_) / 64);
  }

  /// Returns a packed array of `fraction(i)` for each i of the share.
  DeviceArray<Bits> encoded(Share share) const {
    const DeviceArray<double> plain = worker_.upload(share, fraction);
    DeviceArray<Bits> packed = blank(share.count);
    code("encode", plain, packed);
    return packed;
  }

  std::vector<double> decoded(const DeviceArray<Bits>& packed, Index values) const {
    const DeviceArray<double> plain(*worker_.device, values);
    code("decode", plain, packed);
    return plain.download(*worker_.queue, 0, values);
  }

  double time(const Harness& harness, const char* name, Index values,
              const PackedArguments& arguments) const {
    const auto kernel = kernels_->kernel<PackedArguments>(name);
    return harness.time(1, [&](int /*thread*/) {
      worker_.queue->launch(kernel, values / packed_cell, arguments);
      worker_.queue->finish();
    });
  }

 private:
  void code(const char* name, const DeviceArray<double>& plain,
            const DeviceArray<Bits>& packed) const {
    worker_.queue->launch(kernels_->kernel<CodingArguments>(name), plain.size() / packed_cell,
                          {plain.data(), packed.data()});
    worker_.queue->finish();
  }

  const Worker& worker_;
  int bits_;
  std::unique_ptr<Module> kernels_;
};

/// Checks a sample of each rank's values, and returns their mean absolute error. All terms are
/// positive, so none may be off by more than three roundings and those of a sum of `terms` terms.
double mean_error(const std::vector<double>& found, const Width& width, Index terms,
                  const std::function<long double(Index)>& exact) {
  const double allowed =
      3.01 * std::ldexp(1, -1 - width.bits()) + static_cast<double>(terms) * 0x1p-53;
  std::array<double, 2> sum_and_count{};
  bool is_right = true;
  for (Index i = 0; i < std::ssize(found); i += std::ssize(found) >> 16U | 1) {
    const long double value = exact(i);
    const auto error = static_cast<double>(std::abs(found[i] - value));
    is_right &= error <= allowed * value;
    sum_and_count = {sum_and_count[0] + error, sum_and_count[1] + 1};
  }
  Harness::check(is_right, "a packed result");
  mpi::reduce(sum_and_count, MPI_SUM);
  return sum_and_count[0] / sum_and_count[1];
}

Row row_of(const char* kernel, const Width& width, Index size, double seconds, double error) {
  return {{"kernel", kernel},
          {"mantissa_bits", width.bits()},
          {"size", size},
          {"ms", seconds * 1e3},
          {"mean_absolute_error", error}};
}

Share values_of(Share units, Index each) { return {units.first * each, units.count * each}; }

Row saxpy(const Harness& harness, const Width& width, Index size) {
  constexpr double factor = 0.7;
  const Share own = values_of(harness.only_worker().share(size / block_values), block_values);
  const DeviceArray<Bits> x = width.encoded(own);
  const DeviceArray<Bits> y = width.encoded({size + own.first, own.count});
  const DeviceArray<Bits> z = width.blank(own.count);
  const double seconds =
      width.time(harness, "saxpy", own.count, {x.data(), y.data(), z.data(), factor, 0});
  const double error = mean_error(width.decoded(z, own.count), width, 2, [&](Index i) {
    return static_cast<long double>(factor) * fraction(own.first + i) +
           fraction(size + own.first + i);
  });
  return row_of("saxpy", width, size, seconds, error);
}

Row product(const Harness& harness, const Width& width, Index rows) {
  const Share own = values_of(harness.only_worker().share(rows), rows);
  const DeviceArray<Bits> x = width.encoded(own);
  const DeviceArray<Bits> y = width.encoded({rows * rows, rows * rows});
  const DeviceArray<Bits> z = width.blank(own.count);
  const double seconds =
      width.time(harness, "matmul", own.count, {x.data(), y.data(), z.data(), 0, rows});
  const double error = mean_error(width.decoded(z, own.count), width, rows, [&](Index i) {
    long double sum = 0;
    for (Index k = 0; k < rows; ++k) {
      sum += static_cast<long double>(fraction(own.first + i / rows * rows + k)) *
             fraction((rows + k) * rows + i % rows);
    }
    return sum;
  });
  return row_of("matmul", width, rows, seconds, error);
}

}  // namespace

void packing(Harness& harness) {
  const Index size = round_up(harness.size_or(1 << 27, 1 << 23), block_values);
  harness.require_memory(32 * static_cast<double>(size));
  const Index rows = round_up(static_cast<Index>(std::sqrt(size) / 6) + 1, block_values);
  for (const int bits : {20, 28, 36, 44, 52}) {
    const Width width(harness.only_worker(), bits);
    harness.add(saxpy(harness, width, size));
    harness.add(product(harness, width, rows));
  }
}

}  // namespace hugoniot::bench
