#include "stepping/stage.hpp"

#include "stepping/kernel_queue.hpp"

namespace hugoniot {

void Stage::append(Work more) {
  then = [before = std::move(then), more = std::move(more)](const Part& part) {
    before(part);
    more(part);
  };
}

void Stage::apply_to(const Part& part) const {
  skeleton(part);
  // The boundary kernel must still run, because it reports the wave speeds of the inflow.
  for (const GhostRequest& output : outputs) part.kernel_queue.ghosts.fill_boundary(part, output);
  then(part);
}

StageArguments stage_arguments(const Part& part, std::span<const Patch> rows, StagePools pools,
                               double input_time, double length, bool checks) {
  StageArguments all{part.context,
                     part.state(pools.base),
                     part.state(pools.input),
                     part.state(pools.output),
                     input_time,
                     length,
                     checks,
                     part.tables.diagonals.data()};
  all.context.patches = rows.data();
  return all;
}

}  // namespace hugoniot
