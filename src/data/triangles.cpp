#include "data/triangles.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <sstream>

#include "base/error.hpp"
#include "base/files.hpp"
#include "data/text_table.hpp"

namespace hugoniot {
namespace {

using Xyz = Triangle::value_type;

constexpr std::size_t most_stl_bytes = std::size_t{1} << 30;
constexpr std::size_t stl_heading_bytes = 84;
constexpr std::size_t stl_facet_bytes = 50;

/// A binary file may begin with "solid" too, but a text has no zero byte, and its count has one.
bool is_binary_stl(std::string_view bytes) {
  return bytes.substr(0, 512).find('\0') != std::string_view::npos;
}

std::vector<Triangle> facets_of_binary(const std::string& name, std::string_view bytes) {
  std::uint32_t count = 0;
  if (bytes.size() >= stl_heading_bytes) {
    std::memcpy(&count, &bytes[stl_heading_bytes - 4], sizeof count);
  }
  if (bytes.size() < stl_heading_bytes + count * stl_facet_bytes) {
    fail<InputError>("{} is cut off, or is no STL file: it announces {} triangles in {} bytes",
                     name, count, bytes.size());
  }
  std::vector<Triangle> all(count);
  for (std::size_t n = 0; n < count; ++n) {
    // The normal comes first.
    std::array<std::array<float, 3>, 4> facet{};
    std::memcpy(facet.data(), &bytes[stl_heading_bytes + n * stl_facet_bytes], sizeof facet);
    for (int corner = 0; corner < 3; ++corner) {
      std::ranges::copy(facet[corner + 1], all[n][corner].begin());
    }
  }
  return all;
}

std::vector<Triangle> facets_of_text(const std::string& name, const std::string& text) {
  std::vector<Triangle> all;
  std::istringstream lines(text);
  std::size_t corners = 0;
  int number = 0;
  for (std::string line; std::getline(lines, line);) {
    ++number;
    std::istringstream words(line);
    std::string word;
    if (!(words >> word) || lower_case(word) != "vertex") continue;
    if (corners % 3 == 0) all.emplace_back();
    for (double& coordinate : all.back()[corners++ % 3]) {
      const auto value = words >> word ? parse_number(word) : std::nullopt;
      if (!value) fail<InputError>("{}:{}: a vertex needs three numbers", name, number);
      coordinate = *value;
    }
  }
  if (corners % 3 != 0) fail<InputError>("{} is cut off within a facet", name);
  return all;
}

/// Refuses a surface with a free edge. Returns whether each edge is run as often one way as the
/// other.
bool check_closed(const std::string& name, const std::vector<Triangle>& triangles) {
  using Edge = std::pair<Xyz, Xyz>;
  std::vector<std::pair<Edge, int>> edges;
  for (const Triangle& triangle : triangles) {
    for (int n = 0; n < 3; ++n) {
      const Xyz& from = triangle[n];
      const Xyz& to = triangle[(n + 1) % 3];
      if (from != to) edges.emplace_back(std::minmax(from, to), from < to ? 1 : -1);
    }
  }
  std::ranges::sort(edges);
  std::vector<Edge> free;
  bool is_oriented = true;
  for (auto next = edges.begin(); next != edges.end();) {
    const Edge edge = next->first;
    int balance = 0;
    for (; next != edges.end() && next->first == edge; ++next) balance += next->second;
    if (balance % 2 != 0) free.push_back(edge);
    is_oriented &= balance == 0;
  }
  if (free.empty()) return is_oriented;
  fail<InputError>(
      "{} is not closed, so it has no inside: {} edges lack a neighbour, such as that from "
      "({:.7g}) "
      "to ({:.7g}); merge close vertices and fill the holes, as MeshLab and ADMesh do",
      name, free.size(), fmt::join(free[0].first, ", "), fmt::join(free[0].second, ", "));
}

ClosedSurface read_stl(const std::filesystem::path& file) {
  const std::string bytes = read_input_file(file, most_stl_bytes);
  std::vector<Triangle> all =
      is_binary_stl(bytes) ? facets_of_binary(file, bytes) : facets_of_text(file, bytes);
  if (all.empty()) fail<InputError>("{} has no triangles", file.string());
  for (const Triangle& triangle : all) {
    for (const auto& [x, y, z] : triangle) {
      if (!std::isfinite(x + y + z)) {
        fail<InputError>("{} has a vertex that is not finite", file.string());
      }
    }
  }
  const bool is_oriented = check_closed(file, all);
  return {std::move(all), is_oriented};
}

/// Returns the columns headed x and y, or else the only two.
std::array<std::size_t, 2> columns_of_corners(const TextTable& table) {
  std::vector<std::size_t> all;
  std::vector<std::size_t> named;
  for (const char* axis : {"x", "y"}) {
    for (std::size_t column = 0; column < table.headings.size(); ++column) {
      const Names words = words_of(table.headings[column]);
      if (!words.empty() && words[0] == axis) named.push_back(column);
    }
  }
  for (std::size_t column = 0; column < table.columns; ++column) {
    if (!table.is_index(column)) all.push_back(column);
  }
  const std::vector<std::size_t>& chosen = named.size() == 2 ? named : all;
  if (chosen.size() != 2) {
    fail<InputError>("{} has {} columns, and a polygon needs two, or headings x and y", table.file,
                     all.size());
  }
  return {chosen[0], chosen[1]};
}

/// An aerofoil in Lednicer's format begins with two counts, and has both sides from the nose on.
void join_lednicer_sides(std::vector<Xyz>& corners) {
  const auto [upper, lower, z] = corners[0];
  if (upper < 2 || lower < 2 || upper != std::round(upper) ||
      upper + lower + 1 != static_cast<double>(corners.size())) {
    return;
  }
  const auto second = corners.begin() + 1 + static_cast<std::ptrdiff_t>(upper);
  if (corners[1] != *second) return;
  std::reverse(corners.begin() + 1, second);
  corners.erase(corners.begin());
}

/// A polygon ends where it returns to its first corner, or with the file.
ClosedSurface read_polygons(const std::filesystem::path& file) {
  TextLines lines(file);
  const TextTable table = read_table(lines);
  const auto [of_x, of_y] = columns_of_corners(table);
  const std::vector<double> x = table.finite_column(of_x);
  const std::vector<double> y = table.finite_column(of_y);
  std::vector<Xyz> corners(x.size());
  for (std::size_t n = 0; n < x.size(); ++n) corners[n] = {x[n], y[n], 0};
  join_lednicer_sides(corners);
  corners.erase(std::ranges::unique(corners).begin(), corners.end());
  ClosedSurface surface{.triangles = {}, .is_prism = true};
  for (auto first = corners.begin(); first != corners.end();) {
    const auto end = std::find(first + 1, corners.end(), *first);
    if (end - first < 3) fail<InputError>("{}: a polygon needs three corners or more", table.file);
    for (auto from = first; from != end; ++from) {
      const Xyz& to = from + 1 == end ? *first : from[1];
      const auto at = [](const Xyz& corner, double z) { return Xyz{corner[0], corner[1], z}; };
      surface.triangles.push_back({at(*from, -1), at(to, -1), at(to, 1)});
      surface.triangles.push_back({at(*from, -1), at(to, 1), at(*from, 1)});
    }
    first = end == corners.end() ? end : end + 1;
  }
  return surface;
}

}  // namespace

std::array<double, 2> ClosedSurface::extent(int axis) const {
  std::array ends{HUGE_VAL, -HUGE_VAL};
  for (const Triangle& triangle : triangles) {
    for (const Xyz& corner : triangle) {
      ends = {std::min(ends[0], corner[axis]), std::max(ends[1], corner[axis])};
    }
  }
  return ends;
}

ClosedSurface read_surface(const std::filesystem::path& file) {
  const std::string ending = lower_case(file.extension().string());
  if (find_name({".obj", ".ply", ".step", ".stp", ".iges", ".igs", ".3mf"}, ending) >= 0) {
    fail<InputError>("{} is neither STL nor a table of corners; export it as STL", file.string());
  }
  return ending == ".stl" ? read_stl(file) : read_polygons(file);
}

}  // namespace hugoniot
