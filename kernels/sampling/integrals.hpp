// Integrates a case's expressions over each patch, always in the same order.
#pragma once

#include "kernels/sampling/derived.hpp"

namespace hugoniot {

/// An item is a patch. Each lane sums every `lanes`th cell, and then the lanes are summed.
template <class Layout, class Measures>
struct Integrate {
  using Arguments = IntegralArguments;
  static constexpr int count = Measures::count;
  static constexpr int lanes = count <= 16 ? 128 : 32;
  static constexpr int threads = dialect::cell_items.threads == 1 ? 1 : lanes;
  static constexpr Shape shape{.threads = threads,
                               .local_bytes = lanes * count * sizeof(CompensatedSum),
                               .is_work_group = true};

  static void run(const Arguments& arguments, const Group& group) {
    const Context& context = arguments.context;
    const Patch& patch = context.patches[group.index];
    const typename Layout::Physics physics(context.parameters);
    auto* sums = static_cast<CompensatedSum*>(group.local);
    dialect::group_step<lanes, 1, threads>(group, [&](int lane, int /*row*/) {
      CompensatedSum own[count] = {};
      for (int cell = lane; cell < Layout::cells; cell += lanes) {
        const Coordinates at = Layout::coordinates(cell);
        if (Layout::status(context.grid, patch, at) == solid::inside) continue;
        const auto point =
            MeasuredPoint<Layout>::of_cell(context, physics, arguments.state, patch, at);
        const auto values = point.template measure<Measures>(
            Layout::view(arguments.state).load(patch.start + cell), arguments.time);
        const double weight =
            Layout::weight(context.grid, patch, at) * Layout::relative_volume(patch);
        for (int k = 0; k < count; ++k) own[k].add(weight * values[k]);
      }
      for (int k = 0; k < count; ++k) sums[k * lanes + lane] = own[k];
    });
    dialect::group_step<count, 1, threads>(group, [&](int k, int /*row*/) {
      CompensatedSum all{};
      for (int lane = 0; lane < lanes; ++lane) {
        all.add(sums[k * lanes + lane].value);
        all.error += sums[k * lanes + lane].error;
      }
      arguments.sums[group.index * count + k] = all;
    });
  }
};

}  // namespace hugoniot
