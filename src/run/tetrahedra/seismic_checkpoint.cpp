#include "run/tetrahedra/seismic_checkpoint.hpp"

#include <xxhash.h>

#include <ranges>

#include "base/error.hpp"
#include "base/mpi.hpp"

namespace hugoniot {
namespace {

using seismic::SharedRows;

constexpr const char* elements_part = "elements";
constexpr const char* faults_part = "faults";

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
  if (!model.spec.output.maxima.empty()) {
    layout["the set of outputs with running maxima"] = frames.points_in_words();
  }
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

}  // namespace

CheckpointBody body_of(const seismic::Workspace& workspace, const seismic::Faults* faults,
                       const SeismicFrames& frames) {
  const seismic::Model& model = workspace.model;
  const hid_t real = model.spec.compute.single_precision ? H5T_NATIVE_FLOAT : H5T_NATIVE_DOUBLE;
  CheckpointBody body{{}, [&model, &frames] { return layout_of(model, frames); }};
  body.parts.push_back(part_of(elements_part, real, model.mesh.size(), workspace.state_size(),
                               [&workspace] { return state_rows(workspace); }));
  if (faults != nullptr) {
    body.parts.push_back(part_of(faults_part, H5T_NATIVE_DOUBLE, std::ssize(model.fault_faces),
                                 faults->values_in_face(),
                                 [&model, faults] { return fault_rows(model, *faults); }));
  }
  for (const auto& [name, points] : with_maxima(frames.points())) {
    body.parts.push_back(part_of(maxima_part(name), real, points.size(),
                                 std::ssize(model.spec.output.maxima),
                                 [&kept = points] { return kept.maxima(); }));
  }
  return body;
}

void read_seismic_state(const Checkpoint& checkpoint, const seismic::Workspace& workspace,
                        const seismic::Faults* faults, SeismicFrames& frames) {
  for (const auto& [what, now] : layout_of(workspace.model, frames)) {
    checkpoint.require_same(what, now);
  }
  for (auto& [name, points] : with_maxima(frames.points())) read_maxima(checkpoint, name, points);
  const SharedRows elements = state_rows(workspace);
  read_rows(checkpoint, elements_part, elements, elements.is_own,
            [&](const SharedRows::Own& own, std::span<const double> values) {
              store_states(workspace, own, values);
            });
  if (faults == nullptr) return;
  const SharedRows faces = fault_rows(workspace.model, *faults);
  const auto place = [faults](Index face) { return faults->place(static_cast<int>(face)); };
  std::vector<double> slips = faults->download();
  read_rows(
      checkpoint, faults_part, faces, [&](Index face) { return place(face) >= 0; },
      [&](const SharedRows::Own& own, std::span<const double> values) {
        for (Index n = 0; const Index face : own) {
          std::ranges::copy(values.subspan(n++ * faces.width, faces.width),
                            slips.begin() + place(face) * faces.width);
        }
      });
  faults->slips().upload(0, slips);
}

}  // namespace hugoniot
