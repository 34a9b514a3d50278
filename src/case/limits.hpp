// The limits on input, which docs/cases.md lists.
#pragma once

#include <cstddef>
#include <cstdint>

namespace hugoniot::limits {

inline constexpr std::size_t case_bytes = 1 << 20;
/// The size of an equation's header, with all that it includes in quotes.
inline constexpr std::size_t header_bytes = 4 << 20;
inline constexpr std::size_t header_files = 256;

/// The depth of brackets in an expression, of nested definitions, and of a dotted key.
inline constexpr int nesting = 64;
inline constexpr int expression_chain = 2000;
/// The total length of a case's expressions, limited so that they compile in seconds.
inline constexpr std::size_t expression_characters = 100'000;
inline constexpr std::size_t named_values = 1000;

inline constexpr int cells_per_axis = 1 << 30;
/// The finest cells along an axis whose metric is tabulated.
inline constexpr int tabulated_cells = 1 << 22;
inline constexpr int smallest_patch = 4;
/// Returns the largest patch edge, in cells or in elements with `nodes` nodes along an axis.
constexpr int largest_patch(int dim, int nodes = 1) {
  return dim == 1 ? 1024 : dim == 3 && nodes > 4 ? 256 / nodes : 64;
}
/// Returns the most finest-level patches along an axis, which the depth of p4est's trees limits.
constexpr int finest_patches(int dim) { return dim == 3 ? 1 << 18 : 1 << 28; }

/// The number of lines, of probes, of additions, of point sources, and of rules for one side.
inline constexpr std::size_t list_entries = 1000;
/// The number of derived variables, and of the history's integrals.
inline constexpr std::size_t measures = 64;
inline constexpr std::size_t stations = 100'000;
inline constexpr std::size_t subfaults = 20'000;
inline constexpr std::size_t surface_cells = 2'000'000;
inline constexpr std::size_t punctures = 16;
inline constexpr std::size_t wave_spheres = 16;
inline constexpr int line_points = 1'000'000;
/// The subdivisions of a tetrahedron's edge in output.
inline constexpr int subdivisions = 8;
/// The relaxation mechanisms of attenuation, and the least quality factor.
inline constexpr int mechanisms = 7;
inline constexpr double least_quality = 5;
inline constexpr int output_times = 100'000;
inline constexpr double probe_rows = 1e8;
/// The number of points at which the fields of an adaptive mesh are sampled.
inline constexpr double field_samples = 0x1p36;
inline constexpr std::int64_t steps = std::int64_t{1} << 50;
inline constexpr int threads = 1024;
inline constexpr int batch = 1 << 24;
inline constexpr int queues = 16;
inline constexpr int steps_per_pass = 256;

inline constexpr int stencil_reach = 3;
/// The number of points of a stencil, whose weights become an equation's parameters.
inline constexpr std::size_t stencil_points = 64;

}  // namespace hugoniot::limits
