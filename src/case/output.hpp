// What a case writes.
#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "case/colour_scale.hpp"
#include "case/domain.hpp"
#include "case/expression.hpp"
#include "case/variables.hpp"
#include "case/water.hpp"

namespace hugoniot {

struct Line {
  std::string name;
  Position from{};
  Position to{};
  int points = 0;
};

struct Probe {
  std::string name;
  Position at{};
  /// For a station that belongs in the solid, its depth below that solid's top.
  std::optional<double> burial{};
};

/// The quantity of a running maximum: a variable, or the magnitude of a vector.
struct Tracked {
  std::string name;
  std::vector<int> columns;
  bool is_magnitude = false;
  /// The expression of a derived variable, which then has no columns; else null.
  Expression derived{};
};

struct NamedExpression {
  std::string name;
  Expression value;
  /// The expression as the case gives it.
  std::string text{};
};

inline std::vector<Expression> values_of(const std::vector<NamedExpression>& named) {
  std::vector<Expression> values(named.size());
  std::ranges::transform(named, values.begin(), &NamedExpression::value);
  return values;
}

struct Image {
  /// The start of its files' names.
  std::string name;
  NamedVariable variable;
  ColourScale scale{};
  /// The column that is not zero where the picture is left blank.
  std::optional<int> mask{};
};

/// A line through which the discharge of water is measured.
struct CrossSection {
  std::string name;
  Polyline line;
};

struct Hazard {
  /// The least depth of a wet cell, and the change of the depth at which a wave has arrived.
  double wet = 0;
  double arrival = 0;
};

struct Output {
  static constexpr const char* history_file = "history.csv";
  static constexpr const char* flows_file = "flows.csv";
  static constexpr const char* wall_file = "surface.csv";

  std::optional<double> every;
  bool fields = true;
  bool vectors = true;
  std::vector<Image> images;
  /// The lower and the upper corner of what pictures show, if not the whole domain.
  std::optional<std::array<Position, 2>> window;
  bool show_patches = false;
  std::vector<Line> lines;
  std::vector<Probe> probes;
  std::optional<double> probe_every;
  /// The running maxima, apart from those of the hazard maps.
  std::vector<Tracked> maxima;
  bool diagnostics = false;
  /// The derived variables, which are the last diagnostics. Those without a name are masks.
  std::vector<NamedExpression> derived;
  std::vector<NamedExpression> history;
  std::optional<double> history_every;
  std::vector<CrossSection> sections;
  bool flows = false;
  std::optional<Hazard> hazard;
  /// The files of the history, the flows, and of the tables that a spacetime adds.
  Names tables;
  // These settings apply only to tetrahedra.
  bool surface = false;
  bool fault = false;
  bool ground_motion = false;
  /// Whether moment_rate.csv is written.
  bool moment_rate = false;
  int subdivisions = 1;
  /// The variables and vectors that frames show; empty for all.
  Names variables;
  Origin variables_origin;
  std::vector<Probe> fault_probes;
};

}  // namespace hugoniot
