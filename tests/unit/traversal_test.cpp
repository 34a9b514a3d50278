// The fused traversals against a plain loop over the cells, bit for bit.
#include <gtest/gtest.h>

#include <random>

#include "case/metric_tables.hpp"
#include "emulated_groups.hpp"
#include "equations/euler.hpp"
#include "kernels/fv/cell_sweep.hpp"
#include "kernels/fv/group_sweep.hpp"
#include "kernels/fv/vector_sweep.hpp"
#include "kernels/fv/weno.hpp"
#include "mesh/forest/mesh.hpp"

namespace hugoniot::fv {
namespace {

template <int Dim, class Real, int Edge>
using Streamed = Layout<Physics<Equation, Dim, Real>, Edge, CarriedSizes{}, full_mantissa, true>;

template <int Dim, class Real, int Edge, class Riemann>
using FirstOrder = Stage<Streamed<Dim, Real, Edge>, PiecewiseConstant<Physics<Equation, Dim, Real>>,
                         Riemann, Role::last>;

template <int Dim, class Real, int Edge, class Riemann>
using SecondOrder =
    Stage<Streamed<Dim, Real, Edge>,
          PiecewiseLinear<Physics<Equation, Dim, Real>, MonotonisedCentral>, Riemann, Role::last>;

template <int Dim, class Real, int Edge, class Riemann>
using FifthOrder =
    Stage<Streamed<Dim, Real, Edge>, PiecewiseQuartic<Physics<Equation, Dim, Real>, WenoZ>, Riemann,
          Role::last>;

/// A shell with logarithmic spacing, and a potential.
struct InShell : DefaultTraits {
  using Geometry = Curvilinear<System::spherical, 3, 1>;
  static constexpr bool has_gravity = true;
  static constexpr bool has_potential = true;
  static double potential(const Place& place) { return place.x[1] * place.x[2] - 1 / place.x[0]; }
};

using ShellGas = Physics<Equation, 3, double, InShell>;
using ShellLayout = Layout<ShellGas, 5, CarriedSizes{}, full_mantissa, true>;
using SafeShellStage = Stage<ShellLayout, PiecewiseConstant<ShellGas>, Rusanov, Role::last>;
using ShellStage =
    Stage<ShellLayout, PiecewiseLinear<ShellGas, MonotonisedCentral>, OwnSolver, Role::last>;

template <class Stage>
class Traversals : public testing::Test {
 protected:
  using Layout = typename Stage::Layout;
  using Pool = std::vector<typename Stage::Real>;
  static constexpr int unknowns = Stage::State::size;

  /// Two patches; along x they are each other's neighbours, and the other sides have slabs.
  static Domain domain() {
    Domain result;
    result.dim = Stage::dim;
    result.patch = Layout::edge;
    result.periodic[0] = true;
    for (int axis = 0; axis < Stage::dim; ++axis) {
      result.cells[axis] = (axis == 0 ? 2 : 1) * Layout::edge;
      result.upper[axis] = 1 + axis;
    }
    if constexpr (!Stage::Geometry::is_uniform()) {
      result.chart = Stage::Geometry::chart();
      result.lower = {0.5, 0.5, 0};
      result.metric = std::make_shared<const MetricTables>(result, MergingLimits{});
    }
    return result;
  }

  Pool random_pool() {
    Pool pool(mesh.tables().blocks * Layout::cells * unknowns);
    for (std::size_t i = 0; i < pool.size(); ++i) {
      const auto k = static_cast<int>(i / Layout::cells % unknowns);
      pool[i] = (k == 0              ? 1
                 : k == unknowns - 1 ? 3
                                     : 0) +
                std::uniform_real_distribution<>(-0.4, 0.4)(random);
    }
    return pool;
  }

  static bool holds(const Extent& extent, const Patch& patch, const Coordinates& at) {
    for (int axis = 0; axis < Stage::dim; ++axis) {
      const int cell = patch.first_cell[axis] + at[axis];
      if (cell < extent.lower[axis] || cell >= extent.upper[axis]) return false;
    }
    return true;
  }

  static void plain_sweep(const StageArguments& arguments, Index patches) {
    const Stage stage(arguments, 0);
    for (Index number = 0; number < patches * Layout::cells; ++number) {
      const Patch& patch = arguments.context.patches[number / Layout::cells];
      const Coordinates at = Layout::coordinates(static_cast<int>(number % Layout::cells));
      if (!holds(arguments.context.extent, patch, at)) continue;
      const auto sample = [&](int axis, int distance) {
        Coordinates there = at;
        there[axis] += distance;
        return stage.sample(Layout::view(arguments.input).load(Layout::locate(patch, there)),
                            Layout::indices(patch, there));
      };
      const auto geometry = Layout::geometry(arguments.context.grid, patch, at);
      typename Stage::Differences differences{};
      for (int axis = 0; axis < Stage::dim; ++axis) {
        const auto flux = [&](int face) {
          return stage.face_flux([&](int i) { return sample(axis, i + face); }, axis);
        };
        differences[axis] = Stage::difference(geometry, axis, leaving(flux(1)), entering(flux(0)));
      }
      const Address position = Layout::locate(patch, at);
      const auto q = stage.update(stage.start(sample(0, 0), Layout::view(arguments.base), position),
                                  sample(0, 0), differences, geometry, {});
      Layout::view(arguments.output).store(position, q);
      dialect::atomic_max<double>(&arguments.context.clock->findings.rate, stage.rate(q, geometry));
    }
  }

  /// The output, in which untouched values stay -1, and the rate.
  std::pair<Pool, double> result_of(auto sweep, int first_patch, const Extent& extent) {
    Pool output(base.size(), -1);
    Clock clock;
    clock.step = 0.02 / Layout::edge;
    const Context context{
        &mesh.patches()[first_patch], &clock, mesh.grid(), {{1.4, 0.1, -0.2, 0.3}}, extent};
    Pool& input = Stage::reach == 1 ? base : half;
    sweep(StageArguments{context, {base.data()}, {input.data()}, {output.data()}, 0, 1},
          2 - first_patch);
    return {output, clock.findings.rate};
  }

  void expect_agreement(int first_patch, const Extent& extent) {
    const auto plain = result_of(plain_sweep, first_patch, extent);
    EXPECT_GT(plain.second, 0);
    EXPECT_LT(plain.second, inadmissible_rate);
    EXPECT_TRUE(plain == result_of(dialect::emulate<VectorSweep<Stage>>, first_patch, extent));
    EXPECT_TRUE(plain == result_of(dialect::emulate<CellSweep<Stage>>, first_patch, extent));
    EXPECT_TRUE(plain == result_of(dialect::emulate<GroupSweep<Stage>>, first_patch, extent));
  }

  std::mt19937 random{4};
  Mesh mesh{domain(), {{unknowns}, Stage::reach}, Forest::uniform(domain())};
  Pool base = random_pool();
  Pool half = random_pool();
};

// The edges give whole tiles, tiles that overlap, and more halo than cells.
using Stages =
    testing::Types<FirstOrder<1, double, 131, Rusanov>, SecondOrder<1, float, 4, Hll>,
                   FirstOrder<2, float, 32, Rusanov>, SecondOrder<2, double, 19, OwnSolver>,
                   FirstOrder<3, double, 17, Rusanov>, FirstOrder<3, double, 4, OwnSolver>,
                   SecondOrder<3, double, 16, OwnSolver>, SecondOrder<3, float, 5, Rusanov>,
                   FifthOrder<3, double, 6, Rusanov>, SafeShellStage, ShellStage>;
TYPED_TEST_SUITE(Traversals, Stages, );

TYPED_TEST(Traversals, AgreeWithAPlainLoop) {
  this->expect_agreement(0, {});
  // The second patch alone, and of that a box along the last two axes.
  constexpr int edge = TypeParam::Layout::edge;
  Extent extent;
  for (int axis = std::max(TypeParam::dim - 2, 0); axis < TypeParam::dim; ++axis) {
    extent.lower[axis] = (axis == 0 ? edge : 0) + 1 + axis % 2;
    extent.upper[axis] = (axis == 0 ? edge : 0) + edge - 1;
  }
  this->expect_agreement(1, extent);
}

}  // namespace
}  // namespace hugoniot::fv
