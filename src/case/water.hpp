// What a case says of shallow water besides its state: forcing, levees and the moving sea floor.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "case/expression.hpp"
#include "case/range.hpp"

namespace hugoniot {

/// Points with x, y and a height, which only a levee has.
using Polyline = std::vector<std::array<double, 3>>;

struct Seafloor {
  /// The height that the bed has gained, as a function of x, y and t.
  Expression displacement;
  /// The terms of that sum which the case gives as expressions.
  std::vector<Expression> given;
  /// The times just after which the bed takes a new shape, in increasing order.
  std::vector<double> times;
  /// The spans of time in which it takes a new shape after every step.
  std::vector<Range> spans;
  /// The numbers of the lookups that hold the other terms.
  std::vector<int> rasters;
};

/// An expression is null if the case lacks its term.
struct Water {
  double gravity = 0;
  /// With a map of Manning's n, this is its mean.
  double manning = 0;
  double dry_depth = 0;
  double sea_level = 0;
  /// The place of `manning` among the equation's parameters.
  std::size_t manning_parameter = 0;

  Expression manning_map{};
  Expression rain{};
  Expression infiltration{};
  /// The Coriolis parameter, unless it follows from the Earth's rotation and the latitude.
  Expression coriolis{};
  bool turns_with_earth = false;
  /// The stress of the wind and the pressure of the air, each over the water's density.
  std::vector<Expression> stress{};
  Expression pressure{};
  /// A bed above this height stands for a wall.
  std::optional<double> wall_height{};
  std::vector<Polyline> levees{};
  std::optional<Seafloor> seafloor{};

  /// A bound on the step, so that it follows the turning of a current.
  double longest_step = HUGE_VAL;
  /// The offsets of two tables of `kernels/problem/water_tables.hpp` among the constants.
  int crest_table = 0;
  int section_table = 0;

  /// Returns the terms that drive the water, and may vary in time.
  std::vector<Expression> forcing() const {
    std::vector<Expression> terms = stress;
    terms.insert(terms.end(), {rain, infiltration, pressure});
    std::erase(terms, nullptr);
    return terms;
  }
};

}  // namespace hugoniot
