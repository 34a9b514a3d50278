#include "stepping/added_terms.hpp"

#include "base/error.hpp"
#include "case/sides.hpp"
#include "subgrid/cut_faces.hpp"
#include "subgrid/cut_sources.hpp"
#include "subgrid/deposits.hpp"

namespace hugoniot {
namespace {

void refuse_cuts(const Case& spec) {
  bool has_cuts = has_cut_sources(spec) && !find_cut_sources(spec).empty();
  for (int side = 0; side < 2 * spec.domain.dim && has_cut_faces(spec); ++side) {
    has_cuts |= !find_cut_faces(spec, side).empty();
  }
  if (!has_cuts) return;
  fail<InputError>("{}: {} cannot average a source or an inlet whose edge cuts a cell; {}",
                   spec.equation.origin, spec.scheme.title,
                   spec.equation.is_second_order() ? "give it a smooth edge" : R"(use "fv")");
}

}  // namespace

AddedTerms::AddedTerms(const Runtime& runtime)
    : diffuses_(runtime.has_kernel("diffuse")),
      diffuse_(runtime.optional_kernel<DiffusionArguments>("diffuse")),
      diffuse_jumps_(runtime.optional_kernel<DiffusionArguments>("diffuse_jumps")),
      record_gradient_fluxes_(
          runtime.optional_kernel<DiffusionArguments>("record_gradient_fluxes")),
      add_point_sources_(runtime.optional_kernel<PointSourceArguments>("add_point_sources")),
      amplitudes_(runtime.device(), runtime.queue(), amplitude_rows(runtime.spec())),
      correct_faces_(runtime.optional_kernel<CutArguments>("correct_cut_faces")),
      correct_faces_at_first_order_(
          runtime.optional_kernel<CutArguments>("correct_cut_faces_at_first_order")),
      correct_sources_(runtime.optional_kernel<CutArguments>("correct_cut_sources")),
      correct_side_flows_(runtime.optional_kernel<CutArguments>("correct_side_flows")),
      open_sides_(open_water_sides(runtime.spec())) {
  for (const int side : open_sides_) {
    for (const BoundaryRule& rule : runtime.spec().boundaries[side]) {
      has_inlets_ |= rule.fixes_inflow || runtime.spec().own_kind_of(rule) == "discharge";
    }
  }
  const Scheme& scheme = runtime.spec().scheme;
  if (scheme.discretises_equation && !scheme.corrects_cuts) refuse_cuts(runtime.spec());
  if (runtime.has_kernel("correct_cut_sources")) {
    cut_sources_.emplace(runtime.device(), runtime.queue(), find_cut_sources(runtime.spec()));
  }
  if (!runtime.has_kernel("correct_cut_faces")) return;
  for (int side = 0; side < 2 * runtime.spec().domain.dim; ++side) {
    const CutList faces = find_cut_faces(runtime.spec(), side);
    if (!faces.empty()) cut_sides_.try_emplace(side, runtime.device(), runtime.queue(), faces);
  }
}

void AddedTerms::add_to_patches(const Part& part, const StageArguments& stage, Index count) const {
  if (!diffuses_) return;
  part.queue().launch(diffuse_, count, {stage, nullptr});
}

void AddedTerms::add_to_cells(const Part& part, const StageArguments& stage,
                              const Registers& of_gradients) const {
  if (diffuses_) {
    const DiffusionArguments arguments{stage, part.tables.jumps.data(), of_gradients};
    part.queue().launch(diffuse_jumps_, part.coarse_side_cells(), arguments);
    if (of_gradients.written != nullptr) {
      part.queue().launch(record_gradient_fluxes_, part.coarse_side_cells(), arguments);
    }
  }
  const Index deposits = std::ssize(part.tables.deposits);
  part.queue().launch(add_point_sources_, deposits,
                      {stage, part.tables.deposits.data(), deposits, amplitudes_.data()});
}

void AddedTerms::correct_cuts(const Part& part, const LineArguments& stage, Index count,
                              Fluxes fluxes, Contents of_input) const {
  const Index lines = count * part.domain().face_cells();
  if (cut_sources_) {
    part.queue().launch(correct_sources_, lines, {stage, cut_sources_->view(), none, of_input});
  }
  // Each side has its own launch, since the faces of two sides may share cells.
  for (const auto& [side, faces] : cut_sides_) {
    part.queue().launch(fluxes == Fluxes::full ? correct_faces_ : correct_faces_at_first_order_,
                        lines, {stage, faces.view(), side, of_input});
  }
}

Cuts AddedTerms::cuts_of(int side) const {
  const auto found = cut_sides_.find(side);
  return found == cut_sides_.end() ? Cuts{} : found->second.view();
}

void AddedTerms::correct_side_flows(const Part& part, const LineArguments& stage, Index count,
                                    double weight) const {
  for (const int side : open_sides_) {
    part.queue().launch(correct_side_flows_, count * part.domain().face_cells(),
                        {stage, cuts_of(side), side, Contents::state, weight});
  }
}

}  // namespace hugoniot
