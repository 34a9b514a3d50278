#include "methods/ader_tet/state.hpp"

#include "base/agreement.hpp"
#include "base/mpi.hpp"
#include "methods/ader_tet/projector.hpp"

namespace hugoniot::seismic {
namespace {

/// Copies between some elements' part of an array and a list of rows. Each plays the role that is
/// given for it, "From" or "To".
void copy_rows(const Workspace& workspace, const ElementArray& array,
               const std::vector<int>& elements, const Reals& rows, const char* role_of_array,
               const char* role_of_rows) {
  const DeviceArray<int> places = workspace.array(
      column_of(elements, [&](int element) { return workspace.tables.places[element]; }));
  const Index size = workspace.model.basis.size();
  const Index width = array.columns * size;
  for (Index first = 0; first < width; first += size) {
    workspace.launch(Formula::copy_column, std::ssize(elements),
                     {{role_of_array, array.values.operand(first, width, places.data())},
                      {role_of_rows, rows.operand(first, width, workspace.counting.data())}});
  }
  workspace.queue->finish();
}

std::vector<int> elements_of(const Model& model, const SharedRows::Some& some) {
  return column_of(some, [&](Index place) { return model.mesh.own()[place]; });
}

}  // namespace

void fill_initial_state(const Workspace& workspace) {
  const auto is_zero = [](const Expression& value) {
    return !value->uses.anything() && value->value == 0;
  };
  if (std::ranges::all_of(workspace.model.spec.initial.values, is_zero)) return;
  const auto append = [&, projector = Projector(workspace.model)](
                          Index place, std::vector<double>& values) mutable {
    projector.append(workspace.tables.elements[place], values);
  };
  if (workspace.mechanisms() == 0) {
    mpi::together([&] { workspace.fill_rows(workspace.state, workspace.elements(), append); });
    return;
  }
  // An initial stress has long been there. It is added as a source's is, so that it does not relax.
  const Reals initial = workspace.reals(workspace.elements() * workspace.state_size());
  const Reals ones = workspace.reals(std::vector(workspace.elements(), 1.0));
  mpi::together([&] { workspace.fill_rows(initial, workspace.elements(), append); });
  workspace.deposit(workspace.elements(), workspace.counting.data(), initial, ones.operand());
  workspace.queue->finish();
}

std::vector<double> read_elements(const Workspace& workspace, const ElementArray& array,
                                  const std::vector<int>& elements) {
  const Index size = std::ssize(elements) * array.columns * workspace.model.basis.size();
  const Reals rows = workspace.reals(size);
  copy_rows(workspace, array, elements, rows, "From", "To");
  return rows.download(0, size);
}

SharedRows element_rows(const Workspace& workspace, const ElementArray& array) {
  const Model& model = workspace.model;
  const auto read = [&workspace, array](const SharedRows::Some& some) {
    return read_elements(workspace, array, elements_of(workspace.model, some));
  };
  return {model.mesh.total(), Index{array.columns} * model.basis.size(),
          model.mesh.all_elements().rows, read};
}

void store_elements(const Workspace& workspace, const ElementArray& array,
                    const SharedRows::Some& some, std::span<const double> rows) {
  copy_rows(workspace, array, elements_of(workspace.model, some), workspace.reals(rows), "To",
            "From");
}

SharedRows fault_rows(const Model& model, const Faults& faults, Faults::Values values) {
  const Index points = faults.points_in_face();
  const auto append = [&faults, points, values, all = faults.download()](
                          int face, std::vector<double>& rows) {
    for (Index point = 0; point < points; ++point) {
      const Index first = (faults.place(face) * points + point) * Faults::values_in_point;
      std::copy_n(all.begin() + first + values.first, values.count, std::back_inserter(rows));
    }
  };
  return model.faults.own.table(points * values.count, append);
}

Sampler::Sampler(const Workspace& workspace, const std::vector<Spot>& spots)
    : workspace_(workspace),
      places_(workspace.array(column_of(
          spots, [&](const Spot& spot) { return workspace.tables.places[spot.element]; }))),
      bases_(workspace.device),
      table_(workspace.reals(0)) {
  std::map<std::array<double, 3>, int> known;
  std::vector<double> table;
  const auto number_of = [&](const Spot& spot) {
    const auto [entry, is_new] =
        known.try_emplace(std::to_array(spot.reference.values), static_cast<int>(known.size()));
    if (is_new) {
      std::ranges::copy(workspace.model.basis.values(spot.reference), std::back_inserter(table));
    }
    return entry->second;
  };
  bases_.assign(*workspace.queue, column_of(spots, number_of));
  table_ = workspace.reals(table);
}

void Sampler::sample(Index count, void* to) const {
  workspace_.launch(Formula::sample, count,
                    {{"Q", workspace_.state.operand(0, 0, places_.data())},
                     {"Basis", table_.operand(0, 0, bases_.data())},
                     {"Values", {to}}});
}

}  // namespace hugoniot::seismic
