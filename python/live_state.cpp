#include "live_state.hpp"

#include <nanobind/ndarray.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "run/live_state.hpp"

namespace hugoniot {
namespace {

namespace nb = nanobind;

/// Returns an object that keeps the memory alive for as long as an array refers to it.
nb::capsule owner_of(std::shared_ptr<void> data) {
  return {new std::shared_ptr<void>(std::move(data)),
          [](void* held) noexcept { delete static_cast<std::shared_ptr<void>*>(held); }};
}

/// Returns one component as [patch, x, y, z], or all as [patch, component, x, y, z].
nb::object view_of(const LiveState& state, const LiveArray& array, std::optional<int> component) {
  const Domain& domain = state.mesh().domain();
  std::vector<std::size_t> shape{state.mesh().patches().size()};
  std::vector<std::int64_t> strides{array.patch_stride};
  if (!component) {
    shape.push_back(array.components);
    strides.push_back(domain.patch_cells());
  }
  for (std::int64_t stride = 1; stride < domain.patch_cells(); stride *= domain.patch) {
    shape.push_back(domain.patch);
    strides.push_back(stride);
  }
  char* first = static_cast<char*>(array.data.get()) +
                Index{component.value_or(0)} * domain.patch_cells() * state.real_bytes();
  const auto make = [&]<class Framework>() {
    const auto type = state.real_bytes() == 4 ? nb::dtype<float>() : nb::dtype<double>();
    return nb::ndarray<Framework>(first, shape.size(), shape.data(), owner_of(array.data),
                                  strides.data(), type, state.device().type, state.device().number)
        .cast();
  };
  if (state.device().type != DlpackDevice::cpu) return make.operator()<nb::array_api>();
  nb::object found = make.operator()<nb::numpy>();
  if (!array.is_writable) found.attr("flags").attr("writeable") = false;
  return found;
}

template <class T>
nb::object as_numpy(std::vector<T> values) {
  const auto held = std::make_shared<std::vector<T>>(std::move(values));
  return nb::ndarray<nb::numpy, T>(held->data(), {held->size()}, owner_of(held)).cast();
}

nb::object levels_of(const LiveState& state) {
  std::vector<std::int64_t> levels;
  for (const Patch& patch : state.mesh().patches()) levels.push_back(patch.level);
  return as_numpy(std::move(levels));
}

nb::tuple along(const LiveState& state, int axis) {
  auto [indices, centres, sizes] = patches_along(state.mesh(), axis);
  return nb::make_tuple(as_numpy(std::move(indices)), as_numpy(std::move(centres)),
                        as_numpy(std::move(sizes)));
}

}  // namespace

void bind_live_state(nb::module_& module) {
  nb::class_<LiveState>(module, "LiveState")
      .def_prop_ro("dim", [](const LiveState& self) { return self.mesh().domain().dim; })
      .def_prop_ro("edge", [](const LiveState& self) { return self.mesh().domain().patch; })
      .def_prop_ro("has_solid", [](const LiveState& self) { return self.spec().solid.has_value(); })
      .def_prop_ro("is_copy", &LiveState::is_copy)
      .def_prop_ro("is_on_host",
                   [](const LiveState& self) { return self.device().type == DlpackDevice::cpu; })
      .def("unknown_names",
           [](const LiveState& self) { return names_of(self.spec().equation.variables.unknowns); })
      .def("field_names",
           [](const LiveState& self) { return names_of(self.spec().equation.variables.fields); })
      .def(
          "unknowns",
          [](LiveState& self, std::optional<int> k) { return view_of(self, self.unknowns(), k); },
          nb::arg("component").none())
      .def(
          "fields",
          [](LiveState& self, std::optional<int> k) { return view_of(self, self.fields(), k); },
          nb::arg("component").none())
      .def("levels", levels_of)
      .def("along", along);
}

}  // namespace hugoniot
