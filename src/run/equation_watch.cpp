#include "run/equation_watch.hpp"

#include <algorithm>
#include <bit>

#include "analysis/fronts.hpp"
#include "base/agreement.hpp"
#include "base/error.hpp"
#include "base/mpi.hpp"
#include "mesh/forest/location.hpp"

namespace hugoniot {
namespace {

/// Returns the step of the next check: step 1, then powers of two from 16 on, at most 4096 apart.
Index next_check(Index steps) {
  constexpr Index longest_gap = 4096;
  if (steps == 0) return 1;
  return std::min(static_cast<Index>(std::bit_ceil<Bits>(std::max<Index>(steps + 1, 16))),
                  round_up(steps + 1, longest_gap));
}

/// Returns a row through the middle of a patch. It extends beyond, to catch a front on a face.
analysis::CellRow row_through(const Mesh& mesh, const Coordinates& first_cell, int level,
                              int axis) {
  const Domain& domain = mesh.domain();
  Position x{};
  for (int each = 0; each < domain.dim; ++each) {
    x[each] = mesh.grid().cell_centre(each, first_cell[each] + domain.patch / 2, level);
  }
  const double width = domain.width(axis, first_cell[axis] + domain.patch / 2, level);
  analysis::CellRow row{{}, {}, axis, width, width * domain.length_of_unit(axis, x)};
  const int cells = domain.cells[axis] << level;
  for (int n = -analysis::front_reach; n < domain.patch + analysis::front_reach; ++n) {
    const int cell = first_cell[axis] + n;
    if (!domain.periodic[axis] && (cell < 0 || cell >= cells)) continue;
    x[axis] = mesh.grid().cell_centre(axis, (cell + 2 * cells) % cells, level);
    row.centres.push_back(x);
  }
  return row;
}

/// Chooses rows, without their states. They are spread over all patches, whatever the partition.
std::vector<analysis::CellRow> choose_rows(const Mesh& mesh, Index most_cells) {
  const Domain& domain = mesh.domain();
  const Index count =
      std::min(mesh.all_patches() * domain.dim, divide_up<Index>(most_cells, domain.patch));
  std::vector<int> corners(4 * count);
  for (Index n = 0; n < count; ++n) {
    const Index own = n * mesh.all_patches() / count - mesh.patches_before();
    if (own < 0 || own >= std::ssize(mesh.patches())) continue;
    std::ranges::copy(mesh.patches()[own].first_cell, &corners[4 * n]);
    corners[4 * n + 3] = mesh.patches()[own].level;
  }
  mpi::reduce(corners, MPI_SUM);
  std::vector<analysis::CellRow> rows;
  rows.reserve(count);
  for (Index n = 0; n < count; ++n) {
    const int* corner = &corners[4 * n];
    rows.push_back(row_through(mesh, {corner[0], corner[1], corner[2]}, corner[3],
                               static_cast<int>(n % domain.dim)));
  }
  return rows;
}

std::vector<NamedVariable> state_variables(const Variables& variables) {
  std::vector<NamedVariable> all(variables.state_size());
  for (int k = 0; k < variables.state_size(); ++k) {
    const bool is_field = k >= variables.unknown_count();
    all[k].column = is_field ? k + static_cast<int>(variables.primitives.size()) : k;
  }
  return all;
}

}  // namespace

EquationWatch::EquationWatch(const Case& spec, const TimeLoop& loop)
    : spec_(spec), loop_(loop), due_(next_check(loop.steps())) {
  if (analysis::is_users_own(spec) || spec.equation.may_be_stiff()) equation_.emplace(spec);
}

void EquationWatch::limit(Goal& goal) const {
  if (equation_) goal.last_step = std::min(goal.last_step, due_);
}

void EquationWatch::look_if_due() {
  const Index steps = loop_.steps();
  const bool has_ended =
      loop_.time() >= spec_.time.end.value_or(Clock::never) || loop_.clock().out_of_steps();
  if (!equation_ || (steps < due_ && !has_ended)) return;
  due_ = next_check(steps);
  const analysis::HostEquation& equation = *equation_;
  const std::vector<analysis::CellRow> rows = sample_rows();
  mpi::on_root([&] {
    const std::string found = fault_of(equation, rows);
    if (!found.empty()) fail<NumericalError>("at t = {:.8g}, {}", loop_.time(), found);
  });
}

std::string EquationWatch::fault_of(const analysis::HostEquation& equation,
                                    const std::vector<analysis::CellRow>& rows) const {
  std::vector<analysis::State> states;
  for (const analysis::CellRow& row : rows) {
    states.insert(states.end(), row.states.begin(), row.states.end());
  }
  const int count = analysis::states_to_check(spec_);
  std::string found =
      spec_.equation.is_built_in ? "" : fault_in(equation, analysis::representative(states, count));
  if (!found.empty() || !spec_.equation.has("source")) return found;
  return spec_.equation.may_be_stiff()
             ? unresolved_front_in(equation, rows, loop_.time())
             : fault_of_mild_source(equation, rows, loop_.time(), loop_.next_step());
}

/// Samples the states along the chosen rows. Collective; only the root gets the states.
std::vector<analysis::CellRow> EquationWatch::sample_rows() const {
  const Snapshot snapshot = loop_.snapshot();
  const Variables& variables = spec_.equation.variables;
  const Index most_values = spec_.equation.may_be_stiff() ? 1 << 17 : 1 << 14;
  std::vector<analysis::CellRow> rows =
      choose_rows(snapshot.mesh(), most_values / variables.columns());
  std::vector<std::pair<analysis::CellRow*, Position>> cells;
  for (analysis::CellRow& row : rows) {
    for (const Position& centre : row.centres) cells.emplace_back(&row, centre);
  }
  snapshot.gather(
      std::ssize(cells), [&](Index n) { return mesh_point_at(snapshot.mesh(), cells[n].second); },
      state_variables(variables),
      [&](Index first, const Samples& samples) {
        for (Index n = 0; n < samples.count; ++n) {
          analysis::State& q = cells[first + n].first->states.emplace_back();
          for (int k = 0; k < variables.state_size(); ++k) q.push_back(samples.of(k)[n]);
        }
      });
  return rows;
}

}  // namespace hugoniot
