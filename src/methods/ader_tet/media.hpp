#pragma once

#include <span>

#include "mesh/tetrahedra/mesh.hpp"
#include "methods/ader_tet/constant_q.hpp"
#include "methods/ader_tet/material.hpp"

namespace hugoniot::seismic {

/// The material of each element, which is that at its centre.
class Media {
 public:
  /// Collective; throws InputError.
  Media(const Case& spec, const tetrahedra::Mesh& mesh);

  /// Returns the material as the case gives it.
  const Material& operator[](int element) const { return materials_[element]; }
  /// Returns the material that a sudden strain meets, which is stiffer if it attenuates.
  const Material& unrelaxed(int element) const {
    return constant_q_ ? unrelaxed_[element] : materials_[element];
  }

  /// Returns null without attenuation.
  const ConstantQ* constant_q() const { return constant_q_.get(); }
  int mechanisms() const { return constant_q_ ? constant_q_->mechanisms() : 0; }
  /// Appends, for each mechanism, the defect of the shear modulus and the excess of the bulk
  /// modulus's defect over it.
  void append_defects(int element, std::vector<double>& values) const;
  /// Returns the largest relative error of any element's Q in the band. Collective.
  double error_of_q() const;

 private:
  void fill(const Case& spec, const tetrahedra::Mesh& mesh);
  void add_quality(std::span<const double> values, const std::function<std::string()>& where);

  std::unique_ptr<const ConstantQ> constant_q_;
  std::vector<Material> materials_;
  std::vector<Material> unrelaxed_;
  std::vector<Quality> qualities_;
};

}  // namespace hugoniot::seismic
