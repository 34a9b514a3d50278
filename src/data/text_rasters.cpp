// ESRI ASCII grids, and columns of coordinates with a value.
#include <algorithm>
#include <cmath>
#include <map>
#include <memory>
#include <numeric>

#include "base/error.hpp"
#include "base/log.hpp"
#include "data/gap_marks.hpp"
#include "data/units.hpp"
#include "data/xyz_columns.hpp"

namespace hugoniot {
namespace {

RasterFile in_memory(std::vector<std::vector<double>> axes, std::vector<double> values) {
  RasterFile raster;
  raster.read = [all = std::make_shared<const std::vector<double>>(std::move(values)),
                 columns = axes[0].size(),
                 rows = axes.size() > 1 ? axes[1].size() : 1](const Window& window) {
    std::vector<double> part;
    for (std::size_t line = 0; line < window.count[1] * window.count[2]; ++line) {
      const std::size_t row = window.first[1] + line % window.count[1] +
                              rows * (window.first[2] + line / window.count[1]);
      const double* first = all->data() + row * columns + window.first[0];
      part.insert(part.end(), first, first + window.count[0]);
    }
    return part;
  };
  raster.axes = std::move(axes);
  return raster;
}

class EsriHeader {
 public:
  /// Returns whether the line is a header's, and stores it. The keyword may follow the value.
  bool add(std::string_view line, const TextLines& lines) {
    std::vector<std::string_view> cells = split_cells(line, ' ');
    std::erase(cells, "=");
    const auto keyword = std::ranges::find_if(
        cells, [](auto cell) { return find_name(keywords(), lower_case(cell)) >= 0; });
    if (keyword == cells.end() || cells.size() > 3) return false;
    // Column headings such as "t dx dy" are not an ESRI header.
    if (empty() && cells.size() > 1 && std::ranges::none_of(cells, [](auto cell) {
          return cell.find_first_of("0123456789") != cell.npos;
        })) {
      return false;
    }
    const std::string key = lower_case(*keyword);
    cells.erase(keyword);
    // GeoClaw gives two spacings on one line.
    const bool twice = key == "cellsize" && cells.size() == 2;
    if (cells.size() != 1 && !twice) lines.reject(fmt::format("{} needs one number", key));
    for (std::size_t i = 0; i < cells.size(); ++i) {
      const auto value = parse_number(cells[i]);
      if (!value || (!std::isfinite(*value) && !key.starts_with("nodata"))) {
        lines.reject(quote(cells[i]) + " is not a number");
      }
      const std::string name = twice ? std::array{"dx", "dy"}[i] : key;
      if (!values_.emplace(name, *value).second) lines.reject(name + " is given twice");
    }
    return true;
  }

  bool empty() const { return values_.empty(); }

  std::optional<double> find(const Names& keys) const {
    for (const std::string& key : keys) {
      if (values_.contains(key)) return values_.at(key);
    }
    return std::nullopt;
  }

  double require(const Names& keys, const std::string& file) const {
    const auto value = find(keys);
    if (!value) fail<InputError>("{}: the ESRI header lacks {}", file, join(keys, " or "));
    return *value;
  }

  std::size_t count(const Names& keys, const std::string& file) const {
    const double value = require(keys, file);
    if (value < 1 || value > 1e9 || value != std::round(value)) {
      fail<InputError>("{}: {} must be a whole number from 1 to 1e9, not {}", file, keys[0], value);
    }
    return static_cast<std::size_t>(value);
  }

  std::vector<double> axis(const std::string& name, std::size_t nodes, Registration of_corner,
                           const std::string& file) const {
    const double spacing = require({"cellsize", "d" + name}, file);
    if (spacing <= 0) fail<InputError>("{}: the cell size must be positive, not {}", file, spacing);
    const double origin =
        require({name + "llcorner", name + "llcenter", name + "lower", name + "ll"}, file);
    const double shift = find({name + "llcorner"}) && of_corner == Registration::cell ? 0.5 : 0;
    std::vector<double> coordinates(nodes);
    for (std::size_t i = 0; i < nodes; ++i) {
      coordinates[i] = origin + (static_cast<double>(i) + shift) * spacing;
    }
    return coordinates;
  }

  std::vector<double> times(std::size_t count, const std::string& file) const {
    std::vector<double> all{require({"t0"}, file)};
    while (all.size() < count) {
      all.push_back(all[0] + static_cast<double>(all.size()) * require({"dt"}, file));
    }
    return all;
  }

 private:
  static const Names& keywords() {
    static const Names all{"ncols",     "nrows",  "xllcorner",    "yllcorner", "xllcenter",
                           "yllcenter", "xlower", "ylower",       "cellsize",  "dx",
                           "dy",        "nodata", "nodata_value", "xll",       "yll",
                           "mx",        "my",     "mt",           "t0",        "dt"};
    return all;
  }

  std::map<std::string, double> values_;
};

/// Returns a column's distinct coordinates. Those that differ only by rounding count as one.
std::vector<double> nodes_in(const TextTable& table, std::size_t column) {
  std::vector<double> nodes = table.finite_column(column);
  std::ranges::sort(nodes);
  const double rounding = 1e-9 * (nodes.back() - nodes.front());
  const auto repeated =
      std::ranges::unique(nodes, [=](double a, double b) { return b - a <= rounding; });
  nodes.erase(repeated.begin(), repeated.end());
  return nodes;
}

/// Inserts a node where whole lines of a grid are missing, so that they are reported as a hole.
/// Such an interval is a multiple of the equal ones around it.
std::vector<double> with_missing_lines(const std::vector<double>& nodes) {
  if (nodes.size() < 4) return nodes;
  const auto width = [&](std::size_t n) { return nodes[n + 1] - nodes[n]; };
  const std::size_t last = nodes.size() - 2;
  std::vector<double> all{nodes[0]};
  for (std::size_t n = 0; n <= last; ++n) {
    const double spacing = width(n == 0 ? 2 : n - 1);
    const double lines = std::round(width(n) / spacing);
    const bool is_even = std::abs(width(n == last ? n - 2 : n + 1) / spacing - 1) < 0.02;
    if (is_even && lines > 1 && std::abs(width(n) / spacing / lines - 1) < 0.02) {
      all.push_back(nodes[n] + spacing);
    }
    all.push_back(nodes[n + 1]);
  }
  return all;
}

/// Returns what a column's heading says about its quantity. An unknown unit is ignored.
Quantity quantity_above(const TextTable& table, std::size_t column) {
  const std::string unit = table.unit_above(column);
  return {factor_to_si(unit) ? unit : "", false,
          find_name(table.words_above(column), "depth") >= 0};
}

}  // namespace

std::optional<RasterFile> open_esri(TextLines& lines, const RasterRequest& request) {
  const Registration of_corner = request.registration.value_or(Registration::cell);
  EsriHeader header;
  auto line = lines.next();
  // A title may precede the header.
  while (line && !header.add(*line, lines) && !parse_number(split_cells(*line, ' ')[0]) &&
         lines.number() < 20) {
    line = lines.next();
  }
  if (header.empty()) return std::nullopt;
  for (line = lines.next(); line && header.add(*line, lines);) line = lines.next();
  const std::size_t columns = header.count({"ncols", "mx"}, lines.name());
  const std::size_t rows = header.count({"nrows", "my"}, lines.name());
  const std::size_t times = header.find({"mt"}) ? header.count({"mt"}, lines.name()) : 1;
  if (times > 1 && !request.is_displacement) {
    fail<InputError>("{} has several times, and a raster has one; name it in [[seafloor]]",
                     lines.name());
  }
  const double hole = header.find({"nodata_value", "nodata"}).value_or(NAN);
  std::vector<double> values;
  for (; line; line = lines.next()) {
    for (const std::string_view cell : split_cells(*line, ' ')) {
      const auto value = parse_number(cell);
      if (!value) lines.reject(quote(cell) + " is not a number");
      values.push_back(*value);
    }
  }
  if (values.size() != columns * rows * times) {
    fail<InputError>("{} has {} values, but its header says {} x {} = {}", lines.name(),
                     values.size(), columns, rows * times, columns * rows * times);
  }
  blank_gap_marks(values, {columns, rows, times}, hole);
  std::vector axes{header.axis("x", columns, of_corner, lines.name()),
                   header.axis("y", rows, of_corner, lines.name())};
  std::ranges::reverse(axes[1]);
  const bool has_times = request.is_displacement && header.find({"t0"});
  if (has_times) axes.push_back(header.times(times, lines.name()));
  RasterFile raster = in_memory(std::move(axes), std::move(values));
  raster.has_times = has_times;
  if (!header.find({"xlower", "xll"})) raster.registration = of_corner;
  return raster;
}

RasterFile open_xyz(TextLines& lines, const RasterRequest& request) {
  const TextTable table = read_table(lines);
  // GeoClaw's dtopo files of type 1 have the columns t, x, y and the displacement.
  const bool is_dtopo = request.is_displacement && request.columns.empty() && table.columns == 4;
  const auto [columns, directions] =
      is_dtopo ? XyzColumns{{1, 2, 0, 3}} : choose_xyz_columns(table, request);
  for (const std::size_t column : columns) table.check_column(column);
  std::vector<std::vector<double>> axes;
  double nodes = 1;
  for (std::size_t axis = 0; axis + 1 < columns.size(); ++axis) {
    nodes *= static_cast<double>(axes.emplace_back(nodes_in(table, columns[axis])).size());
  }
  if (nodes > 4 * static_cast<double>(table.rows())) {
    fail<InputError>(
        "{}: its {} points are scattered, and do not form a grid: their coordinates would make one "
        "of {:.3g} nodes. Interpolate them onto a regular grid first",
        lines.name(), table.rows(), nodes);
  }
  std::size_t size = 1;
  for (std::vector<double>& axis : axes) {
    const bool is_time = request.is_displacement && &axis - axes.data() == 2;
    if (axes.size() > 1 && !is_time) axis = with_missing_lines(axis);
    size *= axis.size();
  }
  std::vector<double> values(size, NAN);
  for (std::size_t row = 0; row < table.rows(); ++row) {
    std::size_t node = 0;
    for (std::size_t axis = axes.size(); axis-- > 0;) {
      const auto above = std::ranges::upper_bound(axes[axis], table.at(row, columns[axis]));
      node = node * axes[axis].size() + (above - axes[axis].begin() - 1);
    }
    const double value = table.at(row, columns.back());
    if (!std::isnan(values[node]) && values[node] != value) {
      fail<InputError>("{}:{}: this point has the value {} here, and {} above", lines.name(),
                       table.lines[row], value, values[node]);
    }
    values[node] = value;
  }
  RasterFile raster = in_memory(std::move(axes), std::move(values));
  raster.directions = directions;
  raster.has_times = request.is_displacement && raster.axes.size() == 3;
  for (std::size_t n = 0; request.is_metric && n < columns.size(); ++n) {
    (n + 1 < columns.size() ? raster.of_axes[n] : raster.of_values) =
        quantity_above(table, columns[n]);
  }
  return raster;
}

}  // namespace hugoniot
