#pragma once

#include "run/time_loop.hpp"

namespace hugoniot {

/// Checks at intervals whether a shortened mantissa rounds updates away, and warns once.
class RoundingWatch {
 public:
  RoundingWatch(const Case& spec, const TimeLoop& loop)
      : spec_(spec), loop_(loop), due_(loop.steps()) {}

  /// Runs the check if it is due. Collective.
  void look_if_due();
  void limit(Goal& goal) const;

  /// Returns the worst ratio so far of an unknown's largest lost update to its largest update.
  double lost_share() const { return lost_share_; }

 private:
  bool watches() const { return spec_.compute.is_packed() && spec_.scheme.discretises_equation; }

  const Case& spec_;
  const TimeLoop& loop_;
  Index due_;
  double lost_share_ = 0;
};

}  // namespace hugoniot
