// Conforming bisection after Maubach (1995). The edges that must be split with a given edge follow
// from its midpoint's coordinates, so one descent finds all midpoints and a second makes the
// elements.
#include "mesh/tetrahedra/box_mesher.hpp"

#include <bit>
#include <unordered_map>
#include <unordered_set>

#include "base/error.hpp"
#include "case/evaluator.hpp"

namespace hugoniot::tetrahedra {
namespace {

/// How often a cell can be halved.
constexpr int depth = 16;
constexpr std::int64_t cell_steps = 1 << depth;

/// A lattice point, in units of 1 / `cell_steps` of a cell.
using Site = std::array<std::int64_t, 3>;

struct SiteHash {
  std::size_t operator()(const Site& site) const {
    std::size_t hash = 0;
    for (const std::size_t part : site) hash = std::rotl((hash + part) * 0x9e3779b97f4a7c15U, 27);
    return hash;
  }
};

struct Piece {
  std::array<Site, 4> corners;
  int bisections = 0;

  /// Returns the corner whose edge to the first corner is split next.
  int far_corner() const { return 3 - bisections % 3; }

  Site midpoint() const {
    Site middle{};
    for (int axis = 0; axis < 3; ++axis) {
      middle[axis] = (corners[0][axis] + corners[far_corner()][axis]) / 2;
    }
    return middle;
  }

  std::array<Piece, 2> halves() const {
    std::array both{Piece{corners, bisections + 1}, Piece{corners, bisections + 1}};
    std::copy_n(corners.begin() + 1, far_corner(), both[1].corners.begin());
    for (Piece& half : both) half.corners[far_corner()] = midpoint();
    return both;
  }
};

class BoxMesher {
 public:
  explicit BoxMesher(const Case& spec)
      : domain_(spec.domain),
        spec_(*spec.tetrahedra),
        size_(spec, {spec_.size ? spec_.size : make_number(HUGE_VAL)}) {
    for (int side = 0; side < 6; ++side) {
      add_plane(spec, side_names[side], {side / 2, side % 2 * end(side / 2)}, nullptr);
    }
    for (const NamedPlane& plane : spec_.planes) {
      add_plane(spec, plane.name, place_of(plane), plane.where);
    }
  }

  RawMesh make() && {
    for_coarsest([this](const Piece& piece) { plan(piece); });
    for_coarsest([this](const Piece& piece) { emit(piece); });
    return std::move(mesh_);
  }

  double estimate() {
    const int stride = static_cast<int>(domain_.cell_count()) / 4096 | 1;
    double sum = 0;
    double samples = 0;
    for_coarsest(
        [&](const Piece& piece) {
          sum += std::max(
              domain_.cell_volume() / std::pow(std::ranges::max(sizes_wanted(piece)), 3), 1.0);
          ++samples;
        },
        stride);
    const double count = 6 * domain_.cell_count() * sum / samples;
    if (count > most_tetrahedra) reject_size();
    return count;
  }

 private:
  struct Level {
    int axis;
    std::int64_t step;
  };
  struct Plane : Level {
    Evaluator where;
  };

  std::int64_t end(int axis) const { return domain_.cells[axis] * cell_steps; }

  Vector3 point_at(const Site& site) const {
    Vector3 x{};
    for (int axis = 0; axis < 3; ++axis) {
      const double share = static_cast<double>(site[axis]) / static_cast<double>(end(axis));
      x[axis] = share == 1 ? domain_.upper[axis]
                           : domain_.lower[axis] + domain_.spacing(axis) *
                                                       static_cast<double>(site[axis]) / cell_steps;
    }
    return x;
  }

  void add_plane(const Case& spec, const std::string& name, Level level, const Expression& where) {
    mesh_.surfaces.push_back(name);
    planes_.push_back({level, Evaluator(spec, {where ? where : make_number(1)})});
  }

  Level place_of(const NamedPlane& plane) const {
    constexpr int finest = 64;
    const double step = domain_.spacing(plane.axis) / finest;
    const double steps = (plane.position - domain_.lower[plane.axis]) / step;
    if (std::abs(steps - std::round(steps)) > 1e-6) {
      fail<InputError>(
          "{}: faces can follow only the sides of the cells, their middles and so on to a {}th; "
          "move the "
          "plane or the box, so that it lies a multiple of {} from {}",
          plane.origin, finest, step, domain_.lower[plane.axis]);
    }
    return {plane.axis, std::llround(steps) * (cell_steps / finest)};
  }

  /// Visits the six Kuhn tetrahedra of each cell. They share the diagonal from the corner whose
  /// indices are all even to the opposite corner.
  void for_coarsest(const auto& visit, int stride = 1) const {
    const auto [along_x, along_y, along_z] = domain_.cells;
    for (int n = 0; n < along_x * along_y * along_z; n += stride) {
      const std::array number{n % along_x, n / along_x % along_y, n / along_x / along_y};
      std::array axes{0, 1, 2};
      for (int turn = 0; turn < 6; ++turn, std::ranges::next_permutation(axes)) {
        Piece piece{};
        for (int axis = 0; axis < 3; ++axis) {
          piece.corners[0][axis] = (number[axis] + number[axis] % 2) * cell_steps;
        }
        for (int k = 0; k < 3; ++k) {
          piece.corners[k + 1] = piece.corners[k];
          piece.corners[k + 1][axes[k]] += number[axes[k]] % 2 == 0 ? cell_steps : -cell_steps;
        }
        visit(piece);
      }
    }
  }

  double size_wanted(const Vector3& x) {
    const double size = size_.at(x)[0];
    if (size > 0) return size;
    fail<InputError>("{}: the size must be positive, but is {} at x = {}, y = {}, z = {}",
                     spec_.origin, size, x[0], x[1], x[2]);
  }

  /// Returns the wanted size at the centre, and just inside each corner.
  std::array<double, 5> sizes_wanted(const Piece& piece) {
    Vector3 centre{};
    for (const Site& corner : piece.corners) centre = centre + 0.25 * point_at(corner);
    std::array<double, 5> sizes{size_wanted(centre)};
    std::ranges::transform(piece.corners, sizes.begin() + 1, [&](const Site& corner) {
      return size_wanted(centre + 0.999 * (point_at(corner) - centre));
    });
    return sizes;
  }

  bool is_too_large(const Piece& piece) {
    const double size = std::cbrt(std::ldexp(domain_.cell_volume(), -piece.bisections));
    return size * (1 - 1e-9) > std::ranges::min(sizes_wanted(piece));
  }

  static bool crosses(const Piece& piece, const Level& plane) {
    const auto [low, high] =
        std::ranges::minmax(piece.corners, {}, [&](const Site& site) { return site[plane.axis]; });
    return low[plane.axis] < plane.step && plane.step < high[plane.axis];
  }

  void plan(const Piece& piece) {
    const auto is_crossed = [&](const Plane& plane) { return crosses(piece, plane); };
    if (!std::ranges::any_of(planes_, is_crossed) && !is_too_large(piece)) return;
    if (piece.bisections == 3 * depth || ++planned_ > most_tetrahedra) reject_size();
    require(piece.midpoint());
    for (const Piece& half : piece.halves()) plan(half);
  }

  [[noreturn]] void reject_size() const {
    fail<InputError>(
        "{}: the size is too small: a box may have {} tetrahedra, down to 2^-{} of a cell",
        spec_.origin, most_tetrahedra, depth);
  }

  Site wrapped(Site site) const {
    for (int axis = 0; axis < 3; ++axis) {
      if (domain_.periodic[axis]) site[axis] = (site[axis] + end(axis)) % end(axis);
    }
    return site;
  }

  /// Counts the site's coordinates that are odd multiples of the step.
  static int count_odd(const Site& site, std::int64_t step) {
    return static_cast<int>(
        std::ranges::count_if(site, [step](std::int64_t part) { return (part & step) != 0; }));
  }

  /// Adds a midpoint and those that conformity requires. An edge's midpoint needs the centres of
  /// the squares around it, a square's centre those of its two cubes, and a cube's centre those
  /// corners that are midpoints of longer edges.
  void require(const Site& given) {
    const Site site = wrapped(given);
    for (int axis = 0; axis < 3; ++axis) {
      if (site[axis] < 0 || site[axis] > end(axis)) return;
    }
    if (!midpoints_.insert(site).second) return;
    const std::int64_t all = site[0] | site[1] | site[2];
    const std::int64_t step = all & -all;
    for (int n = 0; n < 6; ++n) {
      Site other = site;
      other[n / 2] += n % 2 == 0 ? -step : step;
      if ((site[n / 2] & step) == 0) require(other);
    }
    for (int n = 0; n < 8 && count_odd(site, step) == 3 && 2 * step < cell_steps; ++n) {
      Site corner = site;
      for (int axis = 0; axis < 3; ++axis) corner[axis] += (n >> axis & 1) == 0 ? -step : step;
      if (count_odd(corner, 2 * step) == 1) require(corner);
    }
  }

  void emit(const Piece& piece) {
    if (piece.bisections < 3 * depth && midpoints_.contains(wrapped(piece.midpoint()))) {
      for (const Piece& half : piece.halves()) emit(half);
      return;
    }
    if (mesh_.tetrahedra.size() == most_tetrahedra) reject_size();
    RawMesh::Simplex<4> element{{}, -1, std::ssize(mesh_.tetrahedra) + 1};
    for (int k = 0; k < 4; ++k) {
      const auto [entry, is_new] =
          numbers_.try_emplace(piece.corners[k], static_cast<int>(numbers_.size()));
      if (is_new) mesh_.points.push_back(point_at(piece.corners[k]));
      element.vertices[k] = entry->second;
    }
    mesh_.tetrahedra.push_back(element);
    for (int name = 0; name < std::ssize(planes_); ++name) name_face(piece, element, name);
  }

  void name_face(const Piece& piece, const RawMesh::Simplex<4>& element, int name) {
    Plane& plane = planes_[name];
    RawMesh::Simplex<3> face{{}, name, element.number};
    Vector3 sum{};
    int found = 0;
    for (int k = 0; k < 4; ++k) {
      if (piece.corners[k][plane.axis] != plane.step) continue;
      face.vertices[found++] = element.vertices[k];
      sum = sum + mesh_.points[element.vertices[k]];
    }
    if (found == 3 && plane.where.at(1.0 / 3 * sum)[0] != 0) mesh_.triangles.push_back(face);
  }

  const Domain& domain_;
  const Tetrahedra& spec_;
  Evaluator size_;
  std::vector<Plane> planes_;
  std::size_t planned_ = 0;
  std::unordered_set<Site, SiteHash> midpoints_;
  std::unordered_map<Site, int, SiteHash> numbers_;
  RawMesh mesh_;
};

}  // namespace

double estimate_box(const Case& spec) { return BoxMesher(spec).estimate(); }

RawMesh mesh_box(const Case& spec) { return BoxMesher(spec).make(); }

}  // namespace hugoniot::tetrahedra
