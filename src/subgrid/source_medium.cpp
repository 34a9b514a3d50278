#include "subgrid/source_medium.hpp"

#include <numeric>

#include "base/error.hpp"

namespace hugoniot {
namespace {

int shear_speed_of(const Case& spec) {
  const Names fields = names_of(spec.equation.variables.fields);
  return spec.equation.is_built_in ? find_name(fields, "s_speed") : -1;
}

}  // namespace

SourceMedium::SourceMedium(const Case& spec, const PointSource& source)
    : fields_(spec, spec.equation.fields),
      at_{source.at[0], source.at[1], source.at[2]},
      own_(fields_at(at_)),
      rigidity_(shears(spec, source) ? shear_speed_of(spec) : -1) {
  if (!bears(at_)) refuse_shear_in_fluid(source);
}

std::vector<double> SourceMedium::fields_at(const Vector3& point) {
  const std::span<const double> values = fields_.at(point);
  return {values.begin(), values.end()};
}

bool SourceMedium::reaches(const Vector3& point) {
  const std::vector<double> there = fields_at(point);
  const std::vector<double> between = fields_at(0.5 * (at_ + point));
  for (std::size_t k = 0; k < own_.size(); ++k) {
    const double size = std::max(std::abs(own_[k]), std::abs(there[k]));
    const double change = std::abs(there[k] - own_[k]);
    // Across a jump, the value halfway equals one end's, and so lies far from their mean.
    const bool jumps = std::abs(between[k] - std::midpoint(own_[k], there[k])) > 0.4 * change;
    if (change > (jumps ? 0.01 : 0.25) * size) return false;
  }
  return true;
}

bool SourceMedium::bears(const Vector3& point) {
  return rigidity_ < 0 || fields_.at(point)[rigidity_] != 0;
}

bool shears(const Case& spec, const PointSource& source) {
  if (shear_speed_of(spec) < 0) return false;
  const int dim = spec.domain.dim;
  const std::vector<double>& stress = source.amplitudes;
  for (int n = 0; n < dim * dim; ++n) {
    const double of_pressure = n / dim == n % dim ? stress[0] : 0;
    const double deviation = stress[tensor_index(dim, n / dim, n % dim)] - of_pressure;
    if (std::abs(deviation) > 1e-9 * std::abs(stress[0])) return true;
  }
  return false;
}

std::vector<double> traction_part(const Case& spec, const PointSource& source, int axis) {
  const int dim = spec.domain.dim;
  std::vector<double> part(source.amplitudes.size());
  if (!spec.equation.is_built_in || axis >= dim) return part;
  if (spec.equation.variables.unknowns[0].name == "pressure") part[0] = source.amplitudes[0];
  for (int other = 0; other < dim && shear_speed_of(spec) >= 0; ++other) {
    const int shear = tensor_index(dim, axis, other);
    if (other != axis) part[shear] = source.amplitudes[shear];
  }
  return part;
}

void refuse_shear_in_fluid(const PointSource& source) {
  fail<InputError>(
      "{}: lies in a fluid, or in a solid that the cells miss, and a fluid bears no shear; move it "
      "into the solid, use finer cells, or give it equal normal components and no others",
      source.origin);
}

}  // namespace hugoniot
