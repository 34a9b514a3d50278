#include "stepping/stage.hpp"

#include "stepping/kernel_queue.hpp"

namespace hugoniot {

void Stage::append(Work more) {
  then = [before = std::move(then), more = std::move(more)](const Part& part) {
    before(part);
    more(part);
  };
}

void Stage::fill_jumps_first(Pool pool, const NeighbourStates& neighbours, int width) {
  if (!neighbours.coarser && !neighbours.finer) return;
  access.reads_around.add(pool);
  access.reads_around.add(neighbours.pools());
  skeleton = [pool, neighbours, width, rest = std::move(skeleton)](const Part& part) {
    part.kernel_queue.ghosts.fill_jumps(part, pool, width, neighbours);
    rest(part);
  };
}

Stage blending(const PoolBlend& blend, Pool output) {
  Access access{.reads = blend.pools(), .writes = {output}};
  for (int number = 0; number < max_carried; ++number) {
    access.reads.add(carried_of(blend.base, number));
    access.writes.add(carried_of(output, number));
  }
  return {access, {}, [blend, output](const Part& part) {
            part.queue().launch(part.kernel_queue.blend_cells, part.cell_count(),
                                {part.context, blend.in(part.pools), part.pools.whole(blend.base),
                                 part.pools.whole(output)});
          }};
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
