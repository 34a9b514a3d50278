// Triad, the peak of arithmetic, a product of matrices, and Jacobi's iteration. Their values are
// whole numbers, so the checks are exact.
#include <numeric>

#include "base/error.hpp"
#include "base/mpi.hpp"
#include "device/messenger.hpp"
#include "kernels/bench/arguments.hpp"
#include "tools/bench/harness.hpp"

namespace hugoniot::bench {
namespace {

/// The number of launches between two waits, so that a wait costs little.
constexpr int rounds = 10;

/// Returns a whole number from -500 to 508, with no short period in i.
double noise(Index i) { return static_cast<double>(i % 1'000'003 * 7919 % 1'000'003 % 1009 - 500); }

/// Returns the seconds of one call of `queue_work`, which all workers make at once.
double time_workers(const Harness& harness, int calls,
                    const std::function<void(const Worker&, int)>& queue_work) {
  const auto& workers = harness.workers();
  const auto work = [&](int n) {
    for (int call = 0; call < calls; ++call) queue_work(workers[n], n);
    workers[n].queue->finish();
  };
  return harness.time(static_cast<int>(workers.size()), work) / calls;
}

struct StreamRates {
  double copy;
  double triad;
};

StreamRates stream(const Harness& harness, Index size) {
  harness.require_memory(32.0 * static_cast<double>(size));
  const auto other = [size](Index i) { return noise(size + i); };
  struct Part {
    DeviceArray<double> a, b, c;
    Kernel<TriadArguments> kernel;
  };
  std::vector<Part> parts;
  for (const Worker& worker : harness.workers()) {
    const Share share = worker.share(size);
    parts.push_back({DeviceArray<double>(*worker.device, share.count), worker.upload(share, noise),
                     worker.upload(share, other), worker.kernels->kernel<TriadArguments>("triad")});
  }
  const auto check = [&](const auto& value, std::string_view what) {
    for (int n = 0; const Worker& worker : harness.workers()) {
      Harness::check(holds(*worker.queue, parts[n++].a.data(), worker.share(size), value), what);
    }
  };
  const double copying = time_workers(harness, rounds, [&](const Worker& worker, int n) {
    worker.queue->copy(parts[n].a.data(), parts[n].b.data(), parts[n].a.size() * sizeof(double));
  });
  check(noise, "the copy");
  const double adding = time_workers(harness, rounds, [&](const Worker& worker, int n) {
    const auto& [a, b, c, kernel] = parts[n];
    worker.queue->launch(kernel, a.size(), {a.data(), b.data(), c.data(), 3});
  });
  check([&](Index i) { return noise(i) + 3 * other(i); }, "the triad");
  return {16 * static_cast<double>(size) / copying, 24 * static_cast<double>(size) / adding};
}

/// One worker's columns of c = a b.
class ColumnBlock {
 public:
  ColumnBlock(const Worker& worker, Index size)
      : worker_(worker),
        size_(size),
        columns_(worker.share(size)),
        padded_{nullptr, nullptr, nullptr, round_up<Index>(size, tile),
                round_up<Index>(columns_.count, tile)},
        a_(*worker.device, padded_.rows * padded_.rows),
        b_(*worker.device, padded_.rows * padded_.columns),
        c_(*worker.device, b_.size()),
        kernel_(worker.kernels->kernel<ProductArguments>("product")) {
    for (const auto* matrix : {&a_, &b_}) {
      worker.queue->clear(matrix->data(), matrix->size() * sizeof(double));
    }
  }

  void upload(const std::vector<double>& a, const std::vector<double>& b) const {
    Queue& queue = *worker_.queue;
    queue.copy_rows({a_.data(), bytes(padded_.rows)}, {a.data(), bytes(size_)}, bytes(size_),
                    size_);
    queue.copy_rows({b_.data(), bytes(padded_.columns)}, {b.data() + columns_.first, bytes(size_)},
                    bytes(columns_.count), size_);
  }

  void multiply() const {
    worker_.queue->launch(kernel_, c_.size() / (tile * tile),
                          {a_.data(), b_.data(), c_.data(), padded_.rows, padded_.columns});
  }

  void download(std::vector<double>& c) const {
    worker_.queue->copy_rows({c.data() + columns_.first, bytes(size_)},
                             {c_.data(), bytes(padded_.columns)}, bytes(columns_.count), size_);
  }

 private:
  static std::size_t bytes(Index values) { return values * sizeof(double); }

  const Worker& worker_;
  Index size_;
  Share columns_;
  ProductArguments padded_;
  DeviceArray<double> a_, b_, c_;
  Kernel<ProductArguments> kernel_;
};

std::vector<double> times(const std::vector<double>& matrix, const std::vector<double>& vector) {
  std::vector<double> product(vector.size());
  for (std::size_t row = 0; row < vector.size(); ++row) {
    product[row] =
        std::inner_product(vector.begin(), vector.end(), &matrix[row * vector.size()], 0.0);
  }
  return product;
}

/// A rank's unknowns of Jacobi's iteration.
class JacobiPart {
 public:
  JacobiPart(const Worker& worker, Index size)
      : worker_(worker),
        share_(worker.share(size)),
        b_(worker.upload(share_,
                         [size](Index i) {
                           return 4 * noise(i) - (i > 0 ? noise(i - 1) : 0) -
                                  (i + 1 < size ? noise(i + 1) : 0);
                         })),
        x_{zeros(), zeros()},
        kernel_(worker.kernels->kernel<JacobiArguments>("jacobi")),
        messenger_(*worker.device, *worker.queue, traffic_, profile_) {
    route_.unit_bytes = sizeof(double);
    for (const int rank : {worker.part - 1, worker.part + 1}) {
      if (rank < 0 || rank == worker.parts) continue;
      route_.sends.add(rank, 1);
      route_.receives.add(rank, 1);
    }
  }

  void sweep() {
    worker_.queue->launch(kernel_, share_.count, {b_.data(), x_[0].data(), x_[1].data()});
    std::swap(x_[0], x_[1]);
  }

  void exchange() {
    const auto for_neighbours = [&](void* messages, const auto& move) {
      auto* message = static_cast<double*>(messages);
      for (const auto& [rank, units] : route_.sends.list()) move(message++, rank > worker_.part);
    };
    double* x = x_[0].data();
    for_neighbours(messenger_.prepare(route_), [&](double* message, bool above) {
      worker_.queue->copy(message, x + (above ? share_.count : 1), sizeof(double));
    });
    for_neighbours(messenger_.exchange(route_, {}), [&](const double* message, bool above) {
      worker_.queue->copy(x + (above ? share_.count + 1 : 0), message, sizeof(double));
    });
  }

  bool is_solved() const { return holds(*worker_.queue, x_[0].data() + 1, share_, noise, 1e-12); }

 private:
  DeviceArray<double> zeros() const {
    return worker_.upload({0, share_.count + 2}, [](Index) { return 0.0; });
  }

  const Worker& worker_;
  Share share_;
  DeviceArray<double> b_;
  std::array<DeviceArray<double>, 2> x_;
  Kernel<JacobiArguments> kernel_;
  Traffic traffic_;
  Profile profile_;
  Messenger messenger_;
  Route route_;
};

}  // namespace

double triad_bytes_per_second(const Harness& harness, Index size) {
  return stream(harness, size).triad;
}

void triad(Harness& harness) {
  const Index size = harness.size_or(Index{1} << 27U, 1 << 24);
  const StreamRates rates = stream(harness, size);
  harness.add({{"size", size},
               {"copy_gb_per_s", rates.copy / 1e9},
               {"triad_gb_per_s", rates.triad / 1e9},
               {"triad_over_copy", rates.triad / rates.copy}});
}

double peak_flops(const Harness& harness) {
  const Worker& worker = harness.only_worker();
  const Index items = harness.is_large() ? 1 << 21 : 1 << 16;
  const DeviceArray<double> sums(*worker.device, items);
  const auto kernel = worker.kernels->kernel<ChainArguments>("run_chains");
  const double seconds = time_workers(harness, 1, [&](const Worker&, int) {
    worker.queue->launch(kernel, items, {sums.data(), 1});
  });
  constexpr double sum = chains * ((chains - 1) / 2.0 + multiply_adds);
  Harness::check(holds(*worker.queue, sums.data(), {0, items}, [](Index) { return sum; }),
                 "a chain of multiply-adds");
  return 2.0 * chains * multiply_adds * static_cast<double>(items * worker.parts) / seconds;
}

void matmul(Harness& harness) {
  const Index size = harness.size_or(4096, 1024);
  const auto area = static_cast<double>(size) * static_cast<double>(size);
  harness.require_memory(48 * area * harness.workers()[0].parts);
  std::vector<double> a(size * size);
  std::vector<double> b(a.size());
  std::vector<double> c(a.size());
  std::vector<double> probe(size);
  for (Index i = 0; std::vector<double> * values : {&a, &b, &probe}) {
    for (double& value : *values) value = std::round(noise(i++) / 64);
  }
  std::vector<ColumnBlock> blocks;
  for (const Worker& worker : harness.workers()) blocks.emplace_back(worker, size);
  const double whole = time_workers(harness, 1, [&](const Worker&, int n) {
    blocks[n].upload(a, b);
    blocks[n].multiply();
    blocks[n].download(c);
  });
  std::vector<double> found = times(c, probe);
  mpi::reduce(found, MPI_SUM);
  Harness::check(found == times(a, times(b, probe)), "the product");
  const double kernel =
      time_workers(harness, 1, [&](const Worker&, int n) { blocks[n].multiply(); });
  const double flops = 2 * area * static_cast<double>(size);
  harness.add({{"size", size},
               {"kernel_gflops", flops / kernel / 1e9},
               {"with_transfers_gflops", flops / whole / 1e9}});
}

void jacobi(Harness& harness) {
  const Worker& worker = harness.only_worker();
  const Index size = harness.size_or(Index{1} << 27U, 1 << 22);
  if (size < worker.parts) {
    fail<InputError>("{} unknowns are too few for {} ranks", size, worker.parts);
  }
  harness.require_memory(32.0 * static_cast<double>(size));
  JacobiPart part(worker, size);
  // Each iteration halves the error, so the first call solves the system to rounding.
  constexpr int iterations = 60;
  const double both = time_workers(harness, iterations, [&](const Worker&, int) {
    part.sweep();
    part.exchange();
  });
  Harness::check(part.is_solved(), "the solution");
  const double computing = time_workers(harness, rounds, [&](const Worker&, int) { part.sweep(); });
  const double exchanging =
      time_workers(harness, iterations, [&](const Worker&, int) { part.exchange(); });
  const double message_bytes = 2.0 * sizeof(double) * (worker.parts - 1);
  harness.add({{"size", size},
               {"iteration_us", both * 1e6},
               {"compute_us", computing * 1e6},
               {"compute_gb_per_s", 24 * static_cast<double>(size) / computing / 1e9},
               {"exchange_us", exchanging * 1e6},
               {"exchange_mb_per_s", message_bytes / exchanging / 1e6}});
}

}  // namespace hugoniot::bench
