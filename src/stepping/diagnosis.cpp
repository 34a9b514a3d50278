#include "stepping/diagnosis.hpp"

#include <cmath>

#include "base/error.hpp"
#include "base/mpi.hpp"
#include "case/table_ranges.hpp"
#include "mesh/forest/numbering.hpp"
#include "stepping/snapshot.hpp"

namespace hugoniot {
namespace {

/// Returns what is wrong with the value, or null if nothing is.
const char* fault_of(double value, Variable::Kind kind) {
  if (std::isnan(value)) return "NaN";
  if (std::isinf(value)) return "infinite";
  if (kind == Variable::Kind::positive && value <= 0) return "not positive";
  if (kind == Variable::Kind::non_negative && value < 0) return "negative";
  return nullptr;
}

/// Lists a cell's invalid values, if any, each once and under its name in the output.
std::string faults_in(const Variables& variables, const Samples& cell) {
  Names faults;
  for (int column = 0; column < variables.cell_columns(); ++column) {
    const Component& component = variables.at(column);
    const char* fault = fault_of(cell.values[column], component.kind);
    if (fault == nullptr) continue;
    const std::string text = fmt::format("{} is {}", component.name, fault);
    if (find_name(faults, text) < 0) faults.push_back(text);
  }
  return join(faults);
}

std::string values_in(const Variables& variables, const Samples& cell) {
  Names values;
  for (const auto& [name, column] : variables.shown()) {
    if (column >= variables.cell_columns()) break;
    values.push_back(fmt::format("{} = {:.6g}", name, cell.values[column]));
  }
  return join(values);
}

std::string place_of(const NumberedCell& cell, int dim) {
  Names coordinates;
  for (int axis = 0; axis < dim; ++axis) {
    coordinates.push_back(fmt::format("{} = {:.8g}", axis_names[axis], cell.centre[axis]));
  }
  return fmt::format("{} (level {}, rank {})", join(coordinates), cell.level, mpi::rank());
}

/// A source may take more than a cell has, and no scheme can help that.
std::string advice_on_source(const Case& spec) {
  if (spec.equation.added_source.empty()) return "";
  return ". Check that [source] is finite there, and takes no more than the cell has, as cooling "
         "does if it never ends";
}

/// Returns the message for the inadmissible cell, or "" if the cell is another rank's.
std::string explain(const Workspace& workspace, const Findings& findings,
                    const std::vector<Pool>& pools, std::string_view when,
                    std::string_view advice) {
  const Mesh& mesh = workspace.mesh();
  const Variables& variables = workspace.spec().equation.variables;
  const bool is_ghost = findings.bad_ghost != nowhere;
  const Bits bad_cell = findings.bad_source != nowhere ? findings.bad_source : findings.bad_cell;
  if ((is_ghost ? findings.bad_ghost : bad_cell) >= elsewhere) return "";
  const auto number = static_cast<Index>(is_ghost ? findings.bad_ghost : bad_cell);
  const BoundarySlab slab = slab_of_ghost(mesh, number);
  const NumberedCell cell = is_ghost ? numbered_ghost(mesh, number, mesh.patches()[slab.patch])
                                     : numbered_cell(mesh, number);

  // A prescribed value may be wrong at the time of any stage; a cell is judged after the last.
  Samples values;
  for (const Pool pool : is_ghost ? pools : std::vector{pools.back()}) {
    const Snapshot state(workspace, pool, 0);
    values = is_ghost ? state.sample_ghost(number) : state.sample(cell.position);
    if (!faults_in(variables, values).empty()) break;
  }
  std::string faults = faults_in(variables, values);
  if (faults.empty()) {
    faults = "its wave speed is NaN, negative or too large";
    if (workspace.spec().equation.has("admissible")) faults += ", or admissible() rejects it";
    if (workspace.spec().equation.traits.bounded != 0) {
      faults += ", or it has left the range of the values that the case gives";
    }
  }
  const std::string subject =
      is_ghost ? fmt::format("the state prescribed on {}", side_names[slab.side]) : "the state";
  const Case& spec = workspace.spec();
  return fmt::format("{} is inadmissible {}, at {}: {}{}. It has {}{}{}", subject, when,
                     place_of(cell, mesh.domain().dim), faults, ranges_of_tables(spec),
                     values_in(variables, values), is_ghost ? "" : advice,
                     is_ghost ? "" : advice_on_source(spec));
}

}  // namespace

std::string describe_cell(const Workspace& workspace, Pool pool, Bits number) {
  std::string text;
  if (number < elsewhere) {
    const NumberedCell cell = numbered_cell(workspace.mesh(), static_cast<Index>(number));
    const Samples values = Snapshot(workspace, pool, 0).sample(cell.position);
    text = fmt::format("{}, with {}", place_of(cell, workspace.spec().domain.dim),
                       values_in(workspace.spec().equation.variables, values));
  }
  return mpi::first_text(text);
}

void report_inadmissible(const Workspace& workspace, const Findings& findings,
                         const std::vector<Pool>& pools, std::string_view when,
                         std::string_view advice) {
  throw NumericalError(mpi::first_text(explain(workspace, findings, pools, when, advice)));
}

}  // namespace hugoniot
