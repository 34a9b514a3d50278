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

AddedTerms::AddedTerms(const Station& station)
    : diffuses_(station.spec().equation.has("gradient_flux")),
      diffuse_(station.scheme().kernel_if<DiffusionArguments>(diffuses_, "diffuse")),
      add_point_sources_(station.problem().kernel_if<PointSourceArguments>(
          !station.spec().point_sources.empty(), "add_point_sources")),
      amplitudes_(station.device(), station.queue(), amplitudes_of(station.spec().point_sources)) {
  if (diffuses_) diffuse_jumps_ = station.levels_kernel<DiffusionArguments>("diffuse_jumps");
}

void AddedTerms::add_to_patches(const Part& part, const StageArguments& stage, Index count) const {
  if (!diffuses_) return;
  part.queue().launch(diffuse_, count, {stage, nullptr});
}

void AddedTerms::add_to_cells(const Part& part, const StageArguments& stage) const {
  if (diffuses_) {
    part.queue().launch(diffuse_jumps_, part.coarse_side_cells(),
                        {stage, part.tables.jumps.data()});
  }
  const Index deposits = std::ssize(part.tables.deposits);
  part.queue().launch(add_point_sources_, deposits,
                      {stage, part.tables.deposits.data(), deposits, amplitudes_.data()});
}

}  // namespace hugoniot
