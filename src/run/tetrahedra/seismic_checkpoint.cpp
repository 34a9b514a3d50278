#include "run/tetrahedra/seismic_checkpoint.hpp"

#include <ranges>

#include "base/agreement.hpp"

namespace hugoniot {
namespace {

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
  const SharedRows faces = model.faults.own.table(1, [&](int face, std::vector<double>& values) {
    values.push_back(static_cast<double>(model.mesh.global_face(model.faults.faces[face])));
  });
  Settings layout;
  layout["the mesh"] =
      fmt::format("{} tetrahedra with the hash {:016x}", model.mesh.total(), model.mesh.hash());
  layout["the set of faults with their sides"] =
      fmt::format("{} faces with the hash {:016x}", faces.count, faces.hash<int>());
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

/// Returns a table whose rows are made on demand. They pass between the ranks as doubles.
CheckpointPart part_of(std::string name, hid_t stored_type, Index count, Index width,
                       std::function<SharedRows()> make_rows) {
  const auto supply = [width,
                       make_rows = std::move(make_rows)](const CheckpointPart::Write& write) {
    make_rows().share_out([&](Index first, std::span<const double> values) {
      write(first, std::ssize(values) / width, values.data());
    });
  };
  return {std::move(name), stored_type, count, {H5T_NATIVE_DOUBLE, width}, supply};
}

/// Calls `fetch` with the means to load a part's rows, and then verifies them.
void read_rows(const Checkpoint& checkpoint, const std::string& part, Index width,
               const std::function<void(const SharedRows::Load&)>& fetch) {
  checkpoint.read_part(part, [&](PartReader& reader) {
    // A rank that cannot read must still take part in the exchange.
    std::exception_ptr damage;
    const auto load = [&](Index first, std::span<double> rows) {
      try {
        reader.read(first, std::ssize(rows) / width, {H5T_NATIVE_DOUBLE, width}, rows.data());
      } catch (const Error&) {
        damage = std::current_exception();
      }
    };
    mpi::collectively([&] { fetch(load); });
    if (damage) std::rethrow_exception(damage);
  });
}

/// A part that the checkpoint's format lacks leaves its values unknown.
void read_faults(const Checkpoint& checkpoint, const seismic::Model& model, const Faults& faults) {
  const Index points = faults.points_in_face();
  std::vector<double> slips(faults.download().size(), std::nan(""));
  for (const FaultPart& part : fault_parts) {
    if (checkpoint.version() < part.since) continue;
    const auto store = [&](const SharedRows::Some& faces, std::span<const double> values) {
      for (Index n = 0; n < std::ssize(faces) * points; ++n) {
        const Index point = faults.place(static_cast<int>(faces[n / points])) * points + n % points;
        std::ranges::copy(values.subspan(n * part.values.count, part.values.count),
                          slips.begin() + point * Faults::values_in_point + part.values.first);
      }
    };
    const SharedRows rows{model.faults.own.count, points * part.values.count, model.faults.rows};
    read_rows(checkpoint, part.name, rows.width,
              [&](const SharedRows::Load& load) { rows.fetch(load, store); });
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
    body.parts.push_back(part_of(array.name, real, model.mesh.total(),
                                 Index{array.columns} * model.basis.size(),
                                 [&workspace, array] { return element_rows(workspace, array); }));
  }
  for (const FaultPart& part : fault_parts) {
    if (faults == nullptr) break;
    body.parts.push_back(
        part_of(part.name, H5T_NATIVE_DOUBLE, model.faults.own.count,
                Index{faults->points_in_face()} * part.values.count,
                [&model, faults, part] { return fault_rows(model, *faults, part.values); }));
  }
  for (const auto& [name, points] : with_maxima(frames.points())) {
    body.parts.push_back(part_of(maxima_part(name), real, points.list().count, points.width(),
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
  for (auto& [name, points] : with_maxima(frames.points())) {
    read_rows(checkpoint, maxima_part(name), points.width(),
              [&kept = points](const SharedRows::Load& load) { kept.fetch_maxima(load); });
  }
  for (const seismic::ElementArray& array : workspace.element_arrays()) {
    const auto store = [&](const SharedRows::Some& some, std::span<const double> values) {
      store_elements(workspace, array, some, values);
    };
    const SharedRows rows = element_rows(workspace, array);
    read_rows(checkpoint, array.name, rows.width,
              [&](const SharedRows::Load& load) { rows.fetch(load, store); });
  }
  if (faults != nullptr) read_faults(checkpoint, workspace.model, *faults);
}

}  // namespace hugoniot
