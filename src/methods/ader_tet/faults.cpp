#include "methods/ader_tet/faults.hpp"

#include <cstring>

#include "base/agreement.hpp"
#include "base/error.hpp"
#include "base/exact_sum.hpp"
#include "base/log.hpp"
#include "base/mpi.hpp"

namespace hugoniot::seismic {
namespace {

constexpr int matrix_size = 9;
constexpr int face_matrices = 4 * matrix_size;

/// Returns the mean of the fields of the two elements at a face.
std::array<double, field_count> mean_fields(const Model& model, int face) {
  auto fields = model.media[face / 4].fields();
  std::ranges::transform(fields, model.media[model.mesh.face(face).neighbour()].fields(),
                         fields.begin(), [](double a, double b) { return (a + b) / 2; });
  return fields;
}

Reals doubles(const Workspace& workspace, Index size) {
  return {workspace.device, *workspace.queue, products::Precision::f64, size};
}

Vector3 normal_of(const Model& model, int face) {
  return model.mesh.geometry(model.faults.faces[face] / 4).normal(model.faults.faces[face] % 4);
}

/// Returns a face's added stiffness over its impedance. In uniform rock, the stiffness is that
/// which resists slip with a wavelength of 0.6 times the face's size.
double stiffness_rate(const Model& model, int face) {
  const double speed = std::min(model.media[face / 4].s_speed,
                                model.media[model.mesh.face(face).neighbour()].s_speed);
  return 10 * speed / std::sqrt(2 * model.area(face));
}

int number_of_fault(const Model& model, int face) {
  return model.spec.tetrahedra->surfaces[model.mesh.face(model.faults.faces[face]).surface].fault;
}

}  // namespace

Names Faults::shown_names() {
  Names names;
  const Names vectors{"slip_", "slip_rate_", "traction_"};
  for (const std::string& vector : vectors) {
    for (const char* axis : axis_names) names.push_back(vector + axis);
  }
  names.insert(names.end(), {"slip_path", "peak_slip_rate", "rupture_time"});
  for (const std::string& vector : vectors) {
    names.insert(names.end(), {vector + "strike", vector + "dip"});
  }
  names.insert(names.end(), {"traction_normal", "state"});
  return names;
}

Slip Faults::slip_at(std::span<const double> values) {
  Slip point{};
  std::memcpy(&point, values.data(), sizeof(point));
  return point;
}

std::vector<double> Faults::shown(int face, std::span<const double> values) const {
  const Slip point = slip_at(values);
  std::vector<double> row(values.begin(), values.begin() + motion.count);
  const FaultAxes axes = axes_of(face);
  for (const Vector3& vector : {point.slip, point.rate, point.traction}) {
    row.insert(row.end(), {dot(vector, axes.strike), dot(vector, axes.up_dip)});
  }
  row.insert(row.end(), {dot(point.traction, axes.normal), point.state});
  return row;
}

Faults::Faults(const Workspace& workspace)
    : workspace_(workspace),
      rule_(fault_rule(workspace.model.basis)),
      places_(workspace.model.faults.faces.size(), -1),
      inputs_(workspace.model.spec),
      common_parts_(workspace.model.spec, inputs_.common),
      load_slip_(workspace.pointwise->kernel<FrictionArguments>("load_slip")),
      add_slip_(workspace.pointwise->kernel<FrictionArguments>("add_slip")),
      sides_(workspace.device),
      local_(doubles(workspace, points() * inputs_.local_width)),
      common_(doubles(workspace,
                      Index{2} * workspace.model.clusters.ticks() * std::ssize(inputs_.common))),
      slips_(doubles(workspace, points() * values_in_point)),
      at_points_(workspace.reals(fault_columns * points())),
      matrices_(workspace.reals(std::ssize(workspace.tables.faults) * face_matrices)) {
  const std::vector<FaultFace>& faces = workspace.tables.faults;
  for (int place = 0; const FaultFace& face : faces) places_[face.number] = place++;
  for (int side = 0; side < 2; ++side) {
    departing_.push_back(workspace.array(
        column_of(faces, [side](const FaultFace& face) { return face.departing[side]; })));
    arriving_.push_back(workspace.array(
        column_of(faces, [side](const FaultFace& face) { return face.arriving[side]; })));
  }
  workspace.fill_rows(matrices_, std::ssize(faces), [&](Index place, std::vector<double>& values) {
    append_matrices(workspace.model.faults.faces[faces[place].number], values);
  });
  for (const auto& law : workspace.friction_laws) {
    slides_.push_back(law->kernel<FrictionArguments>("slide"));
  }
  ExactSum total;
  for (const int face : workspace.model.faults.own.members) total.add(moment_per_slip(face));
  total_moment_per_slip_ = total.of_all_ranks();
  find_hanging_walls();
  mpi::together([this] { start(); });
  warn_of_odd_stresses();
  for (const Probe& probe : workspace.model.spec.output.fault_probes) {
    probes_.push_back(locate(probe));
  }
}

Faults::Site Faults::locate(const Probe& probe) const {
  const Model& model = workspace_.model;
  const auto geometry = [&](int face) { return model.mesh.geometry(model.faults.faces[face] / 4); };
  const Vector3 x{probe.at[0], probe.at[1], probe.at[2]};
  struct Candidate {
    double distance = HUGE_VAL;
    Index row = 0;
    Site site{};
    int rank = mpi::rank();
    bool is_near = false;
  } own;
  for (const int face : model.faults.own.members) {
    const double size = geometry(face).longest_edge();
    if (norm(position(face, 0) - x) > own.distance + size) continue;
    for (int point = 0; point < points_in_face(); ++point) {
      const Vector3 at = position(face, point);
      if (norm(at - x) >= own.distance) continue;
      own = {norm(at - x), model.faults.rows[face], {face, point, at}};
      own.is_near =
          own.distance <= size / 2 && std::abs(dot(at - x, normal_of(model, face))) <= size / 10;
    }
  }
  Candidate nearest =
      mpi::least(own, [](const Candidate& each) { return std::pair(each.distance, each.row); });
  if (nearest.rank != own.rank) nearest.site.face = -1;
  if (nearest.is_near) return nearest.site;
  fail<InputError>("the fault probe {} at {} lies on no fault; the nearest point of one is at {}",
                   quote(probe.name), tetrahedra::place_in_words(x),
                   tetrahedra::place_in_words(nearest.site.at));
}

/// Warns if all points start in tension, which suggests the opposite sign convention for stress.
void Faults::warn_of_odd_stresses() const {
  const std::vector<double> all = download();
  bool is_pressed = false;
  for (Index point = 0; point < points() && !is_pressed; ++point) {
    const Slip slip = slip_at(std::span(all).subspan(point * values_in_point));
    const int face = workspace_.tables.faults[point / points_in_face()].number;
    is_pressed = dot(slip.traction, normal_of(workspace_.model, face)) <= 0;
  }
  if (mpi::any(is_pressed)) return;
  warn("every point of the faults starts in tension; a stress that presses is negative");
}

Vector3 Faults::position(int face, int point) const {
  const int number = workspace_.model.faults.faces[face];
  const Vector3& at = rule_[point].at;
  return workspace_.model.mesh.geometry(number / 4)
      .point_at(tetrahedra::on_face(number % 4, at[0], at[1]));
}

const Fault& Faults::fault_of(int face) const {
  return workspace_.model.spec.tetrahedra->faults[number_of_fault(workspace_.model, face)];
}

double Faults::moment_per_slip(int face) const {
  const Model& model = workspace_.model;
  const int number = model.faults.faces[face];
  const double one = model.media[number / 4].rigidity();
  const double other = model.media[model.mesh.face(number).neighbour()].rigidity();
  return model.area(number) * 2 * one * other / (one + other);
}

/// A whole fault has one hanging wall, or the dip would flip from face to face where it is steep.
/// That of a vertical fault is its positive side.
void Faults::find_hanging_walls() {
  const Model& model = workspace_.model;
  std::vector<ExactSum> upwards(inputs_.faults.size());
  for (const int face : model.faults.own.members) {
    const double rise = dot(normal_of(model, face), model.spec.geography->compass().up);
    upwards[number_of_fault(model, face)].add(model.area(model.faults.faces[face]) * (rise + 1e-6));
  }
  for (const ExactSum& sum : upwards) hanging_signs_.push_back(sum.of_all_ranks() >= 0 ? 1 : -1);
}

/// Slip and traction change their signs with the side that counts as positive, and so do these.
FaultAxes Faults::axes_of(int face) const {
  const Model& model = workspace_.model;
  const double sign = hanging_signs_[number_of_fault(model, face)];
  const auto [strike, up_dip, normal] =
      FaultAxes::of_normal(model.spec.geography->compass(), sign * normal_of(model, face));
  return {sign * strike, sign * up_dip, sign * normal};
}

std::vector<FaultSide> Faults::find_sides() const {
  const Model& model = workspace_.model;
  std::vector<FaultSide> sides;
  for (const FaultFace& each : workspace_.tables.faults) {
    const int face = model.faults.faces[each.number];
    const Impedance own = model.media.unrelaxed(face / 4).impedance();
    const Impedance beyond = model.impedance_beyond(face);
    const double impedance = (own * beyond * (own + beyond).inverse()).across;
    if (impedance == 0) {
      fail<InputError>("{}: a fault cannot border on a fluid, as it does at {}",
                       fault_of(each.number).origin, model.mesh.in_words(face / 4));
    }
    const FaultAxes axes = axes_of(each.number);
    const FaultInputs::OfFault& inputs = inputs_.faults[number_of_fault(model, each.number)];
    sides.push_back({axes.normal, axes.strike, axes.up_dip, impedance,
                     impedance * stiffness_rate(model, face),
                     moment_per_slip(each.number) / total_moment_per_slip_, each.cluster,
                     inputs.program, inputs.first_common, is_own(each.number)});
  }
  return sides;
}

void Faults::fill_local_values() const {
  const Model& model = workspace_.model;
  std::vector<Evaluator> evaluators;
  evaluators.reserve(inputs_.faults.size());
  for (const auto& fault : inputs_.faults) evaluators.emplace_back(model.spec, fault.local, true);
  const auto append = [&, evaluators](Index point, std::vector<double>& values) mutable {
    const int face = workspace_.tables.faults[point / points_in_face()].number;
    const std::span<const double> own = evaluators[number_of_fault(model, face)].at(
        position(face, static_cast<int>(point % points_in_face())), 0,
        mean_fields(model, model.faults.faces[face]));
    values.insert(values.end(), own.begin(), own.end());
    values.resize(values.size() + inputs_.local_width - own.size());
  };
  workspace_.fill_rows(local_, inputs_.local_width > 0 ? points() : 0, append);
}

void Faults::fill_common_values(const StepTimes& times, int half_ticks) {
  std::vector<double> table;
  for (int half = 0; half < half_ticks; ++half) {
    std::ranges::copy(common_parts_.at({}, times.start + half * times.tick / 2),
                      std::back_inserter(table));
  }
  common_.upload(0, table);
}

FrictionArguments Faults::arguments_for(int tick) const {
  return {.sides = sides_.data(),
          .slips = static_cast<Slip*>(slips_.at(0)),
          .values = at_points_.at(0),
          .points_in_face = points_in_face(),
          .local = static_cast<const double*>(local_.at(0)),
          .local_width = inputs_.local_width,
          .common = static_cast<const double*>(common_.at(0)),
          .common_width = static_cast<int>(inputs_.common.size()),
          .times = workspace_.times.data(),
          .tick = tick,
          .program = 0,
          .objections = nullptr};
}

void Faults::start() {
  sides_.assign(*workspace_.queue, find_sides());
  fill_local_values();
  fill_common_values({0, 0}, 1);
  workspace_.fill_rows(slips_, points(), [](Index /*point*/, std::vector<double>& values) {
    Slip slip{};
    slip.rupture_time = std::nan("");
    std::ranges::copy(std::bit_cast<std::array<double, values_in_point>>(slip),
                      std::back_inserter(values));
  });
  if (points() == 0) return;
  const DeviceArray<Objection> objections(workspace_.device, points());
  FrictionArguments arguments = arguments_for(0);
  arguments.objections = objections.data();
  for (const auto& law : workspace_.friction_laws) {
    workspace_.queue->launch(law->kernel<FrictionArguments>("start_slip"), points(), arguments);
    ++arguments.program;
  }
  for (Index point = 0;
       const Objection& each : objections.download(*workspace_.queue, 0, points())) {
    if (each.what != Objection::none) refuse(each, point);
    ++point;
  }
}

void Faults::refuse(const Objection& objection, Index point) const {
  const int face = workspace_.tables.faults[point / points_in_face()].number;
  const Fault& fault = fault_of(face);
  const std::string place =
      tetrahedra::place_in_words(position(face, static_cast<int>(point % points_in_face())));
  const auto [what, bound_is_allowed, value, bound] = objection;
  if (what == Objection::state) {
    fail<InputError>(
        "{}: the law has no initial state at {}, where the shear traction is {:.6g} and the "
        "pressure {:.6g}; rate-and-state friction needs both, and a stress that presses is "
        "negative",
        fault.origin, place, value, bound);
  }
  const std::string rule = !std::isfinite(value) ? "finite"
                           : bound_is_allowed    ? fmt::format("at least {}", bound)
                           : bound == 0          ? "positive"
                                                 : fmt::format("above {}", bound);
  fail<InputError>("{}: {} must be {}, but is {} at {}", fault.origin,
                   what < std::ssize(fault.parameters) ? fault.parameters[what] : "stress", rule,
                   value, place);
}

void Faults::append_matrices(int face, std::vector<double>& values) const {
  const Model& model = workspace_.model;
  const Impedance own = model.media.unrelaxed(face / 4).impedance();
  const Impedance beyond = model.impedance_beyond(face);
  const Impedance response = (own + beyond).inverse();
  for (const Impedance& matrix : {beyond * response, -own * response, own, beyond}) {
    matrix.append_to(values, model.mesh.geometry(face / 4).normal(face % 4));
  }
}

void Faults::before_step(const StepTimes& times) {
  fill_common_values(times, 2 * workspace_.model.clusters.ticks());
}

void Faults::with_waves(int tick, int last) {
  const Index count = workspace_.tables.fault_ends.up_to(last);
  if (count == 0) return;
  const Profile::Span span = workspace_.span("friction");
  const Index rows = points_in_face();
  products::Operands sticking{{"T", at_points_.operand(0, fault_columns * rows)}};
  products::Operands slipping = sticking;
  slipping["L"] = at_points_.operand(3 * rows, fault_columns * rows);
  for (int side = 0; side < 2; ++side) {
    sticking[numbered('O', side)] = slipping[numbered('O', side)] =
        workspace_.waves.operand(0, 0, departing_[side].data());
    sticking[numbered('W', side)] = matrices_.operand(Index{side} * matrix_size, face_matrices);
    slipping[numbered('Z', side)] = matrices_.operand(Index{2 + side} * matrix_size, face_matrices);
    slipping[numbered('A', side)] = workspace_.waves.operand(0, 0, arriving_[side].data());
  }
  FrictionArguments arguments = arguments_for(tick);
  workspace_.queue->launch(load_slip_, count * rows, arguments);
  workspace_.launch(Formula::stick, count, sticking);
  for (const Kernel<FrictionArguments>& slide : slides_) {
    workspace_.queue->launch(slide, count * rows, arguments);
    ++arguments.program;
  }
  workspace_.launch(Formula::slip, count, slipping);
  workspace_.queue->launch(add_slip_, count * rows, arguments);
}

}  // namespace hugoniot::seismic
