#include "methods/ader_tet/relaxation.hpp"

namespace hugoniot::seismic {

Relaxation::Relaxation(const Workspace& workspace)
    : workspace_(workspace),
      shares_(workspace.reals(Index{tetrahedra::Clusters::most} * workspace.mechanisms())) {}

void Relaxation::set_tick(double length) {
  // The rule would overshoot for a mechanism that is much faster than the step. That happens only
  // in elements which are far too coarse for the mechanism's frequency.
  constexpr double most = 1.25;
  std::vector<double> shares;
  for (int cluster = 0; cluster <= workspace_.model.clusters.last(); ++cluster) {
    for (const double frequency : workspace_.model.media.constant_q()->frequencies()) {
      const double decay = frequency * std::ldexp(length, cluster);
      shares.push_back(std::min(decay / (1 + decay / 2), most));
    }
  }
  shares_.upload(0, shares);
}

void Relaxation::after_tick(int /*tick*/, int last) {
  const Profile::Span span = workspace_.span("attenuation");
  workspace_.for_elements_up_to(last, [this](Index first, Index count) {
    products::Operands operands{
        {"S", workspace_.state.operand(first * workspace_.state_size(), workspace_.state_size())}};
    workspace_.add_mechanisms(operands, first);
    for (int l = 0; l < workspace_.mechanisms(); ++l) {
      operands[numbered('a', l)] =
          shares_.operand(l, workspace_.mechanisms(), workspace_.clusters.data() + first);
    }
    workspace_.launch(Formula::relax, count, operands);
  });
}

}  // namespace hugoniot::seismic
