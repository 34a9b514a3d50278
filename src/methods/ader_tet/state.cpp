#include "methods/ader_tet/state.hpp"

#include "base/agreement.hpp"
#include "base/mpi.hpp"
#include "methods/ader_tet/projector.hpp"

namespace hugoniot::seismic {
namespace {

DeviceArray<int> places_of(const Workspace& workspace, const SharedRows::Own& elements) {
  return workspace.array(
      column_of(elements, [&](Index element) { return workspace.tables.places[element]; }));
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
  mpi::together([&] { workspace.fill_rows(workspace.state, workspace.elements(), append); });
}

SharedRows state_rows(const Workspace& workspace) {
  const auto read = [&workspace](const SharedRows::Own& elements) {
    const Index count = std::ssize(elements);
    const DeviceArray<int> places = places_of(workspace, elements);
    const Reals rows = workspace.reals(count * workspace.state_size());
    workspace.launch(Formula::copy_state, count,
                     {{"From", workspace.state.operand(0, 0, places.data())},
                      {"To", rows.operand(0, 0, workspace.counting.data())}});
    return rows.download(0, count * workspace.state_size());
  };
  return {workspace.model.mesh.size(), workspace.state_size(),
          [&workspace](Index element) { return workspace.model.is_own(static_cast<int>(element)); },
          read};
}

void store_states(const Workspace& workspace, const SharedRows::Own& elements,
                  std::span<const double> rows) {
  const DeviceArray<int> places = places_of(workspace, elements);
  const Reals on_device = workspace.reals(rows);
  workspace.launch(Formula::copy_state, std::ssize(elements),
                   {{"From", on_device.operand(0, 0, workspace.counting.data())},
                    {"To", workspace.state.operand(0, 0, places.data())}});
  workspace.queue->finish();
}

SharedRows fault_rows(const Model& model, const Faults& faults) {
  const Index width = faults.values_in_face();
  const auto read = [&faults, width, all = faults.download()](const SharedRows::Own& faces) {
    std::vector<double> rows;
    for (const Index face : faces) {
      std::copy_n(all.begin() + faults.place(static_cast<int>(face)) * width, width,
                  std::back_inserter(rows));
    }
    return rows;
  };
  return {std::ssize(model.fault_faces), width,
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
