// NetCDF rasters, by the CF conventions.
#include <netcdf.h>
#include <netcdf_mem.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <fstream>
#include <memory>
#include <numeric>

#include "base/error.hpp"
#include "base/mapped_file.hpp"
#include "data/dates.hpp"
#include "data/raster_file.hpp"
#include "data/units.hpp"

namespace hugoniot {
namespace {

/// An open NetCDF file. It is read through mmap, because the library reads the missing part of a
/// truncated file as zeros when it is given a path.
class Dataset {
 public:
  explicit Dataset(const std::filesystem::path& file) : name_(file.string()), mapping_(file) {
    check(
        nc_open_mem("raster", NC_NOWRITE, mapping_.bytes().size(), mapping_.bytes().data(), &id_));
  }
  Dataset(const Dataset&) = delete;
  Dataset& operator=(const Dataset&) = delete;
  ~Dataset() { nc_close(id_); }

  const std::string& name() const { return name_; }

  Names variables() const {
    int count = 0;
    check(nc_inq_nvars(id_, &count));
    Names names;
    for (int variable = 0; variable < count; ++variable) {
      names.push_back(name_of(nc_inq_varname, variable));
    }
    return names;
  }

  struct Dimension {
    std::string name;
    std::size_t length = 0;
  };

  /// Returns a variable's dimensions, the slowest first.
  std::vector<Dimension> dimensions(int variable) const {
    int count = 0;
    check(nc_inq_varndims(id_, variable, &count));
    std::vector<int> ids(count);
    check(nc_inq_vardimid(id_, variable, ids.data()));
    std::vector<Dimension> all;
    for (const int id : ids) {
      check(
          nc_inq_dimlen(id_, id, &all.emplace_back(Dimension{name_of(nc_inq_dimname, id)}).length));
    }
    return all;
  }

  /// Returns a text attribute, or "" if there is none.
  std::string text(int variable, const char* key) const {
    nc_type type = NC_NAT;
    std::size_t length = 0;
    nc_inq_att(id_, variable, key, &type, &length);
    if (type == NC_STRING && length == 1) {
      char* stored = nullptr;
      check(nc_get_att_string(id_, variable, key, &stored));
      std::string value = stored != nullptr ? stored : "";
      nc_free_string(1, &stored);
      return value;
    }
    std::string value(type == NC_CHAR ? length : 0, '\0');
    if (!value.empty()) check(nc_get_att_text(id_, variable, key, value.data()));
    return value.substr(0, value.find('\0'));
  }

  std::vector<double> numbers(int variable, const char* key) const {
    std::size_t length = 0;
    if (nc_inq_attlen(id_, variable, key, &length) != NC_NOERR) return {};
    std::vector<double> values(length);
    if (nc_get_att_double(id_, variable, key, values.data()) != NC_NOERR) {
      fail<InputError>("{}: the attribute {} is not a number", name_, key);
    }
    return values;
  }

  double number(int variable, const char* key, double fallback) const {
    const std::vector<double> values = numbers(variable, key);
    return values.empty() ? fallback : values[0];
  }

  /// Reads a hyperslab, with scale and offset applied and NaN for missing values.
  std::vector<double> read(int variable, const std::vector<std::size_t>& first,
                           const std::vector<std::size_t>& count) const {
    std::vector<double> values(product_of(count));
    check(nc_get_vara_double(id_, variable, first.data(), count.data(), values.data()));
    const nc_type type = type_of(variable);
    std::vector<double> missing = numbers(variable, "missing_value");
    missing.push_back(number(variable, "_FillValue", default_fill(type)));
    // An attribute of another type than the variable's matches only when rounded like it.
    for (double& value : missing) value = type == NC_FLOAT ? static_cast<float>(value) : value;
    const double wrap = lower_case(text(variable, "_Unsigned")) == "true" ? range_of(type) : 0;
    const double scale = number(variable, "scale_factor", 1);
    const double offset = number(variable, "add_offset", 0);
    const auto unpacked = [=](double value) {
      return (value < 0 ? value + wrap : value) * scale + offset;
    };
    const auto [least, most] = valid_range(variable, type, unpacked);
    for (const double mark : missing) {
      for (double& value : values) value = value == mark ? NAN : value;
    }
    for (double& value : values) {
      value = unpacked(value);
      value = ((value < least) | (value > most)) ? NAN : value;
    }
    return values;
  }

  /// Keeps a whole row of compressed chunks, since a large raster is read row by row.
  void keep_chunks(int variable) const {
    nc_set_var_chunk_cache(id_, variable, std::size_t{1} << 30U, 10007, 1);
  }

  /// Returns the member names of a compound variable; none for any other.
  Names members(int variable) const {
    std::size_t count = 0;
    if (nc_inq_compound_nfields(id_, type_of(variable), &count) != NC_NOERR) return {};
    Names names;
    for (int member = 0; member < static_cast<int>(count); ++member) {
      std::array<char, NC_MAX_NAME + 1> name{};
      check(nc_inq_compound_fieldname(id_, type_of(variable), member, name.data()));
      names.emplace_back(name.data());
    }
    return names;
  }

  std::vector<double> read_member(int variable, int member, const std::vector<std::size_t>& first,
                                  const std::vector<std::size_t>& count) const {
    std::size_t size = 0;
    std::size_t offset = 0;
    nc_type type = NC_NAT;
    int dimensions = 0;
    check(nc_inq_compound_size(id_, type_of(variable), &size));
    check(nc_inq_compound_field(id_, type_of(variable), member, nullptr, &offset, &type,
                                &dimensions, nullptr));
    if (dimensions != 0 || (type != NC_FLOAT && type != NC_DOUBLE)) {
      fail<InputError>("{}: a member of a compound must be one float or double", name_);
    }
    std::vector<double> values(product_of(count));
    std::vector<char> bytes(values.size() * size);
    check(nc_get_vara(id_, variable, first.data(), count.data(), bytes.data()));
    const auto as = [&](auto value, std::size_t n) -> double {
      std::memcpy(&value, &bytes[n * size + offset], sizeof(value));
      return value;
    };
    for (std::size_t n = 0; n < values.size(); ++n) {
      values[n] = type == NC_FLOAT ? as(0.0F, n) : as(0.0, n);
    }
    return values;
  }

 private:
  nc_type type_of(int variable) const {
    nc_type type = NC_NAT;
    check(nc_inq_vartype(id_, variable, &type));
    return type;
  }

  static std::size_t product_of(const std::vector<std::size_t>& count) {
    return std::reduce(count.begin(), count.end(), std::size_t{1}, std::multiplies());
  }

  /// Returns the unpacked valid range. A bound of another type is already unpacked.
  std::pair<double, double> valid_range(int variable, nc_type type, const auto& unpacked) const {
    std::vector<double> bounds;
    const auto add = [&](const char* key, double fallback) {
      nc_type own = NC_NAT;
      nc_inq_atttype(id_, variable, key, &own);
      for (const double bound : numbers(variable, key)) {
        bounds.push_back(own == type ? unpacked(bound) : bound);
      }
      if (numbers(variable, key).empty() && !std::isnan(fallback)) {
        bounds.push_back(unpacked(fallback));
      }
    };
    add("valid_range", NAN);
    if (bounds.empty()) {
      add("valid_min", -HUGE_VAL);
      add("valid_max", HUGE_VAL);
    }
    const auto [least, most] = std::ranges::minmax(bounds);
    return {least, most};
  }

  /// Returns NetCDF's default fill value for a type.
  static double default_fill(nc_type type) {
    switch (type) {
      case NC_SHORT:
        return NC_FILL_SHORT;
      case NC_USHORT:
        return NC_FILL_USHORT;
      case NC_INT:
        return NC_FILL_INT;
      case NC_UINT:
        return NC_FILL_UINT;
      case NC_INT64:
        return static_cast<double>(NC_FILL_INT64);
      case NC_FLOAT:
      case NC_DOUBLE:
        return NC_FILL_DOUBLE;
      default:
        return NAN;
    }
  }

  static double range_of(nc_type type) {
    return type == NC_BYTE ? 0x1p8 : type == NC_SHORT ? 0x1p16 : type == NC_INT ? 0x1p32 : 0;
  }

  std::string name_of(int (*inquire)(int, int, char*), int id) const {
    std::array<char, NC_MAX_NAME + 1> name{};
    check(inquire(id_, id, name.data()));
    return name.data();
  }

  void check(int status) const {
    if (status == NC_NOERR) return;
    fail<InputError>("{} is cut off or damaged, or holds no numbers where they belong ({})", name_,
                     nc_strerror(status));
  }

  std::string name_;
  MappedFile mapping_;
  int id_ = -1;
};

bool is_netcdf(const std::filesystem::path& file) {
  std::string start(4, '\0');
  std::ifstream(file, std::ios::binary).read(start.data(), 4);
  return (start.starts_with("CDF") && start[3] < ' ') || start == "\x89HDF";
}

/// Returns the wanted variable, or else the only one whose dimensions all have coordinates. A
/// variable with several dimensions is preferred to those with one.
int choose_variable(const Dataset& dataset, const std::string& wanted) {
  const Names all = dataset.variables();
  if (find_name(all, wanted) >= 0) return find_name(all, wanted);
  if (!wanted.empty()) {
    fail<InputError>("{} has no variable {}; {}", dataset.name(), quote(wanted),
                     suggest(wanted, all));
  }
  std::array<Names, 2> rasters;
  for (int variable = 0; variable < std::ssize(all); ++variable) {
    auto dimensions = dataset.dimensions(variable);
    std::erase_if(dimensions, [](const auto& each) { return each.length == 1; });
    const auto has_coordinates = [&](const auto& each) {
      return each.name != all[variable] && find_name(all, each.name) >= 0;
    };
    if (dimensions.empty() || !std::ranges::all_of(dimensions, has_coordinates)) continue;
    rasters[dimensions.size() > 1 ? 0 : 1].push_back(all[variable]);
  }
  const Names& candidates = rasters[0].empty() ? rasters[1] : rasters[0];
  if (candidates.size() == 1) return find_name(all, candidates[0]);
  if (candidates.empty()) {
    fail<InputError>("{} has no variable whose dimensions have coordinate variables; it has {}",
                     dataset.name(), join(all));
  }
  fail<InputError>("{} has several rasters; choose one with 'variable': {}", dataset.name(),
                   join(candidates));
}

/// A variable, or a member of one that is a compound.
struct Chosen {
  int variable;
  int member = -1;
};

/// Resolves a name such as "z" or "data.rho".
Chosen choose_values(const Dataset& dataset, const std::string& wanted) {
  const std::size_t dot =
      find_name(dataset.variables(), wanted) < 0 ? wanted.rfind('.') : wanted.npos;
  const int variable = choose_variable(dataset, wanted.substr(0, dot));
  const Names members = dataset.members(variable);
  if (members.empty() && dot == wanted.npos) return {variable};
  const int member = dot == wanted.npos ? -1 : find_name(members, wanted.substr(dot + 1));
  if (member >= 0) return {variable, member};
  const std::string name = dataset.variables()[variable];
  if (members.empty()) fail<InputError>("{}: {} has no members", dataset.name(), quote(name));
  fail<InputError>(R"({}: choose one of the members {}, as in variable = "{}.{}")", dataset.name(),
                   join(members), name, members[0]);
}

Quantity quantity_of(const Dataset& dataset, int variable) {
  const std::string direction = lower_case(dataset.text(variable, "positive"));
  const std::string name = dataset.text(variable, "standard_name");
  const bool is_depth =
      name == "depth" || name.starts_with("depth_below") || name.starts_with("sea_floor_depth");
  const Names words =
      words_of(dataset.variables()[variable] + " " + dataset.text(variable, "long_name"));
  return {dataset.text(variable, "units"), direction == "down" || (direction.empty() && is_depth),
          direction.empty() && (find_name(words, "depth") >= 0 || find_name(words, "down") >= 0)};
}

bool is_time(const Dataset& dataset, int variable, const std::string& name) {
  const std::string axis = lower_case(dataset.text(variable, "axis"));
  if (!axis.empty()) return axis == "t";
  return dataset.text(variable, "standard_name") == "time" ||
         dataset.text(variable, "units").find(" since ") != std::string::npos ||
         find_name({"t", "time"}, lower_case(name)) >= 0;
}

/// Returns the axis that a coordinate variable's attributes or name declare, or -1.
int declared_axis(const Dataset& dataset, int variable, const std::string& name) {
  const bool is_vertical = !dataset.text(variable, "positive").empty();
  for (const std::string& word :
       {dataset.text(variable, "axis"), dataset.text(variable, "standard_name"),
        dataset.text(variable, "units"), is_vertical ? "z" : name}) {
    if (axis_named(word) >= 0) return axis_named(word);
  }
  for (const std::string& word : words_of(name + " " + dataset.text(variable, "long_name"))) {
    if (axis_named(word) >= 0) return axis_named(word);
  }
  return -1;
}

/// Returns whether two names differ only by x/y, e/n or i/j, as "utm_e" and "utm_n" do.
bool differ_as_x_and_y(const std::string& first, const std::string& second) {
  return first != second &&
         std::ranges::equal(lower_case(first), lower_case(second), [](char a, char b) {
           return a == b || (a == 'x' && b == 'y') || (a == 'e' && b == 'n') ||
                  (a == 'i' && b == 'j');
         });
}

struct Axis {
  /// The index among the dimensions of the raster's variable.
  std::size_t dimension;
  int variable;
  /// The direction: 0 for x, 1 for y and 2 for z or the time, or -1 while it is unknown.
  int along;
  bool is_time = false;
};

/// Gives each axis a direction. Those whose attributes and names do not tell take the first free
/// ones, the fastest dimension first.
void settle_directions(std::vector<Axis>& axes, const Names& variables) {
  for (Axis& first : axes) {
    for (Axis& second : axes) {
      if (first.along < 0 && second.along < 0 &&
          differ_as_x_and_y(variables[first.variable], variables[second.variable])) {
        first.along = 0;
        second.along = 1;
      }
    }
  }
  int next = 0;
  for (Axis& axis : axes) {
    while (axis.along < 0 && std::ranges::count(axes, next, &Axis::along) > 0) ++next;
    if (axis.along < 0) axis.along = next;
  }
  std::ranges::sort(axes, {}, &Axis::along);
}

/// Returns a variable's axes in the order x, y, z.
std::vector<Axis> axes_of(const Dataset& dataset, int variable) {
  const auto dimensions = dataset.dimensions(variable);
  std::vector<Axis> axes;
  for (std::size_t n = dimensions.size(); n-- > 0;) {
    if (dimensions[n].length == 1) continue;
    const std::string& name = dimensions[n].name;
    const int coordinates = find_name(dataset.variables(), name);
    const bool has_coordinates = coordinates >= 0 && dataset.dimensions(coordinates).size() == 1;
    const bool has_times = has_coordinates && is_time(dataset, coordinates, name);
    // Only a map may vary in time.
    const auto lengthy = std::ranges::count_if(dimensions, [](auto& of) { return of.length > 1; });
    if (!has_coordinates || (has_times && lengthy != 3)) {
      fail<InputError>("{}: the dimension {} has no coordinates in space; save one slice of it",
                       dataset.name(), quote(name));
    }
    axes.push_back(
        {n, coordinates, has_times ? 2 : declared_axis(dataset, coordinates, name), has_times});
  }
  if (axes.empty() || axes.size() > 3) {
    fail<InputError>("{}: a raster has 1 to 3 dimensions, not {}", dataset.name(), axes.size());
  }
  settle_directions(axes, dataset.variables());
  if (std::ranges::adjacent_find(axes, {}, &Axis::along) != axes.end()) {
    fail<InputError>("{}: two dimensions lie along the same axis", dataset.name());
  }
  return axes;
}

std::vector<double> read_window(const Dataset& dataset, Chosen chosen,
                                const std::vector<Axis>& axes, const Window& window) {
  const auto [variable, member] = chosen;
  std::vector<std::size_t> first(dataset.dimensions(variable).size());
  std::vector<std::size_t> count(first.size(), 1);
  for (std::size_t axis = 0; axis < axes.size(); ++axis) {
    first[axes[axis].dimension] = window.first[axis];
    count[axes[axis].dimension] = window.count[axis];
  }
  std::vector<double> stored = member < 0 ? dataset.read(variable, first, count)
                                          : dataset.read_member(variable, member, first, count);
  if (std::ranges::is_sorted(axes, std::greater(), &Axis::dimension)) return stored;
  std::vector<std::size_t> strides(count.size());
  std::exclusive_scan(count.rbegin(), count.rend(), strides.rbegin(), std::size_t{1},
                      std::multiplies());
  std::vector<double> values(stored.size());
  for (std::size_t n = 0; n < values.size(); ++n) {
    std::size_t place = 0;
    for (std::size_t axis = 0, rest = n; axis < axes.size(); rest /= window.count[axis++]) {
      place += rest % window.count[axis] * strides[axes[axis].dimension];
    }
    values[n] = stored[place];
  }
  return values;
}

/// Converts the third axis to seconds, by units such as "hours since 2024-03-01".
void convert_times(const Dataset& dataset, RasterFile& raster) {
  const std::string& unit = raster.of_axes[2].unit;
  constexpr std::string_view since = " since ";
  const std::size_t middle = unit.find(since);
  const auto seconds = unit.empty() ? 1 : seconds_in(unit.substr(0, middle));
  if (middle != unit.npos) raster.epoch = parse_date(unit.substr(middle + since.size()));
  if (!seconds || (middle != unit.npos && !raster.epoch)) {
    fail<InputError>(R"({}: its times are in {}; write units such as "hours since 2024-03-01")",
                     dataset.name(), quote(unit));
  }
  for (double& time : raster.axes[2]) time *= *seconds;
  raster.has_times = true;
}

/// Returns the well-known text of the variable's grid mapping, or nothing.
std::string system_of(const Dataset& dataset, int variable) {
  const int mapping = find_name(dataset.variables(), dataset.text(variable, "grid_mapping"));
  if (mapping < 0) return "";
  const std::string text = dataset.text(mapping, "crs_wkt");
  return text.empty() ? dataset.text(mapping, "spatial_ref") : text;
}

}  // namespace

bool has_time_axis(const std::filesystem::path& file, const std::string& variable) {
  if (!is_netcdf(file)) return false;
  const Dataset dataset(file);
  return axes_of(dataset, choose_values(dataset, variable).variable).back().is_time;
}

std::optional<RasterFile> open_netcdf(const std::filesystem::path& file,
                                      const std::string& variable) {
  if (!is_netcdf(file)) return std::nullopt;
  const auto dataset = std::make_shared<const Dataset>(file);
  const Chosen chosen = choose_values(*dataset, variable);
  const std::vector<Axis> axes = axes_of(*dataset, chosen.variable);
  RasterFile raster;
  for (const Axis& axis : axes) {
    raster.directions[raster.axes.size()] = axis.along;
    raster.of_axes[raster.axes.size()] = quantity_of(*dataset, axis.variable);
    raster.axes.push_back(dataset->read(
        axis.variable, {0}, {dataset->dimensions(chosen.variable)[axis.dimension].length}));
  }
  if (axes.back().is_time) convert_times(*dataset, raster);
  raster.system = system_of(*dataset, chosen.variable);
  dataset->keep_chunks(chosen.variable);
  // GMT marks cell registration with this attribute.
  if (dataset->number(NC_GLOBAL, "node_offset", 0) == 1) raster.registration = Registration::cell;
  raster.of_values = quantity_of(*dataset, chosen.variable);
  raster.read = [=](const Window& window) { return read_window(*dataset, chosen, axes, window); };
  return raster;
}

}  // namespace hugoniot
