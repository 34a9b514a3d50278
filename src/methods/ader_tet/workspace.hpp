// A rank's part of a model on its device, with the kernels.
#pragma once

#include <future>

#include "device/profile.hpp"
#include "methods/ader_tet/formulas.hpp"
#include "methods/ader_tet/reals.hpp"
#include "methods/ader_tet/tables.hpp"

namespace hugoniot::seismic {

/// An array that checkpoints keep. Each element has some columns, as long as the basis.
struct ElementArray {
  const char* name;
  const Reals& values;
  int columns;
};

struct Workspace {
  /// Collective; throws InputError if the rank's part does not fit the device.
  Workspace(const Model& whole, Device& on, Profile& spans, double& compile_seconds);

  Reals reals(Index size) const { return {device, *queue, precision_of(model.spec), size}; }
  Reals reals(std::span<const double> values) const;
  template <class T>
  DeviceArray<T> array(const std::vector<T>& values) const {
    return {device, *queue, values};
  }

  /// A function that appends a row to the values so far. Each thread uses its own copy.
  template <class T>
  using Append = std::function<void(Index row, std::vector<T>& values)>;
  /// Returns `count` rows from `first` on, which the rank's threads compute.
  template <class T>
  std::vector<T> make_rows(Index first, Index count, const Append<T>& append) const;
  /// Computes all rows of an array with `make_rows`, and uploads them.
  void fill_rows(const Reals& target, Index rows, const Append<double>& append) const;

  /// Queues a formula. With no batches it does nothing, and the case need not have the formula.
  void launch(Formula formula, Index batches, const products::Operands& operands) const;
  /// Queues the adding of `amounts` times `shapes` to the elements at `places`.
  void deposit(Index count, const int* places, const Reals& shapes,
               const products::Operand& amounts) const;
  /// Adds the operands of the mechanisms of attenuation, from the element `first` on or by `index`.
  void add_mechanisms(products::Operands& operands, Index first, const int* index = nullptr) const;
  /// Calls `visit(first, count)` for each range of elements in the clusters up to `last`.
  void for_elements_up_to(int last, const std::function<void(Index, Index)>& visit) const;
  /// Returns the state, and then the other arrays that the case has.
  std::vector<ElementArray> element_arrays() const;

  Profile::Span span(std::string_view name, std::string_view group = {}) const {
    return profile.in_queue(*queue, "main queue", name, group);
  }

  Index elements() const { return std::ssize(tables.elements); }
  /// Return the numbers of reals in an element's state and in a wave.
  Index state_size() const { return Index{quantities} * model.basis.size(); }
  Index wave_size() const { return Index{3} * model.basis.face_size(); }
  int mechanisms() const { return model.media.mechanisms(); }

  const Model& model;
  Device& device;
  Profile& profile;
  int threads;
  std::unique_ptr<Queue> queue;
  Tables tables;
  std::map<Formula, products::LoadedChain> chains;
  std::unique_ptr<Module> pointwise;
  /// The modules of `FaultInputs::programs`.
  std::vector<std::unique_ptr<Module>> friction_laws;
  Reals state;
  /// For each element and mechanism of attenuation, a stress and two defects.
  Reals memory;
  Reals defects;
  /// The accumulated plastic shear strain at each element's nodes.
  Reals plastic_strain;
  DeviceArray<int> clusters;
  /// The times of the step that is being queued.
  DeviceArray<StepTimes> times;
  Reals waves;
  /// The identity map 0, 1, 2, ..., for contiguous data in an operand that takes an index.
  DeviceArray<int> counting;
};

template <class T>
std::vector<T> Workspace::make_rows(Index first, Index count, const Append<T>& append) const {
  const auto make_part = [&](Index part, const Append<T>& own) {
    std::vector<T> values;
    for (Index row = count * part / threads; row < count * (part + 1) / threads; ++row) {
      own(first + row, values);
    }
    return values;
  };
  std::vector<std::future<std::vector<T>>> parts(threads);
  for (Index part = 0; auto& made : parts) {
    made = std::async(std::launch::async, make_part, part++, append);
  }
  std::vector<T> all;
  for (auto& part : parts) std::ranges::copy(part.get(), std::back_inserter(all));
  return all;
}

/// Throws InputError for a box that cannot fit the memory, before any time goes into meshing it.
void check_room_for_box(const Case& spec, const Device& device);

}  // namespace hugoniot::seismic
