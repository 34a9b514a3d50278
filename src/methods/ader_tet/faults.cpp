#include "methods/ader_tet/faults.hpp"

#include <numeric>

#include "base/agreement.hpp"
#include "base/error.hpp"
#include "base/log.hpp"
#include "base/mpi.hpp"
#include "case/evaluator.hpp"

namespace hugoniot::seismic {
namespace {

constexpr int matrix_size = 9;
constexpr int face_matrices = 4 * matrix_size;

void check(const Fault& fault, std::span<const double> values, const Vector3& x) {
  const auto require = [&](bool holds, int value, std::string_view what) {
    if (holds) return;
    fail<InputError>("{}: {} must {}, but is {} at {}", fault.origin,
                     value < Fault::stress ? Fault::keys()[value] : "stress", what, values[value],
                     tetrahedra::place_in_words(x));
  };
  for (int n = 0; n < std::ssize(values); ++n) require(std::isfinite(values[n]), n, "be finite");
  for (const int n : {Fault::dynamic_friction, Fault::cohesion}) {
    require(values[n] >= 0, n, "not be negative");
  }
  require(values[Fault::critical_slip] > 0, Fault::critical_slip, "be positive");
  require(values[Fault::static_friction] >= values[Fault::dynamic_friction], Fault::static_friction,
          "not be below dynamic_friction");
}

Friction friction_of(std::span<const double> values, const Vector3& normal, double impedance,
                     int cluster) {
  Friction law{values[Fault::static_friction],
               values[Fault::dynamic_friction],
               values[Fault::critical_slip],
               values[Fault::cohesion],
               {},
               {normal[0], normal[1], normal[2]},
               impedance,
               cluster};
  for (int i = 0; i < 3; ++i) {
    for (int j = 0; j < 3; ++j) {
      law.initial_traction[i] += values[Fault::stress + tensor_index(3, i, j)] * normal[j];
    }
  }
  return law;
}

/// Returns the mean of the fields of the two elements at a face.
std::array<double, field_count> mean_fields(const Model& model, int face) {
  auto fields = model.materials[face / 4].fields();
  std::ranges::transform(fields, model.materials[model.mesh.face(face).neighbour()].fields(),
                         fields.begin(), [](double a, double b) { return (a + b) / 2; });
  return fields;
}

}  // namespace

Names Faults::value_names() {
  Names names;
  for (const std::string vector : {"slip_", "slip_rate_", "traction_"}) {
    for (const char* axis : axis_names) names.push_back(vector + axis);
  }
  names.insert(names.end(), {"slip_path", "peak_slip_rate", "rupture_time"});
  return names;
}

Faults::Faults(const Workspace& workspace)
    : workspace_(workspace),
      rule_(fault_rule(workspace.model.basis)),
      places_(workspace.model.fault_faces.size(), -1),
      slide_(workspace.pointwise->kernel<FrictionArguments>("slide")),
      add_slip_(workspace.pointwise->kernel<FrictionArguments>("add_slip")),
      friction_(workspace.device),
      slips_(workspace.device, *workspace.queue, products::Precision::f64,
             points() * values_in_point),
      at_points_(workspace.reals(fault_columns * points())),
      matrices_(workspace.reals(std::ssize(workspace.tables.faults) * face_matrices)),
      times_(workspace.device, 1) {
  const std::vector<FaultFace>& faces = workspace.tables.faults;
  for (int place = 0; const FaultFace& face : faces) places_[face.number] = place++;
  for (int side = 0; side < 2; ++side) {
    departing_.push_back(workspace.array(
        column_of(faces, [side](const FaultFace& face) { return face.departing[side]; })));
    arriving_.push_back(workspace.array(
        column_of(faces, [side](const FaultFace& face) { return face.arriving[side]; })));
  }
  workspace.fill_rows(matrices_, std::ssize(faces), [&](Index place, std::vector<double>& values) {
    append_matrices(workspace.model.fault_faces[faces[place].number], values);
  });
  std::vector<Friction> friction;
  mpi::together([&] { friction = find_friction(); });
  friction_.assign(*workspace.queue, friction);
  fill_state(friction);
  warn_of_odd_stresses(friction);
  for (const Probe& probe : workspace.model.spec.output.fault_probes) {
    probes_.push_back(locate(probe));
  }
}

Faults::Site Faults::locate(const Probe& probe) const {
  const Model& model = workspace_.model;
  const auto geometry = [&](int face) { return model.mesh.geometry(model.fault_faces[face] / 4); };
  const Vector3 x{probe.at[0], probe.at[1], probe.at[2]};
  Site nearest{0, 0};
  double least = HUGE_VAL;
  for (int face = 0; face < std::ssize(model.fault_faces); ++face) {
    if (norm(position(face, 0) - x) > least + geometry(face).longest_edge()) continue;
    for (int point = 0; point < points_in_face(); ++point) {
      const double distance = norm(position(face, point) - x);
      if (distance >= least) continue;
      least = distance;
      nearest = {face, point};
    }
  }
  const double size = geometry(nearest.face).longest_edge();
  const Vector3 normal = geometry(nearest.face).normal(model.fault_faces[nearest.face] % 4);
  const double off_face = std::abs(dot(position(nearest.face, nearest.point) - x, normal));
  if (least <= size / 2 && off_face <= size / 10) return nearest;
  fail<InputError>("the fault probe {} at {} lies on no fault; the nearest point of one is at {}",
                   quote(probe.name), tetrahedra::place_in_words(x),
                   tetrahedra::place_in_words(position(nearest.face, nearest.point)));
}

/// Warns if all points start in tension, which suggests the opposite sign convention for stress.
void Faults::warn_of_odd_stresses(const std::vector<Friction>& friction) const {
  const auto is_pressed = [](const Friction& law) {
    return std::inner_product(law.normal, law.normal + 3, law.initial_traction, 0.0) <= 0;
  };
  if (mpi::any(std::ranges::any_of(friction, is_pressed))) return;
  warn("every point of the faults starts in tension; a stress that presses is negative");
}

Vector3 Faults::position(int face, int point) const {
  const int number = workspace_.model.fault_faces[face];
  const Vector3& at = rule_[point].at;
  return workspace_.model.mesh.geometry(number / 4)
      .point_at(tetrahedra::on_face(number % 4, at[0], at[1]));
}

std::vector<Friction> Faults::find_friction() const {
  const Model& model = workspace_.model;
  const Tetrahedra& spec = *model.spec.tetrahedra;
  std::vector<Evaluator> evaluators;
  evaluators.reserve(spec.faults.size());
  for (const Fault& fault : spec.faults) evaluators.emplace_back(model.spec, fault.values, true);
  std::vector<Friction> all;
  for (const FaultFace& each : workspace_.tables.faults) {
    const int face = model.fault_faces[each.number];
    const int fault = spec.surfaces[model.mesh.face(face).surface].fault;
    const Impedance own = model.materials[face / 4].impedance();
    const Impedance beyond = model.impedance_beyond(face);
    const double impedance = (own * beyond * (own + beyond).inverse()).across;
    if (impedance == 0) {
      fail<InputError>("{}: a fault cannot border on a fluid, as it does at {}",
                       spec.faults[fault].origin, model.mesh.in_words(face / 4));
    }
    const auto fields = mean_fields(model, face);
    for (int point = 0; point < points_in_face(); ++point) {
      const Vector3 x = position(each.number, point);
      const std::span<const double> values = evaluators[fault].at(x, 0, fields);
      check(spec.faults[fault], values, x);
      all.push_back(friction_of(values, model.mesh.geometry(face / 4).normal(face % 4), impedance,
                                each.cluster));
    }
  }
  return all;
}

void Faults::fill_state(const std::vector<Friction>& friction) const {
  workspace_.fill_rows(slips_, points(), [&](Index point, std::vector<double>& values) {
    Slip slip{};
    std::ranges::copy(friction[point].initial_traction, slip.traction);
    slip.rupture_time = std::nan("");
    std::ranges::copy(std::bit_cast<std::array<double, values_in_point>>(slip),
                      std::back_inserter(values));
  });
}

void Faults::append_matrices(int face, std::vector<double>& values) const {
  const Model& model = workspace_.model;
  const Impedance own = model.materials[face / 4].impedance();
  const Impedance beyond = model.impedance_beyond(face);
  const Impedance response = (own + beyond).inverse();
  for (const Impedance& matrix : {beyond * response, -own * response, own, beyond}) {
    matrix.append_to(values, model.mesh.geometry(face / 4).normal(face % 4));
  }
}

void Faults::before_step(const StepTimes& times) {
  workspace_.queue->copy(times_.data(), &times, sizeof(times));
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
  const FrictionArguments arguments{friction_.data(), static_cast<Slip*>(slips_.at(0)),
                                    at_points_.at(0), points_in_face(),
                                    times_.data(),    tick};
  workspace_.launch(Formula::stick, count, sticking);
  workspace_.queue->launch(slide_, count * rows, arguments);
  workspace_.launch(Formula::slip, count, slipping);
  workspace_.queue->launch(add_slip_, count * rows, arguments);
}

}  // namespace hugoniot::seismic
