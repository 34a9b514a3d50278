#include "methods/ader_tet/workspace.hpp"

#include <numeric>

#include "base/agreement.hpp"
#include "base/error.hpp"
#include "base/mpi.hpp"
#include "base/stopwatch.hpp"
#include "base/system.hpp"
#include "case/limits.hpp"
#include "device/host/host.hpp"
#include "device/kernel_cache.hpp"
#include "device/placement.hpp"
#include "mesh/tetrahedra/box_mesher.hpp"

namespace hugoniot::seismic {
namespace {

/// Returns the number of reals in a wave.
int wave_size(int order) { return 3 * order * (order + 1) / 2; }

double bytes_of_element(const Case& spec) {
  const int order = spec.scheme.order;
  const int reals = quantities * order * (order + 1) * (order + 2) / 6 + 3 * star_size +
                    4 * (wave_size(order) + departure_size + arrival_size);
  return reals * spec.compute.real_bytes() + 40;
}

double bytes_needed(const Model& model, const Tables& tables) {
  const Case& spec = model.spec;
  const std::size_t of_fault_face =
      fault_rule(model.basis).size() * (sizeof(Friction) + sizeof(Slip) + 24) + 288;
  return static_cast<double>(tables.elements.size()) * bytes_of_element(spec) +
         1.0 * tables.waves * wave_size(spec.scheme.order) * spec.compute.real_bytes() +
         static_cast<double>(tables.faults.size() * of_fault_face);
}

void require_room(const Case& spec, const Device& device, double elements, double bytes) {
  const int sharing = mpi::Communicator::on_node().split(device.identity()).size();
  const double available =
      std::min(device.available_memory() / sharing, spec.compute.device_memory.value_or(HUGE_VAL));
  mpi::together([&] {
    if (bytes <= available) return;
    fail<InputError>(
        "{}: {:.0f} tetrahedra need {} on the device, but {} is available; use more devices, a "
        "lower order or f32",
        spec.tetrahedra->origin, elements, format_bytes(bytes), format_bytes(available));
  });
}

Tables fitting_tables(const Model& model, const Device& device) {
  Tables tables(model);
  require_room(model.spec, device, static_cast<double>(tables.elements.size()),
               bytes_needed(model, tables));
  return tables;
}

std::vector<int> first_numbers(Index count) {
  std::vector<int> numbers(count);
  std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}

}  // namespace

void check_room_for_box(const Case& spec, const Device& device) {
  if (spec.tetrahedra->file) return;
  const double elements = tetrahedra::estimate_box(spec);
  require_room(spec, device, elements / mpi::size(),
               elements / mpi::size() * bytes_of_element(spec));
  // A lower bound on the memory needed to make and connect the mesh, which every rank holds whole.
  constexpr double host_bytes_of_element = 250;
  const double needed = elements * host_bytes_of_element * mpi::Communicator::on_node().size();
  const double available = available_host_memory();
  mpi::together([&] {
    if (needed <= available) return;
    fail<InputError>("{}: a mesh of {:.0f} tetrahedra needs {} on the host, but {} is available",
                     spec.tetrahedra->origin, elements, format_bytes(needed),
                     format_bytes(available));
  });
}

Workspace::Workspace(const Model& whole, Device& on, Profile& spans, double& compile_seconds)
    : model(whole),
      device(on),
      profile(spans),
      threads(host::threads_for(placement_of(model.spec.compute))),
      queue(device.make_queue()),
      tables(fitting_tables(model, device)),
      state(reals(elements() * state_size())),
      waves(reals(tables.waves * wave_size())),
      counting(array(first_numbers(std::max<Index>(tables.waves, limits::list_entries)))) {
  const ScopeTimer timer(compile_seconds);
  const Recipes recipes(model.spec, device.compiler().traversal());
  const Names binaries = build_on_one_rank(device.compiler(), recipes.programs);
  auto binary = binaries.begin();
  for (const auto& [formula, recipe] : recipes.chains) {
    chains.try_emplace(formula, recipe, *binary++, device, *queue);
  }
  pointwise = device.load(*binary);
}

Reals Workspace::reals(std::span<const double> values) const {
  Reals made = reals(std::ssize(values));
  made.upload(0, values);
  return made;
}

void Workspace::fill_rows(const Reals& target, Index rows, const Append<double>& append) const {
  constexpr Index piece = 1 << 13;
  for (Index first = 0, done = 0; first < rows; first += piece) {
    const std::vector<double> values = make_rows(first, std::min(piece, rows - first), append);
    target.upload(done, values);
    done += std::ssize(values);
  }
}

void Workspace::launch(Formula formula, Index batches, const products::Operands& operands) const {
  if (batches == 0) return;
  const products::LoadedChain& chain = chains.at(formula);
  chain.launch(batches, chain.bind(operands));
}

}  // namespace hugoniot::seismic
