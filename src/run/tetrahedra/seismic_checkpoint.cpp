#include "run/tetrahedra/seismic_checkpoint.hpp"

#include <xxhash.h>

#include <ranges>

#include "base/error.hpp"
#include "base/mpi.hpp"

namespace hugoniot {
namespace {

using seismic::SharedRows;

using seismic::Faults;

struct FaultPart {
  const char* name;
  Faults::Values values;
  /// The first format that has the part.
  int since;
};

constexpr std::array fault_parts{FaultPart{"faults", Faults::motion, 2},
                                 FaultPart{"fault_histories", Faults::histories, 4}};

// The entries of the layout that only some cases have.
constexpr const char* maxima_key = "the set of outputs with running maxima";
constexpr const char* motion_key = "output.ground_motion";
constexpr const char* mechanisms_key = "attenuation";
constexpr const char* plasticity_key = "plasticity";
constexpr const char* laws_key = "the set of friction laws with a state";

std::string maxima_part(const std::string& points) { return "maxima_in_" + points; }

auto with_maxima(auto& points) {
  return std::views::filter(points, [](const auto& named) { return named.second.has_maxima(); });
}

Settings layout_of(const seismic::Model& model, const SeismicFrames& frames) {
  const std::vector<int>& faces = model.fault_faces;
  Settings layout{{"the mesh", fmt::format("{} tetrahedra with the hash {:016x}", model.mesh.size(),
                                           model.mesh.hash())},
                  {"the set of faults with their sides",
                   fmt::format("{} faces with the hash {:016x}", faces.size(),
                               XXH3_64bits(faces.data(), faces.size() * sizeof(int)))}};
  const Output& output = model.spec.output;
  if (!output.maxima.empty()) layout[maxima_key] = frames.points_in_words();
  if (output.ground_motion) {
    layout[motion_key] = fmt::format("true, with output.subdivisions = {}", output.subdivisions);
  }
  if (const auto& attenuation = model.spec.tetrahedra->attenuation) {
    layout[mechanisms_key] =
        fmt::format("{} mechanisms for the band from {} to {}", model.media.mechanisms(),
                    attenuation->band[0], attenuation->band[1]);
  }
  if (model.spec.tetrahedra->plasticity) layout[plasticity_key] = "set";
  Names laws;
  for (const Fault& fault : model.spec.tetrahedra->faults) {
    if (!fault.law_with_state.empty()) laws.push_back(fault.name + ": " + fault.law_with_state);
  }
  if (!laws.empty()) layout[laws_key] = join(laws);
  return layout;
}

/// Returns a table whose rows are made on demand. They pass through the root as doubles.
CheckpointPart part_of(std::string name, hid_t stored_type, Index count, Index width,
                       std::function<SharedRows()> make_rows) {
  const auto supply = [width,
                       make_rows = std::move(make_rows)](const CheckpointPart::Write& write) {
    make_rows().gather([&](Index first, std::span<const double> values) {
      write(first, std::ssize(values) / width, values.data());
    });
  };
  return {std::move(name), stored_type, count, {H5T_NATIVE_DOUBLE, width}, supply};
}

/// Passes the rows that `is_wanted` to `store`, piece by piece.
void read_rows(const Checkpoint& checkpoint, const std::string& part, const SharedRows& rows,
               const std::function<bool(Index)>& is_wanted,
               const std::function<void(const SharedRows::Own&, std::span<const double>)>& store) {
  checkpoint.read_part(part, [&](PartReader& reader) {
    for (Index first = 0; first < rows.count; first += rows.piece()) {
      SharedRows::Own wanted;
      for (Index row = first; row < std::min(first + rows.piece(), rows.count); ++row) {
        if (is_wanted(row)) wanted.push_back(row);
      }
      if (wanted.empty()) continue;
      const Index count = wanted.back() + 1 - wanted[0];
      std::vector<double> between(count * rows.width);
      reader.read(wanted[0], count, {H5T_NATIVE_DOUBLE, rows.width}, between.data(), rows.is_own);
      std::vector<double> values;
      for (const Index row : wanted) {
        std::copy_n(between.begin() + (row - wanted[0]) * rows.width, rows.width,
                    std::back_inserter(values));
      }
      store(wanted, values);
    }
  });
}

void read_maxima(const Checkpoint& checkpoint, const std::string& name,
                 seismic::SamplePoints& points) {
  SharedRows rows = points.maxima();
  // The points outside the mesh belong to no rank, so the root counts their rows.
  rows.is_own = [&points](Index point) {
    return points.is_own(point) || (mpi::is_root() && points.spot(point).element < 0);
  };
  read_rows(checkpoint, maxima_part(name), rows, rows.is_own,
            [&](const SharedRows::Own& own, std::span<const double> values) {
              points.store_maxima(own, values);
            });
}

/// A part that the checkpoint's format lacks leaves its values unknown.
void read_faults(const Checkpoint& checkpoint, const seismic::Model& model, const Faults& faults) {
  const auto place = [&faults](Index face) { return faults.place(static_cast<int>(face)); };
  const Index points = faults.points_in_face();
  std::vector<double> slips(faults.download().size(), std::nan(""));
  for (const FaultPart& part : fault_parts) {
    if (checkpoint.version() < part.since) continue;
    read_rows(
        checkpoint, part.name, fault_rows(model, faults, part.values),
        [&](Index face) { return place(face) >= 0; },
        [&](const SharedRows::Own& own, std::span<const double> values) {
          for (Index n = 0; n < std::ssize(own) * points; ++n) {
            const Index point = place(own[n / points]) * points + n % points;
            std::ranges::copy(values.subspan(n * part.values.count, part.values.count),
                              slips.begin() + point * Faults::values_in_point + part.values.first);
          }
        });
  }
  faults.slips().upload(0, slips);
}

}  // namespace

CheckpointBody body_of(const seismic::Workspace& workspace, const seismic::Faults* faults,
                       const SeismicFrames& frames) {
  const seismic::Model& model = workspace.model;
  const hid_t real = model.spec.compute.single_precision ? H5T_NATIVE_FLOAT : H5T_NATIVE_DOUBLE;
  CheckpointBody body{{}, [&model, &frames] { return layout_of(model, frames); }};
  for (const seismic::ElementArray& array : workspace.element_arrays()) {
    body.parts.push_back(part_of(array.name, real, model.mesh.size(),
                                 Index{array.columns} * model.basis.size(),
                                 [&workspace, array] { return element_rows(workspace, array); }));
  }
  for (const FaultPart& part : fault_parts) {
    if (faults == nullptr) break;
    body.parts.push_back(
        part_of(part.name, H5T_NATIVE_DOUBLE, std::ssize(model.fault_faces),
                Index{faults->points_in_face()} * part.values.count,
                [&model, faults, part] { return fault_rows(model, *faults, part.values); }));
  }
  for (const auto& [name, points] : with_maxima(frames.points())) {
    body.parts.push_back(part_of(maxima_part(name), real, points.size(), points.width(),
                                 [&kept = points] { return kept.maxima(); }));
  }
  return body;
}

void read_seismic_state(const Checkpoint& checkpoint, const seismic::Workspace& workspace,
                        const seismic::Faults* faults, SeismicFrames& frames) {
  Settings layout = layout_of(workspace.model, frames);
  for (const char* key : {motion_key, mechanisms_key, plasticity_key, laws_key}) {
    layout.emplace(key, "unset");
  }
  for (const auto& [what, now] : layout) checkpoint.require_same(what, now);
  for (auto& [name, points] : with_maxima(frames.points())) read_maxima(checkpoint, name, points);
  for (const seismic::ElementArray& array : workspace.element_arrays()) {
    const SharedRows elements = element_rows(workspace, array);
    read_rows(checkpoint, array.name, elements, elements.is_own,
              [&](const SharedRows::Own& own, std::span<const double> values) {
                store_elements(workspace, array, own, values);
              });
  }
  if (faults != nullptr) read_faults(checkpoint, workspace.model, *faults);
}

}  // namespace hugoniot
