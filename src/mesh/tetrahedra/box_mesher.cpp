// Conforming bisection after Maubach (1995). The edges that must be split with a given edge follow
// from its midpoint's coordinates, so one descent finds all midpoints and a second makes the
// elements. Both go level by level, and share each level's pieces evenly among the ranks.
#include "mesh/tetrahedra/box_mesher.hpp"

#include <bit>
#include <unordered_map>
#include <unordered_set>

#include "base/agreement.hpp"
#include "base/error.hpp"
#include "base/rendezvous.hpp"
#include "base/system.hpp"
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

/// Returns the rank that knows whether a site is a midpoint.
int keeper_of(const Site& site) {
  return static_cast<int>((SiteHash{}(site) >> 32U) % mpi::size());
}

/// Returns the most tetrahedra that the ranks can make and connect. Collective.
Index most_tetrahedra() {
  constexpr double bytes_of_element = 600;
  const double room = available_host_memory() / mpi::Communicator::on_node().size();
  return mpi::size() * mpi::reduced(std::min(static_cast<Index>(room / bytes_of_element),
                                             most_tetrahedra_of_rank),
                                    MPI_MIN);
}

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
    plan();
    emit(bisected());
    number_points();
    return std::move(mesh_);
  }

  double estimate() {
    if (6 * domain_.cell_count() > static_cast<double>(most_)) reject_size(domain_.cells_origin);
    const std::vector<Piece> sample = coarsest(0, cells(), cells() / 4096 | 1);
    double sum = 0;
    for (const Piece& piece : sample) {
      sum +=
          std::max(domain_.cell_volume() / std::pow(std::ranges::max(sizes_wanted(piece)), 3), 1.0);
    }
    const double count = 6 * domain_.cell_count() * sum / static_cast<double>(sample.size());
    if (count > static_cast<double>(most_)) reject_size(spec_.origin);
    return count;
  }

 private:
  using Appearance = mpi::Appearance<Site>;

  struct Level {
    int axis;
    std::int64_t step;
  };
  struct Plane : Level {
    Evaluator where;
  };

  Index cells() const { return static_cast<Index>(domain_.cell_count()); }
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
          "move the plane or the box, so that it lies a multiple of {} from {}",
          plane.origin, finest, step, domain_.lower[plane.axis]);
    }
    return {plane.axis, std::llround(steps) * (cell_steps / finest)};
  }

  /// Returns the six Kuhn tetrahedra of some cells. They share the diagonal from the corner whose
  /// indices are all even to the opposite corner.
  std::vector<Piece> coarsest(Index first, Index end, Index stride = 1) const {
    const auto [along_x, along_y, along_z] = domain_.cells;
    std::vector<Piece> pieces;
    for (Index n = first; n < end; n += stride) {
      const std::array number{n % along_x, n / along_x % along_y, n / along_x / along_y};
      std::array axes{0, 1, 2};
      for (int turn = 0; turn < 6; ++turn, std::ranges::next_permutation(axes)) {
        Piece& piece = pieces.emplace_back();
        for (int axis = 0; axis < 3; ++axis) {
          piece.corners[0][axis] = (number[axis] + number[axis] % 2) * cell_steps;
        }
        for (int k = 0; k < 3; ++k) {
          piece.corners[k + 1] = piece.corners[k];
          piece.corners[k + 1][axes[k]] += number[axes[k]] % 2 == 0 ? cell_steps : -cell_steps;
        }
      }
    }
    return pieces;
  }

  std::vector<Piece> own_coarsest() const {
    const mpi::Shares shares{cells()};
    return coarsest(shares.first(mpi::rank()), shares.first(mpi::rank() + 1));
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

  bool must_split(const Piece& piece) {
    const auto is_crossed = [&](const Plane& plane) { return crosses(piece, plane); };
    if (!std::ranges::any_of(planes_, is_crossed) && !is_too_large(piece)) return false;
    if (piece.bisections < 3 * depth) return true;
    fail<InputError>("{}: the size is too small: a cell can be divided down to 2^-{} of its size",
                     spec_.origin, depth);
  }

  /// Follows one line of descent to its end. That refuses a size which vanishes on a surface long
  /// before its pieces fill the memory.
  void descend(const Piece& piece) {
    for (const Piece& half : piece.halves()) {
      if (!must_split(half)) continue;
      descend(half);
      return;
    }
  }

  /// Finds the midpoints of all edges that are split.
  void plan() {
    Index count = 6 * cells();
    for (std::vector<Piece> open = own_coarsest(); mpi::any(!open.empty());) {
      mpi::together([&] {
        std::erase_if(open, [this](const Piece& piece) { return !must_split(piece); });
        if (!open.empty()) descend(open[0]);
      });
      count += mpi::reduced<Index>(std::ssize(open), MPI_SUM);
      if (count > most_) reject_size(spec_.origin);
      std::vector<Site> sites;
      std::vector<Piece> halves;
      halves.reserve(2 * open.size());
      for (const Piece& piece : mpi::even_out(std::exchange(open, {}))) {
        sites.push_back(wrapped(piece.midpoint()));
        std::ranges::copy(piece.halves(), std::back_inserter(halves));
      }
      require(std::move(sites));
      open = std::move(halves);
    }
  }

  [[noreturn]] void reject_size(const std::string& origin) const {
    fail<InputError>(
        "{}: the size is too small: the number of tetrahedra is over the limit of {:.3g} that {} "
        "room for here",
        origin, static_cast<double>(most_),
        mpi::size() == 1 ? "one rank has" : fmt::format("{} ranks have", mpi::size()));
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

  /// Adds these midpoints, and those that conformity requires.
  void require(std::vector<Site> sites) {
    while (mpi::any(!sites.empty())) {
      for (const Site& site : mpi::deliver(std::exchange(sites, {}), keeper_of)) {
        if (midpoints_.insert(site).second) append_needs(site, sites);
      }
    }
  }

  /// An edge's midpoint needs the centres of the squares around it, a square's centre those of its
  /// two cubes, and a cube's centre those corners that are midpoints of longer edges.
  void append_needs(const Site& site, std::vector<Site>& needs) const {
    const auto need = [&](const Site& given) {
      const Site other = wrapped(given);
      for (int axis = 0; axis < 3; ++axis) {
        if (other[axis] < 0 || other[axis] > end(axis)) return;
      }
      needs.push_back(other);
    };
    const std::int64_t all = site[0] | site[1] | site[2];
    const std::int64_t step = all & -all;
    for (int n = 0; n < 6; ++n) {
      Site other = site;
      other[n / 2] += n % 2 == 0 ? -step : step;
      if ((site[n / 2] & step) == 0) need(other);
    }
    for (int n = 0; n < 8 && count_odd(site, step) == 3 && 2 * step < cell_steps; ++n) {
      Site corner = site;
      for (int axis = 0; axis < 3; ++axis) corner[axis] += (n >> axis & 1) == 0 ? -step : step;
      if (count_odd(corner, 2 * step) == 1) need(corner);
    }
  }

  /// Returns, for each piece of that level, whether it is split.
  std::vector<char> find_splits(const std::vector<Piece>& pieces, int level) const {
    std::vector<Site> sites;
    for (const Piece& piece : pieces) {
      if (piece.bisections == level) sites.push_back(wrapped(piece.midpoint()));
    }
    const mpi::Delivery delivery(sites, keeper_of);
    std::vector<char> answers;
    for (const Site& site : delivery.send(std::move(sites))) {
      answers.push_back(midpoints_.contains(site) ? 1 : 0);
    }
    return delivery.reply(std::move(answers));
  }

  /// Returns this rank's run of the final pieces, in which halves stand in the place of their
  /// whole.
  std::vector<Piece> bisected() const {
    std::vector<Piece> pieces = own_coarsest();
    for (int level = 0; level < 3 * depth; ++level) {
      const std::vector<char> splits = find_splits(pieces, level);
      const Index added = std::ranges::count(splits, 1);
      if (!mpi::any(added > 0)) break;
      if (mpi::reduced(std::ssize(pieces) + added, MPI_SUM) > most_) reject_size(spec_.origin);
      std::vector<Piece> next;
      next.reserve(pieces.size() + added);
      for (auto split = splits.begin(); const Piece& piece : std::exchange(pieces, {})) {
        if (piece.bisections == level && *split++ != 0) {
          std::ranges::copy(piece.halves(), std::back_inserter(next));
        } else {
          next.push_back(piece);
        }
      }
      pieces = mpi::even_out(std::move(next));
    }
    return pieces;
  }

  void emit(const std::vector<Piece>& pieces) {
    std::unordered_map<Site, int, SiteHash> places;
    mesh_.tetrahedra.reserve(pieces.size());
    for (auto index = mpi::sum_before<Index>(std::ssize(pieces)); const Piece& piece : pieces) {
      RawMesh::Simplex<4> element{{}, -1, index + 1, index};
      for (int k = 0; k < 4; ++k) {
        const auto [entry, is_new] =
            places.try_emplace(piece.corners[k], static_cast<int>(places.size()));
        if (is_new) {
          mesh_.points.push_back({0, point_at(piece.corners[k])});
          appearances_.push_back({piece.corners[k], 4 * index + k});
        }
        element.vertices[k] = entry->second;
      }
      mesh_.tetrahedra.push_back(element);
      for (int name = 0; name < std::ssize(planes_); ++name) name_face(piece, element, name);
      ++index;
    }
  }

  /// A point's id is its first appearance among the corners of all elements.
  void number_points() {
    mpi::find_first_appearances(appearances_);
    for (auto first = appearances_.begin(); Vertex & point : mesh_.points)
      point.id = first++->order;
  }

  void name_face(const Piece& piece, const RawMesh::Simplex<4>& element, int name) {
    Plane& plane = planes_[name];
    RawMesh::Simplex<3> face{
        {}, name, element.number, element.listing * std::ssize(planes_) + name};
    Vector3 sum{};
    int found = 0;
    for (int k = 0; k < 4; ++k) {
      if (piece.corners[k][plane.axis] != plane.step) continue;
      face.vertices[found++] = element.vertices[k];
      sum = sum + mesh_.points[element.vertices[k]].at;
    }
    if (found == 3 && plane.where.at(1.0 / 3 * sum)[0] != 0) mesh_.triangles.push_back(face);
  }

  const Domain& domain_;
  const Tetrahedra& spec_;
  Evaluator size_;
  std::vector<Plane> planes_;
  Index most_ = most_tetrahedra();
  /// The midpoints of which this rank is the keeper.
  std::unordered_set<Site, SiteHash> midpoints_;
  std::vector<Appearance> appearances_;
  RawMesh mesh_;
};

}  // namespace

double estimate_box(const Case& spec) { return BoxMesher(spec).estimate(); }

RawMesh mesh_box(const Case& spec) { return BoxMesher(spec).make(); }

}  // namespace hugoniot::tetrahedra
