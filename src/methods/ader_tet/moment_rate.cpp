#include "methods/ader_tet/moment_rate.hpp"

#include "base/mpi.hpp"

namespace hugoniot::seismic {

MomentRate::MomentRate(const Workspace& workspace, const Faults& faults, double time)
    : ProbeSource({"moment_rate"}),
      workspace_(workspace),
      clusters_(workspace.model.clusters),
      faults_(faults),
      kernel_(workspace.pointwise->kernel<MomentRateArguments>("sum_moment_rate")),
      weights_(workspace.device),
      sums_(workspace.device, Index{clusters_.ticks()} * (clusters_.last() + 1)) {
  for (const int face : workspace.model.faults.faces) {
    finest_ = std::min(finest_, clusters_.of[face / 4]);
  }
  finest_ = mpi::reduced(finest_, MPI_MIN);
  std::vector<double> weights;
  for (const auto& [at, weight] : faults.rule()) weights.push_back(weight);
  weights_.assign(*workspace.queue, weights);
  MomentRate::before_step({});
  MomentRate::after_tick(clusters_.ticks() - 1, clusters_.last());
  read(all_sums(), clusters_.ticks(), time);
}

void MomentRate::before_step(const StepTimes& /*times*/) {
  workspace_.queue->clear(sums_.data(), sums_.size() * sizeof(FixedPoint));
}

void MomentRate::after_tick(int tick, int last) {
  const Index count = workspace_.tables.fault_ends.up_to(last);
  if (count == 0) return;
  workspace_.queue->launch(
      kernel_, count,
      {faults_.sides().data(), static_cast<const Slip*>(faults_.slips().at(0)), weights_.data(),
       faults_.points_in_face(), sums_.data() + Index{tick} * (clusters_.last() + 1)});
}

void MomentRate::after_step(const StepTimes& times, double end) {
  const std::vector<FixedPoint> sums = all_sums();
  for (int done = 1 << finest_; done <= clusters_.ticks(); done += 1 << finest_) {
    read(sums, done, done == clusters_.ticks() ? end : times.start + done * times.tick);
  }
}

std::vector<FixedPoint> MomentRate::all_sums() const {
  std::vector<FixedPoint> sums = sums_.download(*workspace_.queue, 0, sums_.size());
  std::span words(&sums[0].high, 2 * sums.size());
  if (mpi::size() > 1) mpi::reduce(words, MPI_SUM);
  return sums;
}

void MomentRate::read(const std::vector<FixedPoint>& sums, int done, double time) {
  if (!mpi::is_root()) return;
  FixedPoint total;
  for (int cluster = 0; cluster <= clusters_.last(); ++cluster) {
    const int last_tick = (done - 1) | ((1 << cluster) - 1);
    total.add(sums[last_tick * (clusters_.last() + 1) + cluster]);
  }
  keep(0, time, std::array{total.value() * faults_.total_moment_per_slip()});
}

}  // namespace hugoniot::seismic
