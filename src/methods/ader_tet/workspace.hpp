// A rank's part of a model on its device, with the kernels.
#pragma once

#include <future>

#include "device/profile.hpp"
#include "methods/ader_tet/formulas.hpp"
#include "methods/ader_tet/reals.hpp"
#include "methods/ader_tet/tables.hpp"

namespace hugoniot::seismic {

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
  Profile::Span span(std::string_view name, std::string_view group = {}) const {
    return profile.in_queue(*queue, "main queue", name, group);
  }

  Index elements() const { return std::ssize(tables.elements); }
  /// Return the numbers of reals in an element's state and in a wave.
  Index state_size() const { return Index{quantities} * model.basis.size(); }
  Index wave_size() const { return Index{3} * model.basis.face_size(); }

  const Model& model;
  Device& device;
  Profile& profile;
  int threads;
  std::unique_ptr<Queue> queue;
  Tables tables;
  std::map<Formula, products::LoadedChain> chains;
  std::unique_ptr<Module> pointwise;
  Reals state;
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
