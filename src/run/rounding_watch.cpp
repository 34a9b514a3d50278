#include "run/rounding_watch.hpp"

#include <fmt/format.h>

#include <bit>

#include "base/log.hpp"

namespace hugoniot {

void RoundingWatch::limit(Goal& goal) const {
  if (watches()) goal.last_step = std::min(goal.last_step, due_);
}

void RoundingWatch::look_if_due() {
  // Some loss is tolerated, since the tail of every wave has updates that are rounded away.
  constexpr double tolerated = 0.1;
  if (!watches() || loop_.steps() < due_) return;
  due_ = static_cast<Index>(std::bit_ceil<Bits>(std::max<Index>(loop_.steps() + 1, 16)));
  const std::vector<Changes> changes =
      loop_.stepper().try_step(state_after(loop_.steps()), loop_.next_step());
  for (std::size_t k = 0; k < changes.size(); ++k) {
    const double share =
        changes[k].largest > 0 ? std::min(changes[k].largest_lost / changes[k].largest, 1.0) : 0;
    if (share > tolerated && lost_share_ <= tolerated) {
      const bool is_f32 = spec_.compute.single_precision;
      warn(
          fmt::format("at t = {:.8g}, compute.{} rounds away updates of {} up to {:.0f}% of "
                      "its largest, so weak waves may be distorted or never move; take {}",
                      loop_.time(),
                      is_f32 ? R"(precision = "f32")"
                             : fmt::format("mantissa_bits = {}", spec_.compute.mantissa_bits),
                      spec_.equation.variables.unknowns[k].name, 100 * share,
                      is_f32 ? R"("f64")" : "more bits"));
    }
    lost_share_ = std::max(lost_share_, share);
  }
}

}  // namespace hugoniot
