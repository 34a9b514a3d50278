// Reads `[[seafloor]]`: faults, tables of subfaults, files of displacements, and expressions.
#include <numbers>

#include "base/error.hpp"
#include "base/log.hpp"
#include "base/present.hpp"
#include "case/derivative.hpp"
#include "case/limits.hpp"
#include "case/read_rasters.hpp"
#include "case/read_water.hpp"
#include "case/schema.hpp"
#include "case/sections.hpp"
#include "case/uplift.hpp"
#include "data/headed_table.hpp"

namespace hugoniot {
namespace {

/// A value of a subfault: its key in the case, and its headings in a table.
struct FaultValue {
  const char* key;
  double Subfault::* member;
  bool is_required;
  Names headings;
};

const std::vector<FaultValue>& fault_values() {
  static const std::vector<FaultValue> all{
      {"depth", &Subfault::depth, true, {"depth", "z"}},
      {"length", &Subfault::length, true, {"length", "len", "l", "dx"}},
      {"width", &Subfault::width, true, {"width", "wid", "w", "dy"}},
      {"strike", &Subfault::strike, true, {"strike", "stk"}},
      {"dip", &Subfault::dip, true, {"dip"}},
      {"rake", &Subfault::rake, true, {"rake"}},
      {"slip", &Subfault::slip, true, {"slip"}},
      {"opening", &Subfault::opening, false, {"opening", "tensile"}},
      {"rupture_time",
       &Subfault::rupture_time,
       false,
       {"rupturetime", "trup", "rupture", "tinit", "onset", "time"}},
      {"rise_time", &Subfault::rise_time, false, {"risetime", "tris", "trise", "rise"}},
      {"poisson", &Subfault::poisson, false, {"poisson"}}};
  return all;
}

Names keys_of_fault(Names others) {
  for (const FaultValue& value : fault_values()) others.emplace_back(value.key);
  others.emplace_back("reference");
  return others;
}

/// Throws InputError for a fault that cannot be.
void check_fault(const Subfault& fault, bool is_on_earth) {
  if (fault.length <= 0 || fault.width <= 0) {
    fail<InputError>("its length and width must be positive");
  }
  if (fault.dip < 0 || fault.dip > 90) {
    fail<InputError>("its dip must be from 0 to 90 degrees, not {}", fault.dip);
  }
  if (fault.rupture_time < 0 || fault.rise_time < 0) {
    fail<InputError>("its times cannot be negative");
  }
  if (fault.poisson < 0 || fault.poisson > 0.5) fail<InputError>("'poisson' must be from 0 to 0.5");
  if (fault.depth < 0) {
    fail<InputError>("its top edge lies {:.4g} above the sea floor; depths are positive downwards",
                     -fault.depth);
  }
  // No earthquake strains its rock by a hundredth.
  if (is_on_earth && std::abs(fault.slip) > 0.01 * std::max(fault.length, fault.width)) {
    fail<InputError>(
        "a slip of {} is no earthquake on a fault of {} by {} m; lengths and depths are in metres, "
        "unless a heading says \"(km)\"",
        fault.slip, fault.length, fault.width);
  }
}

class SubfaultReader {
 public:
  SubfaultReader(const Entry& table, Scope& scope, const Case& so_far)
      : table_(table), scope_(scope), spec_(so_far) {
    constexpr std::array shares{0.0, 0.5, 1.0};
    down_dip_ = shares[choose(table.get_or("reference", "top"), {"top", "centroid", "bottom"})];
  }

  PlacedFault single() const {
    allow_keys(table_, keys_of_fault({"at", "longitude", "latitude"}));
    Subfault fault;
    for (const FaultValue& value : fault_values()) {
      if (!value.is_required && !table_.find(value.key)) continue;
      fault.*value.member = scope_.number(table_.require(value.key));
    }
    const bool is_geographic = !table_.find("at") && table_.find("longitude");
    const Position at = is_geographic ? Position{scope_.number(table_.require("longitude")),
                                                 scope_.number(table_.require("latitude"))}
                                      : scope_.position(table_.require("at"));
    return at_entry(table_, [&] { return placed(fault, at[0], at[1], is_geographic); });
  }

  std::vector<PlacedFault> of_table(const std::filesystem::path& file) const {
    allow_keys(table_, keys_of_fault({"subfaults"}));
    const Entry entry = table_.require("subfaults");
    const HeadedTable rows = at_entry(entry, [&] { return HeadedTable(file, true); });
    if (rows.table().rows() > limits::subfaults) {
      entry.reject(fmt::format("has {} subfaults, over the limit of {}", rows.table().rows(),
                               limits::subfaults));
    }
    std::vector<Subfault> faults(rows.table().rows());
    for (const FaultValue& value : fault_values()) fill(value, rows, faults);
    const HeadedTable::Places places = at_entry(entry, [&] { return rows.places(); });
    std::vector<PlacedFault> all;
    for (std::size_t row = 0; row < faults.size(); ++row) {
      try {
        all.push_back(
            placed(faults[row], places.firsts[row], places.seconds[row], places.are_geographic));
      } catch (const InputError& error) {
        entry.reject(
            fmt::format("{}:{}: {}", file.string(), rows.table().lines[row], error.what()));
      }
    }
    return all;
  }

 private:
  /// Takes a value from its column, or for all rows from the case.
  void fill(const FaultValue& value, const HeadedTable& rows, std::vector<Subfault>& faults) const {
    const Entry entry = table_.require("subfaults");
    const auto given = table_.find(value.key);
    const auto column = at_entry(entry, [&] { return rows.column(value.headings); });
    if (given && column) given->reject("the table has this column too");
    if (!given && !column && value.is_required) {
      entry.reject(fmt::format("{} has no column '{}'; add one, or give that key for all subfaults",
                               rows.table().file, value.key));
    }
    if (!given && !column) return;
    const std::vector<double> values =
        given ? std::vector(faults.size(), scope_.number(*given))
              : at_entry(entry, [&] { return rows.required(*column); });
    for (std::size_t row = 0; row < faults.size(); ++row) faults[row].*value.member = values[row];
    const bool lacks_unit = column && value.member == &Subfault::depth && !rows.has_unit(*column);
    if (lacks_unit && std::ranges::max(values) < 0.02 * largest_width(rows)) {
      entry.reject(
          R"text(its depths seem to be in km; head their column "depth (km)", or "depth (m)" if not)text");
    }
  }

  double largest_width(const HeadedTable& rows) const {
    if (const auto given = table_.find("width")) return scope_.number(*given);
    const auto column = rows.column({"width", "wid", "w", "dy"});
    return column ? std::ranges::max(rows.required(*column)) : 0;
  }

  PlacedFault placed(Subfault fault, double first, double second, bool is_geographic) const {
    constexpr double degree = std::numbers::pi / 180;
    const bool is_globe = spec_.domain.chart.system == System::geographic;
    if (is_globe && std::abs(second) > 90) {
      fail<InputError>("{} is no latitude; the longitude comes first", second);
    }
    const auto [at, compass] =
        is_geographic || is_globe
            ? place_on_earth(spec_, first, second)
            : Geography::Place{{first, second, 0}, spec_.geography->compass()};
    fault.strike += std::atan2(compass.north[0], compass.north[1]) / degree;
    const double slant = down_dip_ * fault.width;
    fault.depth -= slant * std::sin(fault.dip * degree);
    // A table's rounding may lift a subfault that reaches the sea floor a little above it.
    if (fault.depth > -0.05 * slant) fault.depth = std::max(fault.depth, 0.0);
    check_fault(fault, is_geographic || is_globe);
    const double up_dip = slant * std::cos(fault.dip * degree);
    return {fault,
            {at[0], at[1]},
            {-up_dip * std::cos(fault.strike * degree), up_dip * std::sin(fault.strike * degree)}};
  }

  Entry table_;
  Scope& scope_;
  const Case& spec_;
  /// How far down the fault its place and depth are given, as a share of its width.
  double down_dip_;
};

/// Gives a tile a first map of zeros, so that nothing moves before its first time.
void begin_at_rest(Lattice& lattice, double time_of_one_map) {
  std::vector<double>& times = lattice.axes[2];
  for (double& time : times) time += time_of_one_map;
  if (times[0] < 0) fail<InputError>("its times cannot be negative");
  lattice.values.insert(lattice.values.begin(), lattice.values.size() / times.size(), 0.0);
  times.insert(times.begin() + 1, std::nextafter(times[0], HUGE_VAL));
}

Mosaic read_displacements(const Entry& table, Scope& scope, const std::filesystem::path& folder,
                          const Case& so_far) {
  allow_keys(table, {"file", "variable", "columns", "scale", "gap_mark", "registration", "origin",
                     "stretch", "crs", "start", "rupture_time"});
  RasterRequest request = raster_request(table, scope, folder, so_far);
  request.is_displacement = request.is_partial = true;
  const double delay = number_at(table, "rupture_time", scope).value_or(0);
  return at_entry(table, [&] {
    Mosaic mosaic{read_tiles(open_raster(request), request, {}), 0};
    if (mosaic.tiles.empty()) fail<InputError>("{} lies outside the domain", request.file.string());
    for (Tile& tile : mosaic.tiles) begin_at_rest(tile.lattice, delay);
    return mosaic;
  });
}

Mosaic read_uplift(const Entry& table, Scope& scope, const std::filesystem::path& folder,
                   Case& so_far) {
  require_water(table, so_far, 2);
  if (table.find("file")) return read_displacements(table, scope, folder, so_far);
  const Chart& chart = so_far.domain.chart;
  if (!chart.is_uniform() && chart.system != System::geographic) {
    table.reject("a fault needs equal Cartesian cells, or geographic ones");
  }
  const SubfaultReader reader(table, scope, so_far);
  std::vector<PlacedFault> faults;
  if (table.find("subfaults")) {
    faults = reader.of_table(*so_far.inputs.insert(read_path(table, "subfaults", folder)).first);
  } else {
    faults = {reader.single()};
  }
  return {{{at_entry(table, [&] { return tabulate_uplift(so_far, faults); }), {}}}, 0};
}

/// The bed follows a table in a few moves from each of its maps to the next.
void add_times(const std::vector<double>& maps, std::vector<double>& times) {
  const auto moves = static_cast<int>(std::max<std::size_t>(32 / maps.size(), 1));
  for (std::size_t n = 1; n < maps.size(); ++n) {
    if (maps[n] == std::nextafter(maps[n - 1], HUGE_VAL)) {
      times.push_back(maps[n - 1]);
      continue;
    }
    for (int move = 1; move <= moves; ++move) {
      times.push_back(std::lerp(maps[n - 1], maps[n], 1.0 * move / moves));
    }
  }
}

/// An expression without t is an uplift at the start.
Expression read_displacement(const Entry& table, Scope& scope) {
  allow_keys(table, {"displacement"});
  Expression given = scope.expression(table.require("displacement"));
  if (given->uses.time) return given;
  const Expression has_begun =
      make_operation(">", {make_symbol(Node::Kind::time, 0), make_number(0)});
  return make_operation("?", {has_begun, given, make_number(0)});
}

}  // namespace

void read_seafloor(const Entry& list, Scope& scope, const std::filesystem::path& folder,
                   Case& result) {
  require_water(list, result);
  Seafloor seafloor{make_number(0), {}, {}, {}, {}};
  for (const Entry& table : list.elements(limits::list_entries)) {
    Expression term;
    if (table.find("displacement")) {
      term = seafloor.given.emplace_back(read_displacement(table, scope));
    } else {
      Mosaic uplift = read_uplift(table, scope, folder, result);
      add_times(uplift.tiles[0].lattice.axes[2], seafloor.times);
      term = scope.add_raster_in_time(table, std::move(uplift));
      seafloor.rasters.push_back(term->index);
    }
    seafloor.displacement = sum_of(seafloor.displacement, term);
  }
  if (seafloor.displacement->uses.time) {
    present(result.equation.water).seafloor = std::move(seafloor);
  }
}

}  // namespace hugoniot
