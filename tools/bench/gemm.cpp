// Batches of small matrix products, with the shapes that elastic waves have at order 6.
#include <cmath>

#include "device/kernel_cache.hpp"
#include "products/chain.hpp"
#include "tools/bench/harness.hpp"

namespace hugoniot::bench {
namespace {

using products::Precision;

constexpr int basis = 56;
constexpr int quantities = 9;
constexpr int tall = basis * quantities;
constexpr int square = quantities * quantities;
/// The number of batches after which the operands repeat.
constexpr Index period = 251;

/// Returns a small whole number other than zero, so that every result is exact.
double entry(Index n, Index salt) {
  const Index scattered = (n + salt) * 2654435761 % 1000003;
  return static_cast<double>((1 + scattered % 3) * (scattered / 3 % 2 == 0 ? 1 : -1));
}

std::vector<double> entries(Index count, Index salt) {
  std::vector<double> values(count);
  for (Index n = 0; n < count; ++n) values[n] = entry(n, salt);
  return values;
}

/// Returns the reference results for one period of batches: A B, or D A B if `d` is given.
std::vector<double> plain_products(const std::vector<double>& a, const std::vector<double>& b,
                                   const std::vector<double>* d) {
  std::vector<double> results(period * tall);
  for (Index n = 0; n < period * tall; ++n) {
    const Index batch = n / tall;
    const Index row = n % basis;
    for (Index k = d != nullptr ? 0 : row; k < (d != nullptr ? basis : row + 1); ++k) {
      for (Index l = 0; l < quantities; ++l) {
        results[n] += (d != nullptr ? (*d)[row + basis * k] : 1) * a[batch * tall + k + basis * l] *
                      b[batch * square + l + quantities * (n % tall / basis)];
      }
    }
  }
  return results;
}

class GemmBench {
 public:
  GemmBench(Harness& harness, Index batches, Precision precision)
      : harness_(harness),
        worker_(harness.only_worker()),
        all_batches_(batches),
        batches_(worker_.share(batches).count),
        precision_(precision),
        a_on_device_(repeated(a_)),
        b_on_device_(repeated(b_)),
        c_on_device_(repeated(a_)),
        copy_rate_(measure_copy()) {}

  void product() {
    const double seconds = time("C[ij] = A[ik] B[kj]", {});
    check(plain_products(a_, b_, nullptr), 1);
    report("C = A B", seconds, 2 * tall + square, 2 * tall * quantities);
  }

  void fused() {
    const std::vector<double> d = entries(Index{basis} * basis, 3);
    worker_.queue->clear(c_on_device_.data(), c_on_device_.size());
    const double seconds = time("C[ij] += D[ik] A[kl] B[lj]", d);
    check(plain_products(a_, b_, &d), harness_.options().repeats + 1);
    report("C += D A B", seconds, 3 * tall + square, 2 * tall * (quantities + basis));
  }

 private:
  DeviceArray<char> repeated(const std::vector<double>& of_period) const {
    const std::vector<char> bytes = products::in_precision(of_period, precision_);
    DeviceArray<char> array(*worker_.device, bytes.size() / period * batches_);
    for (Index at = 0; at < array.size(); at += std::ssize(bytes)) {
      worker_.queue->copy(
          array.data() + at, bytes.data(),
          std::min(std::ssize(bytes), static_cast<std::ptrdiff_t>(array.size() - at)));
    }
    return array;
  }

  /// Returns the bytes that a copy reads and writes a second, over all ranks.
  double measure_copy() const {
    const double seconds = harness_.time(1, [&](int /*thread*/) {
      worker_.queue->copy(c_on_device_.data(), a_on_device_.data(), a_on_device_.size());
      worker_.queue->finish();
    });
    return bytes(2 * tall) / seconds;
  }

  double bytes(int reals_in_batch) const {
    return static_cast<double>(all_batches_ * reals_in_batch * products::bytes_of(precision_));
  }

  double time(const std::string& formula, const std::vector<double>& d) const {
    products::Matrices matrices{
        {"A", {basis, quantities}}, {"B", {quantities, quantities}}, {"C", {basis, quantities}}};
    if (!d.empty()) {
      matrices["D"] = {
          .rows = basis, .columns = basis, .access = products::Access::constant, .values = d};
    }
    const Compiler& compiler = worker_.device->compiler();
    const products::Recipe recipe(formula, matrices, precision_, compiler);
    const products::LoadedChain chain(recipe, build_on_one_rank(compiler, {recipe.program()})[0],
                                      *worker_.device, *worker_.queue);
    const auto arguments = chain.bind(
        {{"A", {a_on_device_.data()}}, {"B", {b_on_device_.data()}}, {"C", {c_on_device_.data()}}});
    return harness_.time(1, [&](int /*thread*/) {
      chain.launch(batches_, arguments);
      worker_.queue->finish();
    });
  }

  void check(std::vector<double> of_period, int times) const {
    for (double& value : of_period) value = value * times + 0.0;
    const std::vector<char> wanted = products::in_precision(of_period, precision_);
    bool is_right = true;
    for (Index at = 0; at < c_on_device_.size(); at += std::ssize(wanted)) {
      const Index count = std::min<Index>(std::ssize(wanted), c_on_device_.size() - at);
      const std::vector<char> found = c_on_device_.download(*worker_.queue, at, count);
      is_right &= std::equal(found.begin(), found.end(), wanted.begin());
    }
    Harness::check(is_right, "a product");
  }

  void report(const char* formula, double seconds, int reals, int flops) const {
    harness_.add({{"formula", formula},
                  {"precision", precision_ == Precision::f32 ? "f32" : "f64"},
                  {"batches", all_batches_},
                  {"ms", seconds * 1e3},
                  {"gflop_per_s", static_cast<double>(all_batches_ * flops) / seconds / 1e9},
                  {"gb_per_s", bytes(reals) / seconds / 1e9},
                  {"share_of_copy", bytes(reals) / seconds / copy_rate_}});
  }

  Harness& harness_;
  const Worker& worker_;
  Index all_batches_;
  Index batches_;
  Precision precision_;
  std::vector<double> a_ = entries(period * tall, 1);
  std::vector<double> b_ = entries(period * square, 2);
  DeviceArray<char> a_on_device_;
  DeviceArray<char> b_on_device_;
  DeviceArray<char> c_on_device_;
  double copy_rate_;
};

}  // namespace

void gemm(Harness& harness) {
  const Index batches = harness.size_or(500'000, 50'000);
  harness.require_memory(8.0 * (2 * tall + square) * static_cast<double>(batches));
  for (const Precision precision : {Precision::f32, Precision::f64}) {
    GemmBench bench(harness, batches, precision);
    bench.product();
    bench.fused();
  }
}

}  // namespace hugoniot::bench
