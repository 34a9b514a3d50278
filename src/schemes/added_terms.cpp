#include "schemes/added_terms.hpp"

namespace hugoniot {
namespace {

std::vector<double> amplitudes_of(const std::vector<PointSource>& sources) {
  std::vector<double> all;
  for (const PointSource& source : sources) {
    all.insert(all.end(), source.amplitudes.begin(), source.amplitudes.end());
  }
  return all;
}

}  // namespace

AddedTerms::AddedTerms(const Workspace& workspace)
    : workspace_(workspace),
      diffuses_(workspace.spec().equation.has("gradient_flux")),
      diffuse_(workspace.scheme().kernel_if<DiffusionArguments>(diffuses_, "diffuse")),
      add_point_sources_(workspace.problem().kernel_if<PointSourceArguments>(
          !workspace.spec().point_sources.empty(), "add_point_sources")),
      amplitudes_(workspace.device(), workspace.queue(),
                  amplitudes_of(workspace.spec().point_sources)) {
  if (diffuses_) diffuse_jumps_ = workspace.levels_kernel<DiffusionArguments>("diffuse_jumps");
}

void AddedTerms::add_to_patches(const StageArguments& stage, Index count) const {
  if (!diffuses_) return;
  workspace_.queue().launch(diffuse_, count,
                            {stage, workspace_.tables().diagonals.data(), nullptr});
}

void AddedTerms::add_to_cells(const StageArguments& stage) const {
  const DeviceTables& tables = workspace_.tables();
  Queue& queue = workspace_.queue();
  if (diffuses_) {
    queue.launch(diffuse_jumps_, workspace_.mesh().coarse_side_cells(),
                 {stage, nullptr, tables.jumps.data()});
  }
  queue.launch(add_point_sources_, tables.deposits.size(),
               {stage, tables.deposits.data(), tables.deposits.size(), amplitudes_.data()});
}

}  // namespace hugoniot
