// NumPy's .npy files, whose indices run along x, y and z.
#include <algorithm>
#include <cmath>
#include <fstream>
#include <map>
#include <memory>
#include <regex>
#include <sstream>
#include <utility>

#include "base/error.hpp"
#include "base/log.hpp"
#include "data/raster.hpp"
#include "kernels/numerics/gauss.hpp"

namespace hugoniot {
namespace {

struct ArrayHeader {
  std::string type;
  bool has_first_index_fastest = false;
  std::vector<std::size_t> shape;
  std::streamoff start = 0;
};

std::optional<ArrayHeader> read_array_header(const std::filesystem::path& file) {
  constexpr std::string_view magic = "\x93NUMPY";
  constexpr std::size_t longest = 512;
  std::ifstream stream(file, std::ios::binary);
  std::string text(longest, '\0');
  stream.read(text.data(), longest);
  if (text.starts_with("PK\3\4")) {
    fail<InputError>("{} is an archive; save its array with numpy.save, or unpack it",
                     file.string());
  }
  if (!text.starts_with(magic)) return std::nullopt;
  // The magic is followed by the version and the length of a dictionary, which ends at a newline.
  const std::size_t dictionary = magic.size() + (text[magic.size()] == 1 ? 4 : 6);
  const std::size_t end = text.find('\n', dictionary);
  const std::regex pattern(
      R"('descr': '([^']*)', 'fortran_order': (\w+), 'shape': \(((\d{1,9}(, |,)?)*)\))");
  std::smatch parts;
  if (end == std::string::npos || !std::regex_search(text, parts, pattern)) {
    fail<InputError>("{} is damaged, or no plain array of numbers", file.string());
  }
  ArrayHeader header{parts[1], parts[2] == "True", {}, static_cast<std::streamoff>(end + 1)};
  std::istringstream sizes(parts[3]);
  for (std::size_t size = 0; sizes >> size; sizes.ignore()) header.shape.push_back(size);
  return header;
}

template <class T>
std::vector<double> read_numbers(const std::filesystem::path& file, const ArrayHeader& header,
                                 std::size_t count) {
  std::vector<T> stored(count);
  std::ifstream stream(file, std::ios::binary);
  stream.seekg(header.start);
  if (!stream.read(reinterpret_cast<char*>(stored.data()),
                   static_cast<std::streamsize>(count * sizeof(T)))) {
    fail<InputError>("{} is cut off", file.string());
  }
  return {stored.begin(), stored.end()};
}

/// An array held in memory, with its first index running fastest.
class WholeArray {
 public:
  WholeArray(const std::filesystem::path& file, const ArrayHeader& header) {
    std::ranges::copy(header.shape, shape_.count.begin());
    const std::map<std::string, decltype(&read_numbers<double>)> readers{
        {"<f8", read_numbers<double>},        {"<f4", read_numbers<float>},
        {"<i8", read_numbers<std::int64_t>},  {"<i4", read_numbers<std::int32_t>},
        {"<i2", read_numbers<std::int16_t>},  {"|i1", read_numbers<std::int8_t>},
        {"<u2", read_numbers<std::uint16_t>}, {"|u1", read_numbers<std::uint8_t>},
        {"|b1", read_numbers<std::uint8_t>}};
    if (!readers.contains(header.type)) {
      fail<InputError>("{} has the type {}; save it as float64", file.string(), quote(header.type));
    }
    values_ = readers.at(header.type)(file, header, shape_.size());
    const auto [along_x, along_y, along_z] = shape_.count;
    if (!header.has_first_index_fastest) values_ = cut(shape_, {along_y * along_z, along_z, 1});
  }

  std::vector<double> within(const Window& window) const { return cut(window, strides()); }

  /// Interpolates each element's values from its evenly spaced cell centres to its nodes.
  void move_to_nodes(const GaussRule& rule, int axis) {
    const std::size_t stride = strides()[axis];
    std::vector<double> moved(values_.size());
    for (std::size_t n = 0; n < values_.size(); ++n) {
      const auto own = static_cast<int>(n / stride % rule.size);
      moved[n] = values_[n];
      for (int i = 0; i < rule.size; ++i) {
        double weight = 1;
        for (int j = 0; j < rule.size; ++j) {
          if (j != i) weight *= (own + rule.shift(own) - j) / (i - j);
        }
        moved[n] += weight * (values_[n - own * stride + i * stride] - values_[n]);
      }
    }
    values_ = std::move(moved);
  }

 private:
  using Strides = std::array<std::size_t, 3>;

  Strides strides() const { return {1, shape_.count[0], shape_.count[0] * shape_.count[1]}; }

  std::vector<double> cut(const Window& window, const Strides& apart) const {
    std::vector<double> part(window.size());
    for (std::size_t n = 0; n < part.size(); ++n) {
      std::size_t place = 0;
      for (std::size_t axis = 0, rest = n; axis < 3; rest /= window.count[axis++]) {
        place += (window.first[axis] + rest % window.count[axis]) * apart[axis];
      }
      part[n] = values_[place];
    }
    return part;
  }

  Window shape_;
  std::vector<double> values_;
};

void check_array(const ArrayHeader& header, const RasterRequest& request) {
  const std::string name = request.file.string();
  if (!request.variable.empty() || request.stretch || request.origin != std::array<double, 3>{}) {
    fail<InputError>(
        "{} is one array that spans the domain, so it takes no 'variable', 'origin' or 'stretch'",
        name);
  }
  if (std::ssize(header.shape) != request.dim) {
    fail<InputError>("an array needs an index for each axis of the domain: {}, and not {}",
                     request.dim, header.shape.size());
  }
  double size = 1;
  for (const std::size_t count : header.shape) size *= static_cast<double>(count);
  if (size > most_raster_nodes || std::ranges::min(header.shape) < 2) {
    fail<InputError>("an array needs two values or more along each axis, and at most {} in all",
                     most_raster_nodes);
  }
}

/// Returns the coordinates of an array's values along an axis. Unless they include the ends, they
/// are the nodes of `rule`, which are cell centres for a one-point rule.
std::vector<double> places_along(const RasterRequest& request, int axis, std::size_t count,
                                 const GaussRule& rule) {
  const bool has_ends = request.registration == Registration::node;
  const double lower = request.lower[axis];
  const double upper = request.upper[axis];
  std::vector<double> places(count);
  for (std::size_t n = 0; n < count; ++n) {
    const double inset = has_ends ? 0 : 0.5 + rule.shift(static_cast<int>(n % rule.size));
    const double share =
        (static_cast<double>(n) + inset) / static_cast<double>(count - (has_ends ? 1 : 0));
    places[n] = request.is_logarithmic[axis] ? lower * std::pow(upper / lower, share)
                                             : std::lerp(lower, upper, share);
  }
  return places;
}

}  // namespace

std::optional<RasterFile> open_numpy(const RasterRequest& request) {
  const std::optional<ArrayHeader> header = read_array_header(request.file);
  if (!header) return std::nullopt;
  check_array(*header, request);
  RasterFile raster;
  raster.spans_domain = true;
  const std::vector<std::size_t> cells(request.cells.begin(), request.cells.begin() + request.dim);
  if (header->shape != cells && std::ranges::is_permutation(header->shape, cells)) {
    warn(
        "an array has the shape of the cells in another order, and is stretched to fit; its first "
        "index must be x, as with indexing=\"ij\"");
  }
  // An array with a value for each cell is not interpolated.
  raster.is_stepwise = request.registration != Registration::node && header->shape == cells;
  const GaussRule rule(raster.is_stepwise ? request.nodes : 1);
  const auto array = std::make_shared<WholeArray>(request.file, *header);
  for (int axis = 0; axis < request.dim; ++axis) {
    raster.axes.push_back(places_along(request, axis, header->shape[axis], rule));
    if (rule.size > 1) array->move_to_nodes(rule, axis);
  }
  raster.read = [array](const Window& window) { return array->within(window); };
  return raster;
}

}  // namespace hugoniot
