#include "methods/ader_tet/media.hpp"

#include "base/agreement.hpp"
#include "base/error.hpp"
#include "case/evaluator.hpp"
#include "case/limits.hpp"

namespace hugoniot::seismic {
namespace {

bool is_elastic(const Material& material) {
  const auto [density, p_speed, s_speed] = material;
  return density > 0 && s_speed >= 0 && p_speed > 0 &&
         3 * p_speed * p_speed > 4 * s_speed * s_speed && std::isfinite(density * p_speed);
}

}  // namespace

Media::Media(const Case& spec, const tetrahedra::Mesh& mesh) {
  if (const auto& attenuation = spec.tetrahedra->attenuation) {
    constant_q_ = std::make_unique<const ConstantQ>(*attenuation);
  }
  mpi::together([&] { fill(spec, mesh); });
}

void Media::fill(const Case& spec, const tetrahedra::Mesh& mesh) {
  const std::vector<Medium>& media = spec.tetrahedra->media;
  std::vector<Evaluator> fields;
  fields.reserve(media.size());
  for (const Medium& medium : media) fields.emplace_back(spec, medium.fields);
  for (int element = 0; element < mesh.size(); ++element) {
    const int medium = mesh[element].medium;
    const std::string& origin = media[medium].origin;
    const std::span<const double> values = fields[medium].at(mesh.geometry(element).centre());
    if (values.empty()) {
      fail<InputError>(
          "{}: needs {} for the elements of no volume that it names, such as {}", origin,
          constant_q_ ? "density, p_speed, s_speed, q_p and q_s" : "density, p_speed and s_speed",
          mesh.in_words(element));
    }
    if (!is_elastic(materials_.emplace_back(Material{values[0], values[1], values[2]}))) {
      fail<InputError>(
          "{}: density = {}, p_speed = {} and s_speed = {} in {}; the density must be positive, "
          "s_speed not negative, and p_speed over 1.155 times that",
          origin, values[0], values[1], values[2], mesh.in_words(element));
    }
    if (!constant_q_) continue;
    add_quality(values.subspan(field_count), [&] {
      return fmt::format("{}: q_p = {:.6g} and q_s = {:.6g} in {}", origin, values[field_count],
                         values[field_count + 1], mesh.in_words(element));
    });
  }
}

void Media::add_quality(std::span<const double> values, const std::function<std::string()>& where) {
  const auto [density, p_speed, s_speed] = materials_.back();
  // Tables give a fluid any q_s, often 0.
  const auto [of_p, of_s] =
      qualities_.emplace_back(Quality{values[0], s_speed > 0 ? values[1] : values[0]});
  if (std::min(of_p, of_s) < limits::least_quality || !std::isfinite(of_p + of_s)) {
    fail<InputError>("{}; each must be finite, and at least {}", where(), limits::least_quality);
  }
  if (of_p * s_speed * s_speed > of_s * p_speed * p_speed * (1 + 1e-9)) {
    fail<InputError>(
        "{}; waves would gain energy unless q_p is at most q_s (p_speed / s_speed)^2 = {:.6g}",
        where(), of_s * std::pow(p_speed / s_speed, 2));
  }
  unrelaxed_.push_back({density, p_speed * constant_q_->speed_ratio(of_p),
                        s_speed * constant_q_->speed_ratio(of_s)});
  if (!is_elastic(unrelaxed_.back())) {
    fail<InputError>("{}; that leaves the material no bulk modulus at high frequencies", where());
  }
}

void Media::append_defects(int element, std::vector<double>& values) const {
  const Material& material = unrelaxed_[element];
  const double of_bulk =
      material.density * material.p_speed * material.p_speed / material.bulk_modulus();
  const std::vector<double> of_p = constant_q_->defects(qualities_[element].of_p);
  for (std::size_t l = 0; const double of_s : constant_q_->defects(qualities_[element].of_s)) {
    values.insert(values.end(), {of_s, of_bulk * (of_p[l++] - of_s)});
  }
}

/// The error changes slowly with Q, so the lowest and the highest stand for all.
double Media::error_of_q() const {
  double error = 0;
  for (const auto member : {&Quality::of_p, &Quality::of_s}) {
    double lowest = HUGE_VAL;
    double highest = 0;
    for (const Quality& quality : qualities_) {
      lowest = std::min(lowest, quality.*member);
      highest = std::max(highest, quality.*member);
    }
    error = std::max(error, constant_q_->error(mpi::reduced(lowest, MPI_MIN)));
    error = std::max(error, constant_q_->error(mpi::reduced(highest, MPI_MAX)));
  }
  return error;
}

}  // namespace hugoniot::seismic
