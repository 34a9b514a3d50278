#pragma once

#include "case/evaluator.hpp"
#include "case/forcing.hpp"
#include "methods/ader_tet/stepper.hpp"

namespace hugoniot::seismic {

/// Point sources. With the source's rate r and the fraction s of the step, the integral of (1 - s)
/// r is added before the step and that of s r after it, which is second order in time. The elements
/// that touch a source and have its medium take equal shares.
class Sources : public StepHook {
 public:
  /// Collective. Throws InputError for a source outside the mesh, and for a shear source in a
  /// fluid.
  explicit Sources(const Workspace& workspace);

  /// Collective; throws NumericalError if a rate is not finite.
  void before_step(const StepTimes& times) override;
  void before_tick(int tick, int last) override { add(2 * tick, last); }
  void after_tick(int tick, int last) override { add(2 * tick + 1, last); }

 private:
  struct Deposit {
    int cluster;
    int source;
    int place;
    std::vector<double> shape;
  };

  /// The deposits of one launch. No two of them are in the same element, so they do not race.
  struct Round {
    std::vector<Deposit> deposits;
    ClusterEnds ends;
    DeviceArray<int> places;
    Reals shapes;
    /// The amount of each deposit, at the start and at the end of each tick.
    Reals amounts;
  };

  Deposit deposit_in(const Spot& spot, int source, double share) const;
  void add_round(std::vector<Deposit> deposits);
  std::array<double, 2> amounts_in(int source, const Range& step, double tick);
  std::vector<double> amounts_of(const Round& round, const StepTimes& times);
  void add(int moment, int last) const;

  const Workspace& workspace_;
  std::vector<Evaluator> rates_;
  std::vector<Forcing> forcings_;
  std::vector<Round> rounds_;
};

}  // namespace hugoniot::seismic
