// The products of `hugoniot bench gemm` by LIBXSMM, on one core. With Debian's libxsmm-dev:
//
//     g++ -std=c++20 -O2 benchmarks/libxsmm_gemm.cpp -lxsmm -lxsmmnoblas && ./a.out [BATCHES]
#include <libxsmm.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <string>
#include <vector>

namespace {

constexpr int basis = 56;
constexpr int quantities = 9;
constexpr long tall = long{basis} * quantities;
constexpr long square = long{quantities} * quantities;

/// The median of several passes, of about a tenth of a second each.
double seconds_for_batch(long batches, const auto& multiply) {
  const long passes = 1 + 200'000 / batches;
  std::vector<double> times(7);
  for (double& time : times) {
    const auto start = std::chrono::steady_clock::now();
    for (long pass = 0; pass < passes; ++pass) {
      for (long n = 0; n < batches; ++n) multiply(n);
    }
    time = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  }
  std::ranges::sort(times);
  return times[times.size() / 2] / static_cast<double>(passes * batches);
}

template <class Real>
Real* ones(long count) {
  auto* values = static_cast<Real*>(libxsmm_aligned_malloc(count * sizeof(Real), 0));
  std::fill_n(values, count, 1);
  return values;
}

template <class Real>
void measure(const char* precision, long batches, int prefetch) {
  using Kernel = libxsmm_mmfunction<Real>;
  const Kernel product(LIBXSMM_GEMM_FLAG_NONE, basis, quantities, quantities, 1, 0, prefetch);
  const Kernel add_product(LIBXSMM_GEMM_FLAG_NONE, basis, quantities, basis, 1, 1, prefetch);
  // The last batch prefetches one more.
  Real* a = ones<Real>((batches + 1) * tall);
  Real* b = ones<Real>((batches + 1) * square);
  Real* c = ones<Real>((batches + 1) * tall);
  Real* d = ones<Real>(long{basis} * basis);
  Real* t = ones<Real>(tall);
  const auto multiply = [&](long n, Real* to) {
    product(a + n * tall, b + n * square, to, a + (n + 1) * tall, b + (n + 1) * square,
            c + (n + 1) * tall);
  };
  const double plain = seconds_for_batch(batches, [&](long n) { multiply(n, c + n * tall); });
  const double fused = seconds_for_batch(batches, [&](long n) {
    multiply(n, t);
    add_product(d, t, c + n * tall, a + (n + 1) * tall, c + (n + 1) * tall, c + (n + 1) * tall);
  });
  std::printf("%s, prefetch %2d: C = A B %.1f GFLOP/s, C += D A B %.1f GFLOP/s\n", precision,
              prefetch, 2e-9 * tall * quantities / plain,
              2e-9 * tall * (quantities + basis) / fused);
  for (const Real* values : {a, b, c, d, t}) libxsmm_free(values);
}

}  // namespace

int main(int count, char** words) {
  const long batches = count > 1 ? std::stol(words[1]) : 50'000;
  std::printf("LIBXSMM %s for %s\n", LIBXSMM_VERSION, libxsmm_get_target_arch());
  for (const int prefetch : {LIBXSMM_GEMM_PREFETCH_NONE, LIBXSMM_GEMM_PREFETCH_AL2,
                             LIBXSMM_GEMM_PREFETCH_AL2BL2_VIA_C}) {
    measure<float>("f32", batches, prefetch);
    measure<double>("f64", batches, prefetch);
  }
}
