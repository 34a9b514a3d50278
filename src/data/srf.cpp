#include "data/srf.hpp"

#include <xxhash.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "base/error.hpp"
#include "base/log.hpp"
#include "data/text_table.hpp"

namespace hugoniot {
namespace {

class SrfReader {
 public:
  explicit SrfReader(const std::filesystem::path& file) : lines_(file) {}

  Rupture read() && {
    const double version = number("the version");
    if (version != 1 && version != 2) {
      lines_.reject(fmt::format("the version is {}, and only 1.0 and 2.0 are read", version));
    }
    has_material_ = version == 2;
    for (auto keyword = next_word(); keyword; keyword = next_word()) read_block(*keyword);
    if (result_.points.empty()) fail<InputError>("{} has no point that slips", lines_.name());
    return std::move(result_);
  }

 private:
  std::optional<std::string_view> next_word() {
    while (rest_.find_first_not_of(" \t") == std::string_view::npos) {
      const auto line = lines_.next();
      if (!line) return std::nullopt;
      rest_ = *line;
    }
    rest_.remove_prefix(rest_.find_first_not_of(" \t"));
    const std::string_view word = rest_.substr(0, rest_.find_first_of(" \t"));
    rest_.remove_prefix(word.size());
    return word;
  }

  double number(std::string_view what, double least = -HUGE_VAL, double most = HUGE_VAL) {
    const auto word = next_word();
    if (!word) lines_.reject(fmt::format("the file ends where {} belongs", what));
    const double value = parse_number(*word).value_or(NAN);
    if (std::isfinite(value) && value >= least && value <= most) return value;
    lines_.reject(fmt::format("{} cannot be {}", what, quote(*word)));
  }

  int count(std::string_view what) {
    const double value = number(what, 0, 1e9);
    if (value != std::floor(value)) lines_.reject(fmt::format("{} cannot be {}", what, value));
    return static_cast<int>(value);
  }

  void read_block(std::string_view keyword) {
    constexpr int numbers_of_plane = 11;
    if (lower_case(keyword) == "plane") {
      for (int planes = count("the number of planes"); planes > 0; --planes) {
        for (int n = 0; n < numbers_of_plane; ++n) number("a plane's number");
      }
    } else if (lower_case(keyword) == "points") {
      for (int points = count("the number of points"); points > 0; --points) read_point();
    } else {
      skip_remnant(keyword);
    }
  }

  /// A file that was cut by lines may end with the start of a point, which has no slip yet.
  void skip_remnant(std::string_view first) {
    const int line = lines_.number();
    const bool is_short = split_cells(std::exchange(rest_, {}), ' ').size() < 10;
    if (is_short && parse_number(first) && !next_word()) {
      warn(fmt::format("{}:{}: ignoring this line after the last point", lines_.name(), line));
      return;
    }
    fail<InputError>("{}:{}: expected PLANE or POINTS, not {}; is the count of points right?",
                     lines_.name(), line, quote(first));
  }

  /// The file has kilometres for the depth, and CGS units for the rest.
  void read_point() {
    Rupture::Point point{};
    point.longitude = number("a longitude", -360, 360);
    point.latitude = number("a latitude", -90, 90);
    point.depth = 1e3 * number("a depth");
    point.strike = number("a strike");
    point.dip = number("a dip", -180, 180);
    point.area = 1e-4 * number("an area", 0);
    point.start = number("a start time", 0);
    point.interval = number("a time between samples", 0);
    if (has_material_) point.rigidity = read_rigidity();
    point.rake = number("a rake");
    for (Rupture::History& history : point.histories) {
      history.slip = 1e-2 * number("a slip");
      history.count = count("a number of samples");
    }
    for (Rupture::History& history : point.histories) read_samples(history, point.interval);
    if (std::ranges::any_of(point.histories, &Rupture::History::count)) {
      result_.points.push_back(point);
    }
  }

  /// Returns 0 for an unknown material, which files mark with -1.
  double read_rigidity() {
    const double speed = number("a shear speed");
    const double density = number("a density");
    if (speed <= 0 || density <= 0) return 0;
    // No rock is outside these bounds, but one in km/s, m/s or kg/m^3 would be.
    if (speed < 5e3 || speed > 1e6 || density > 20) {
      lines_.reject(fmt::format("the shear speed {} and the density {} must be in cm/s and g/cm^3",
                                speed, density));
    }
    return 0.1 * density * speed * speed;
  }

  void read_samples(Rupture::History& history, double interval) {
    // The slip is written with two decimals of a centimetre.
    constexpr double rounding = 1e-4;
    sums_.clear();
    for (int n = 0; n < history.count; ++n) sums_.push_back(1e-2 * number("a slip rate"));
    std::partial_sum(sums_.begin(), sums_.end(), sums_.begin());
    const double total = sums_.empty() ? 0 : sums_.back();
    if (std::abs(total * interval - history.slip) > 0.1 * std::abs(history.slip) + rounding) {
      lines_.reject(fmt::format("the slip rates add up to {:.4g} cm, but the slip is {:.4g} cm",
                                1e2 * total * interval, 1e2 * history.slip));
    }
    if (total * interval * history.slip == 0) sums_.clear();
    history = {history.slip, result_.shares.size(), std::ssize(sums_)};
    for (const double sum : sums_) result_.shares.push_back(static_cast<float>(sum / total));
  }

  TextLines lines_;
  std::string_view rest_;
  bool has_material_ = false;
  std::vector<double> sums_;
  Rupture result_;
};

}  // namespace

std::uint64_t Rupture::hash() const {
  return XXH3_64bits_withSeed(points.data(), points.size() * sizeof(Point),
                              XXH3_64bits(shares.data(), shares.size() * sizeof(float)));
}

Rupture read_srf(const std::filesystem::path& file) { return SrfReader(file).read(); }

}  // namespace hugoniot
