#include "methods/ader_tet/workspace.hpp"

#include <numeric>

#include "base/agreement.hpp"
#include "base/error.hpp"
#include "base/mpi.hpp"
#include "base/stopwatch.hpp"
#include "case/limits.hpp"
#include "device/host/host.hpp"
#include "device/kernel_cache.hpp"
#include "device/placement.hpp"
#include "kernels/tet/fault_arguments.hpp"
#include "mesh/tetrahedra/box_mesher.hpp"

namespace hugoniot::seismic {
namespace {

/// Returns the number of reals in a wave.
int wave_size(int order) { return 3 * order * (order + 1) / 2; }

double bytes_of_element(const Case& spec, int mechanisms) {
  const int order = spec.scheme.order;
  const int columns = quantities + stresses * mechanisms +
                      (spec.tetrahedra->plasticity ? stresses + Rock::rows + 1 : 0);
  const int reals = columns * order * (order + 1) * (order + 2) / 6 + 3 * star_size +
                    4 * (wave_size(order) + departure_size + arrival_size);
  return reals * spec.compute.real_bytes() + 40;
}

double bytes_needed(const Model& model, const Tables& tables) {
  const Case& spec = model.spec;
  const std::size_t of_fault_face =
      fault_rule(model.basis).size() * (sizeof(Objection) + sizeof(Slip) + 96) + sizeof(FaultSide) +
      288;
  return static_cast<double>(tables.elements.size()) *
             bytes_of_element(spec, model.media.mechanisms()) +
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
  mpi::together([&] {
    if (model.mesh.size() <= most_tetrahedra_of_rank) return;
    fail<InputError>("{}: a rank may have {} tetrahedra, and this one has {}; use more ranks",
                     model.spec.tetrahedra->origin, most_tetrahedra_of_rank, model.mesh.size());
  });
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
               elements / mpi::size() * bytes_of_element(spec, 0));
}

Workspace::Workspace(const Model& whole, Device& on, Profile& spans, double& compile_seconds)
    : model(whole),
      device(on),
      profile(spans),
      threads(host::threads_for(placement_of(model.spec.compute))),
      queue(device.make_queue()),
      tables(fitting_tables(model, device)),
      state(reals(elements() * state_size())),
      memory(reals(elements() * mechanisms() * stresses * model.basis.size())),
      defects(reals(elements() * mechanisms() * 2)),
      plastic_strain(
          reals(model.spec.tetrahedra->plasticity ? elements() * model.basis.size() : 0)),
      clusters(array(
          column_of(tables.elements, [this](int element) { return model.clusters.of[element]; }))),
      times(device, 1),
      waves(reals(tables.waves * wave_size())),
      counting(array(first_numbers(std::max<Index>(tables.waves, limits::list_entries)))) {
  fill_rows(defects, mechanisms() > 0 ? elements() : 0,
            [this](Index place, std::vector<double>& values) {
              model.media.append_defects(tables.elements[place], values);
            });
  const ScopeTimer timer(compile_seconds);
  const Recipes recipes(model.spec, device.compiler());
  const Names binaries = build_on_one_rank(device.compiler(), recipes.programs);
  auto binary = binaries.begin();
  for (const auto& [formula, recipe] : recipes.chains) {
    chains.try_emplace(formula, recipe, *binary++, device, *queue);
  }
  pointwise = device.load(*binary++);
  while (binary != binaries.end()) friction_laws.push_back(device.load(*binary++));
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

void Workspace::deposit(Index count, const int* places, const Reals& shapes,
                        const products::Operand& amounts) const {
  products::Operands operands{
      {"Q", state.operand(0, 0, places)}, {"Shape", shapes.operand()}, {"amount", amounts}};
  add_mechanisms(operands, 0, places);
  launch(Formula::deposit, count, operands);
}

void Workspace::add_mechanisms(products::Operands& operands, Index first, const int* index) const {
  const Index count = mechanisms();
  const Index size = Index{stresses} * model.basis.size();
  for (int l = 0; l < count; ++l) {
    operands[numbered('W', l)] = memory.operand((first * count + l) * size, count * size, index);
    operands[numbered('Y', l)] = defects.operand(2 * (first * count + l), 2 * count, index);
    operands[numbered('K', l)] = defects.operand(2 * (first * count + l) + 1, 2 * count, index);
  }
}

void Workspace::for_elements_up_to(int last, const std::function<void(Index, Index)>& visit) const {
  for (const Section& section : {tables.skeleton, tables.enclave}) {
    if (section.ends.up_to(last) > 0) visit(section.first, section.ends.up_to(last));
  }
}

std::vector<ElementArray> Workspace::element_arrays() const {
  std::vector<ElementArray> arrays{{"elements", state, quantities}};
  if (mechanisms() > 0) arrays.push_back({"memory_variables", memory, stresses * mechanisms()});
  if (model.spec.tetrahedra->plasticity) arrays.push_back({"plastic_strain", plastic_strain, 1});
  return arrays;
}

}  // namespace hugoniot::seismic
