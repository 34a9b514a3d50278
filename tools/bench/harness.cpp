#include "tools/bench/harness.hpp"

#include <algorithm>
#include <barrier>
#include <future>

#include "base/agreement.hpp"
#include "base/error.hpp"
#include "base/files.hpp"
#include "base/mpi.hpp"
#include "base/stopwatch.hpp"
#include "base/system.hpp"
#include "device/kernel_cache.hpp"
#include "device/placement.hpp"

namespace hugoniot::bench {
namespace {

std::vector<std::unique_ptr<Device>> open_all(const Options& options) {
  Compute compute = options.compute;
  const int first =
      compute.device_number.value_or(mpi::Communicator::on_node().rank() * options.devices);
  std::vector<std::unique_ptr<Device>> devices;
  for (int i = 0; i < options.devices; ++i) {
    // Ranks may share a device, but one that asks for several must get them.
    if (options.devices > 1) {
      compute.device_number = first + i;
      compute.device_origin =
          fmt::format("--devices {} takes the numbers from {} on", options.devices, first);
    }
    compute.device = devices.emplace_back(open_device_for(compute))->back_end();
  }
  return devices;
}

std::string text_of(const Row& value) {
  if (value.is_string()) return value.get<std::string>();
  return value.is_number_float() ? fmt::format("{:.4g}", value.get<double>()) : value.dump();
}

/// Formats the rows as a table, whose columns are the keys of the first row.
std::string table_of(const std::vector<Row>& rows) {
  Names lines(rows.size() + 1);
  for (const auto& [key, first] : rows[0].items()) {
    Names cells{key};
    for (const Row& row : rows) cells.push_back(text_of(row.at(key)));
    const std::size_t width = std::ranges::max(cells, {}, &std::string::size).size();
    for (std::size_t i = 0; i < lines.size(); ++i) {
      lines[i] += fmt::format("  {:>{}}", cells[i], width);
    }
  }
  return join(lines, "\n");
}

struct Benchmark {
  std::string name;
  void (*measure)(Harness&);
  /// The benchmark's options, besides those that all benchmarks take.
  Names options;
};

const std::vector<Benchmark> benchmarks{
    {"triad", triad, {"--size", "--devices"}},
    {"matmul", matmul, {"--size", "--devices"}},
    {"gemm", gemm, {"--size"}},
    {"seismic", seismic, {"--size"}},
    {"jacobi", jacobi, {"--size"}},
    {"link", link, {"--size"}},
    {"rusanov", rusanov, {"--patch", "--patches", "--kernel", "--launchers", "--temporaries"}},
    {"roofline", roofline, {"--size", "--picture"}},
    {"offload", offload, {"--patch", "--patches", "--equation", "--dimension", "--steps"}},
    {"packing", packing, {"--size"}},
    {"stream",
     stream,
     {"--problem", "--state", "--mode", "--steps", "--device-memory", "--host-memory",
      "--scratch"}}};

void check_options(const Benchmark& chosen, const Options& options) {
  for (const std::string& option : options.given) {
    Names takers;
    for (const Benchmark& each : benchmarks) {
      if (find_name(each.options, option) >= 0) takers.push_back(each.name);
    }
    if (takers.empty() || find_name(takers, chosen.name) >= 0) continue;
    fail<InputError>("{} is not for '{}', but for {}", option, chosen.name, join(takers));
  }
  for (const std::filesystem::path file : {options.json, options.picture}) {
    if (!file.has_parent_path() || is_directory(file.parent_path())) continue;
    fail<InputError>("cannot write {}: there is no such folder", file.string());
  }
}

}  // namespace

DeviceArray<double> Worker::upload(Share share, const std::function<double(Index)>& value) const {
  std::vector<double> values(share.count);
  for (Index i = 0; i < share.count; ++i) values[i] = value(share.first + i);
  return {*device, *queue, values};
}

bool holds(Queue& queue, const double* array, Share share,
           const std::function<double(Index)>& value, double tolerance) {
  std::vector<double> values(share.count);
  queue.copy(values.data(), array, share.count * sizeof(double));
  queue.finish();
  return std::ranges::all_of(values, [&](const double& found) {
    return std::abs(found - value(share.first + (&found - values.data()))) <= tolerance;
  });
}

Harness::Harness(const Options& options) : options_(options) {
  const Program program{"#include \"kernels/bench/kernels.hpp\"\n", {}};
  for (std::unique_ptr<Device>& device : open_all(options)) {
    auto kernels = device->load(build_on_one_rank(device->compiler(), {program})[0]);
    auto queue = device->make_queue();
    const int part = mpi::rank() * options.devices + static_cast<int>(workers_.size());
    workers_.push_back({std::move(device), std::move(queue), std::move(kernels), part,
                        mpi::size() * options.devices});
  }
  const Device& first = *workers_[0].device;
  is_large_ = !mpi::any(first.shares_host_memory() || !std::isfinite(first.available_memory()));
}

Index Harness::size_or(Index large, Index small) const {
  if (options_.size > 0) return options_.size;
  return is_large_ ? large : small;
}

void Harness::require_memory(double bytes) const {
  const double each = bytes / workers_[0].parts;
  const double available =
      std::min(workers_[0].device->available_memory(), available_host_memory());
  if (mpi::any(each > available)) {
    fail<InputError>("that size needs {} for each device, but {} is available", format_bytes(each),
                     format_bytes(available));
  }
}

double Harness::time(int count, const std::function<void(int)>& work) const {
  std::vector<double> seconds(options_.repeats + 1);
  std::barrier meeting(count);
  const auto take_part = [&](int number) {
    try {
      for (double& taken : seconds) {
        if (number == 0) MPI_Barrier(mpi::world());
        meeting.arrive_and_wait();
        const Stopwatch watch;
        work(number);
        meeting.arrive_and_wait();
        if (number == 0) taken = watch.seconds();
      }
    } catch (...) {
      meeting.arrive_and_drop();
      throw;
    }
  };
  std::vector<std::future<void>> others;
  for (int number = 1; number < count; ++number) {
    others.push_back(std::async(std::launch::async, take_part, number));
  }
  take_part(0);
  for (std::future<void>& other : others) other.get();
  mpi::reduce(seconds, MPI_MAX);
  std::sort(seconds.begin() + 1, seconds.end());
  return seconds[1 + options_.repeats / 2];
}

void Harness::check(bool is_right, std::string_view what) {
  if (mpi::any(!is_right)) fail<NumericalError>("{} is wrong, so no time is reported", what);
}

void Harness::report() const {
  const Device& device = *workers_[0].device;
  if (mpi::is_root()) {
    fmt::print("{} on {} ({}): {} rank{} with {} device{}; every result is checked\n{}\n",
               options_.name, device.back_end(), device.description(), mpi::size(),
               mpi::size() == 1 ? "" : "s", options_.devices, options_.devices == 1 ? "" : "s",
               table_of(rows_));
  }
  if (options_.json.empty()) return;
  const Row all{{"format_version", 1},           {"benchmark", options_.name},
                {"back_end", device.back_end()}, {"device", device.description()},
                {"ranks", mpi::size()},          {"devices_per_rank", options_.devices},
                {"repeats", options_.repeats},   {"results", rows_}};
  mpi::on_root([&] { write_file(options_.json, all.dump(2) + "\n"); });
}

Names names() {
  Names all;
  all.reserve(benchmarks.size());
  for (const Benchmark& each : benchmarks) all.push_back(each.name);
  return all;
}

void run(const Options& options) {
  const int number = find_name(names(), options.name);
  if (number < 0) {
    fail<InputError>("there is no benchmark {}; {}", quote(options.name),
                     suggest(options.name, names()));
  }
  mpi::guarded([&] {
    mpi::on_root([&] { check_options(benchmarks[number], options); });
    Harness harness(options);  // NOLINT(misc-const-correctness): it gains the rows
    benchmarks[number].measure(harness);
    harness.report();
  });
}

}  // namespace hugoniot::bench
