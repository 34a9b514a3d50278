#include "run/wall_loads.hpp"

#include "base/files.hpp"
#include "base/mpi.hpp"
#include "io/probe_files.hpp"
#include "stepping/stage.hpp"

namespace hugoniot {

WallLoads::WallLoads(const Snapshot& snapshot)
    : spec_(snapshot.workspace().spec()), wall_(present(spec_.solid).wall) {
  const std::vector<Component>& unknowns = spec_.equation.variables.unknowns;
  unknowns_ = unknowns.size();
  momentum_ = std::ranges::find_if(unknowns, &Component::has_direction) - unknowns.begin();
  const Workspace& workspace = snapshot.workspace();
  const DeviceArray<double> rows(workspace.device(), 2 * unknowns_ * wall_.size());
  workspace.queue().clear(rows.data(), rows.size() * sizeof(double));
  workspace.queue().finish();
  const Pool pool = snapshot.pool();
  workspace.executor().visit({.reads_around = {pool}}, [&](const Part& part) {
    part.queue().launch(
        workspace.kernel<WallArguments>("sample_wall"), part.patch_count(),
        {stage_arguments(part, part.tables.rows, {pool, pool, pool}, 0, 0, false), rows.data()});
    part.queue().finish();
  });
  rows_ = rows.download(workspace.queue(), 0, rows.size());
  // One rank has each face, and the others have zeros.
  mpi::reduce(rows_, MPI_SUM);
}

std::span<const double> WallLoads::primitives(std::size_t face) const {
  return std::span(rows_).subspan(2 * face * unknowns_, unknowns_);
}

std::span<const double> WallLoads::fluxes(std::size_t face) const {
  return std::span(rows_).subspan((2 * face + 1) * unknowns_, unknowns_);
}

Vector3 WallLoads::traction(std::size_t face) const {
  Vector3 found{};
  std::ranges::copy(fluxes(face).subspan(momentum_, spec_.domain.dim), found.values);
  return found;
}

std::vector<double> WallLoads::resultants() const {
  Vector3 force{};
  Vector3 moment{};
  for (std::size_t face = 0; face < wall_.size(); ++face) {
    const Vector3 push = wall_[face].area * traction(face);
    force = force + push;
    moment = moment + cross(wall_[face].centre - present(spec_.solid).pivot, push);
  }
  if (spec_.domain.dim == 2) return {force[0], force[1], moment[2]};
  return {force[0], force[1], force[2], moment[0], moment[1], moment[2]};
}

void WallLoads::write(const RunFolder& folder) const {
  const Variables& variables = spec_.equation.variables;
  const int dim = spec_.domain.dim;
  const auto with_axes = [dim](Names& names, std::string_view stem) {
    for (int axis = 0; axis < dim; ++axis) names.push_back(std::string(stem) + axis_names[axis]);
  };
  Names of_face;
  with_axes(of_face, "");
  with_axes(of_face, "normal_");
  of_face.emplace_back("area");
  Names of_fluid =
      names_of(variables.primitives.empty() ? variables.unknowns : variables.primitives);
  with_axes(of_fluid, "traction_");
  const int energy = spec_.equation.has("gradient_flux")
                         ? find_name(names_of(variables.unknowns), "energy")
                         : none;
  if (energy >= 0) of_fluid.emplace_back("energy_flux");
  std::string text = csv_heading(of_face, of_fluid);
  for (std::size_t face = 0; face < wall_.size(); ++face) {
    const auto& [centre, normal, area] = wall_[face];
    const Vector3 push = traction(face);
    std::vector<double> row;
    for (const std::span<const double> part :
         std::initializer_list<std::span<const double>>{std::span(centre.values).first(dim),
                                                        std::span(normal.values).first(dim),
                                                        {&area, 1},
                                                        primitives(face),
                                                        std::span(push.values).first(dim)}) {
      row.insert(row.end(), part.begin(), part.end());
    }
    if (energy >= 0) row.push_back(fluxes(face)[energy]);
    text += csv_row(std::span(row).first(1), std::span(row).subspan(1));
  }
  replace_file(folder.claim(Output::wall_file), text);
}

}  // namespace hugoniot
