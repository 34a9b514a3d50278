#include "schemes/residency.hpp"

#include "schemes/lane.hpp"

namespace hugoniot {

void Residency::Update::apply_to(const Part& part) const {
  skeleton(part);
  // Only for what it reports.
  part.lane.ghosts.fill_boundary(part, output, time);
  then(part);
}

}  // namespace hugoniot
