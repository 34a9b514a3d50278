#include "methods/ader_tet/state.hpp"

#include "base/agreement.hpp"
#include "base/mpi.hpp"
#include "methods/ader_tet/projector.hpp"

namespace hugoniot::seismic {
namespace {

/// Copies between some elements' part of an array and a list of rows. Each plays the role that is
/// given for it, "From" or "To".
void copy_rows(const Workspace& workspace, const ElementArray& array,
               const SharedRows::Own& elements, const Reals& rows, const char* role_of_array,
               const char* role_of_rows) {
  const DeviceArray<int> places = workspace.array(
      column_of(elements, [&](Index element) { return workspace.tables.places[element]; }));
  const Index size = workspace.model.basis.size();
  const Index width = array.columns * size;
  for (Index first = 0; first < width; first += size) {
    workspace.launch(Formula::copy_column, std::ssize(elements),
                     {{role_of_array, array.values.operand(first, width, places.data())},
                      {role_of_rows, rows.operand(first, width, workspace.counting.data())}});
  }
  workspace.queue->finish();
}

}  // namespace

void SharedRows::gather(const std::function<void(Index, std::span<const double>)>& receive) const {
  for (Index first = 0; first < count; first += piece()) {
    const Index size = std::min(piece(), count - first);
    Own own;
    for (Index row = first; row < first + size; ++row) {
      if (is_own(row)) own.push_back(row);
    }
    const std::vector<double> numbers = mpi::gather(std::vector<double>(own.begin(), own.end()));
    const std::vector<double> values = mpi::gather(read(own));
    mpi::on_root([&] {
      std::vector<double> rows(size * width, std::nan(""));
      for (auto from = values.begin(); const double number : numbers) {
        std::copy_n(from, width, rows.begin() + (static_cast<Index>(number) - first) * width);
        from += width;
      }
      receive(first, rows);
    });
  }
}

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

SharedRows element_rows(const Workspace& workspace, const ElementArray& array) {
  const Index width = Index{array.columns} * workspace.model.basis.size();
  const auto read = [&workspace, array, width](const SharedRows::Own& elements) {
    const Reals rows = workspace.reals(std::ssize(elements) * width);
    copy_rows(workspace, array, elements, rows, "From", "To");
    return rows.download(0, std::ssize(elements) * width);
  };
  return {workspace.model.mesh.size(), width,
          [&workspace](Index element) { return workspace.model.is_own(static_cast<int>(element)); },
          read};
}

void store_elements(const Workspace& workspace, const ElementArray& array,
                    const SharedRows::Own& elements, std::span<const double> rows) {
  copy_rows(workspace, array, elements, workspace.reals(rows), "To", "From");
}

SharedRows fault_rows(const Model& model, const Faults& faults, Faults::Values values) {
  const Index points = faults.points_in_face();
  const auto read = [&faults, points, values,
                     all = faults.download()](const SharedRows::Own& faces) {
    std::vector<double> rows;
    for (const Index face : faces) {
      for (Index point = 0; point < points; ++point) {
        const Index first =
            (faults.place(static_cast<int>(face)) * points + point) * Faults::values_in_point;
        std::copy_n(all.begin() + first + values.first, values.count, std::back_inserter(rows));
      }
    }
    return rows;
  };
  return {std::ssize(model.fault_faces), points * values.count,
          [&faults](Index face) { return faults.is_own(static_cast<int>(face)); }, read};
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
