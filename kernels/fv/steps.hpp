// A stage in steps that pass their results on through memory: the samples, the fluxes along each
// axis, and the update. Each is a small kernel that needs no local memory.
#pragma once

#include "kernels/fv/cell_sweep.hpp"

namespace hugoniot::fv {

/// The layout of the temporaries. From the slowest index to the fastest, `aos` is patch, place,
/// member; `soa` is member, patch, place; and `aosoa` is patch, member, place.
enum class Order : unsigned char { aos, soa, aosoa };

/// A view of one patch's `Count` values in a temporary that all patches of a launch share.
template <class T, class Real, int Count, Order How>
class Temporary {
  static constexpr int members() { return sizeof(T) / sizeof(Real); }

 public:
  static constexpr Index reals() { return Index{members()} * Count; }

  Temporary(Real* all, Index patches, Index patch)
      : first_(all + patch * (How == Order::soa ? Count : reals())),
        stride_(How == Order::soa   ? patches * Count
                : How == Order::aos ? 1
                                    : Count) {}

  T load(int place) const { return load_members<T, Real>(address(place), stride_); }
  void store(int place, const T& value) const {
    store_members<members(), Real>(address(place), stride_, value);
  }

 private:
  Real* address(int place) const { return first_ + place * (How == Order::aos ? members() : 1); }

  Real* first_;
  Index stride_;
};

/// The steps of a stage on one patch. `threads.each<Width, Height>(body)` distributes their work.
template <class StageType, Order How>
class Steps {
 public:
  using Stage = StageType;

 private:
  using Layout = typename Stage::Layout;
  using Real = typename Stage::Real;
  static constexpr int dim = Stage::dim;
  static constexpr int reach = Stage::reach;
  static constexpr int edge = Layout::edge;
  static constexpr int pitch = edge + 2 * reach;
  static constexpr int faces = (edge + 1) * Layout::face_cells;

  /// The samples of the patch and its halo. The corners stay unused.
  using Samples = Temporary<typename Stage::Sample, Real,
                            pitch*(dim > 1 ? pitch : 1) * (dim > 2 ? pitch : 1), How>;
  using Fluxes = Temporary<typename Stage::Face, Real, faces, How>;

 public:
  static constexpr Index temporary_bytes =
      (Samples::reals() + dim * Fluxes::reals()) * sizeof(Real);
  /// The approximate number of loop iterations in a step.
  static constexpr int work = faces;

  Steps(const StepArguments& arguments, Index item)
      : arguments_(arguments), item_(item), patch_(arguments.stage.context.patches[item]) {}

  void sample(const auto& threads) const {
    const Stage stage(arguments_.stage, patch_.level);
    const auto input = Layout::view(arguments_.stage.input);
    const Samples to = samples();
    constexpr int halo_rows = 2 * reach * (dim - 1) * (Layout::face_cells / edge);
    threads.template each<edge, Layout::face_cells + halo_rows>([&](int x, int row) {
      const Coordinates start = start_of_row(row);
      to.store(place(start) + x, stage.sample((input + Layout::locate(patch_, start)).load(x),
                                              Layout::indices(patch_, moved(start, 0, x))));
    });
    threads.template each<2 * reach, Layout::face_cells>([&](int layer, int row) {
      const Coordinates at{outside(layer), row % Layout::rows, row / Layout::rows};
      to.store(place(at),
               stage.sample(input.load(Layout::locate(patch_, at)), Layout::indices(patch_, at)));
    });
  }

  template <int Axis>
  void cross(const auto& threads) const {
    if constexpr (Axis < dim) {
      const Stage stage(arguments_.stage, patch_.level);
      const Samples from = samples();
      const Fluxes to = fluxes(Axis);
      constexpr int width = face_width(Axis);
      constexpr int height = face_height(Axis);
      threads.template each<width, faces / width>([&](int x, int row) {
        const int above = place({0, row % height, row / height}) + x;
        const auto at = [&](int i) { return from.load(above + i * stride(Axis)); };
        to.store(x + width * row, stage.face_flux(at, Axis));
      });
    }
  }

  void update(const auto& threads) const {
    const Samples centres = samples();
    const Vector<Fluxes, 3> along{fluxes(0), fluxes(1 % dim), fluxes(2 % dim)};
    update_cells<Stage>(
        arguments_.stage, patch_, threads,
        [&](const Stage& /*stage*/, const Coordinates& at, const auto& geometry,
            const auto& update) {
          typename Stage::Differences differences{};
          HUGONIOT_UNROLL
          for (int axis = 0; axis < dim; ++axis) {
            const int lower = face_below(at, axis);
            const int upper =
                lower + face_below({axis == 0 ? 1 : 0, axis == 1 ? 1 : 0, axis / 2}, axis);
            differences[axis] = Stage::difference(geometry, axis, leaving(along[axis].load(upper)),
                                                  entering(along[axis].load(lower)));
          }
          return update(centres.load(place(at)), differences);
        });
  }

 private:
  static constexpr int stride(int axis) {
    return axis == 0 ? 1 : axis == 1 ? pitch : pitch * pitch;
  }

  static int place(const Coordinates& at) {
    int sum = 0;
    for (int axis = 0; axis < dim; ++axis) sum += (at[axis] + reach) * stride(axis);
    return sum;
  }

  static constexpr int face_width(int axis) { return axis == 0 ? edge + 1 : edge; }
  static constexpr int face_height(int axis) { return axis == 1 ? edge + 1 : Layout::rows; }
  static int face_below(const Coordinates& at, int axis) {
    return at[0] + face_width(axis) * (at[1] + face_height(axis) * at[2]);
  }

  static int outside(int layer) { return layer < reach ? layer - reach : layer - reach + edge; }

  /// Returns the first cell of a row. The patch's rows come first, then its halo along y, then
  /// along z.
  static Coordinates start_of_row(int row) {
    if (row < Layout::face_cells) return {0, row % Layout::rows, row / Layout::rows};
    constexpr int across = dim > 2 ? edge : 1;
    const int layer = (row - Layout::face_cells) / across;
    const int other = (row - Layout::face_cells) % across;
    if (layer < 2 * reach) return {0, outside(layer), other};
    return {0, other, outside(layer - 2 * reach)};
  }

  Real* memory(Index reals_before) const {
    return static_cast<Real*>(arguments_.temporaries) + reals_before * arguments_.patches;
  }
  Samples samples() const { return {memory(0), arguments_.patches, item_}; }
  Fluxes fluxes(int axis) const {
    return {memory(Samples::reals() + axis * Fluxes::reals()), arguments_.patches, item_};
  }

  const StepArguments& arguments_;
  Index item_;
  const Patch& patch_;
};

/// The kernel in which a work-group takes a patch through all steps.
template <class Steps>
struct Patchwise {
  using Arguments = StepArguments;
  static constexpr int threads =
      dialect::cell_items.threads == 1 ? 1 : min(256, dialect::most_threads);
  static constexpr Shape shape{
      .threads = threads, .is_work_group = true, .temporary_bytes = Steps::temporary_bytes};

  const Group& group;

  template <int Width, int Height>
  void each(const auto& body) const {
    dialect::group_step<Width, Height, threads>(group, body);
  }

  static void run(const Arguments& arguments, const Group& group) {
    if (!arguments.stage.context.clock->running()) return;
    const Steps steps(arguments, group.index);
    const Patchwise work_group{group};
    steps.sample(work_group);
    steps.template cross<0>(work_group);
    steps.template cross<1>(work_group);
    steps.template cross<2>(work_group);
    steps.update(work_group);
  }
};

/// The kernel of one step, over many patches.
template <class Steps, int Step>
struct Batched {
  using Arguments = StepArguments;
  using Threads = Spread<Steps::work>;
  static constexpr Shape shape{.threads = Threads::threads,
                               .groups_per_item = Threads::groups,
                               .temporary_bytes = Steps::temporary_bytes};

  static void run(const Arguments& arguments, const Group& group) {
    if (!arguments.stage.context.clock->running()) return;
    const Threads threads{group};
    const Steps steps(arguments, threads.item());
    if constexpr (Step == 0) {
      steps.sample(threads);
    } else if constexpr (Step == sweep_steps - 1) {
      steps.update(threads);
    } else {
      steps.template cross<Step - 1>(threads);
    }
  }
};

}  // namespace hugoniot::fv
