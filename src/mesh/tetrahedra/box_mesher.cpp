// One descent finds all midpoints, and a second makes the elements. Both go level by level, and
// share each level's pieces evenly among the ranks.
#include "mesh/tetrahedra/box_mesher.hpp"

#include <unordered_map>

#include "base/agreement.hpp"
#include "base/error.hpp"
#include "base/rendezvous.hpp"
#include "base/system.hpp"
#include "case/evaluator.hpp"
#include "mesh/tetrahedra/bisection.hpp"

namespace hugoniot::tetrahedra {
namespace {

/// Returns the most tetrahedra that the ranks can make and connect. Collective.
Index most_in_memory() {
  constexpr double bytes_of_element = 600;
  const double room = available_host_memory() / mpi::Communicator::on_node().size();
  return mpi::size() * mpi::reduced(std::min(static_cast<Index>(room / bytes_of_element),
                                             most_tetrahedra_of_rank),
                                    MPI_MIN);
}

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
    most_ = most_in_memory();
    estimate();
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
    if (piece.bisections < 3 * most_halvings) return true;
    fail<InputError>("{}: the size is too small: a cell can be divided down to 2^-{} of its size",
                     spec_.origin, most_halvings);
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
        sites.push_back(piece.midpoint());
        std::ranges::copy(piece.halves(), std::back_inserter(halves));
      }
      midpoints_.require(std::move(sites));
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

  /// Returns this rank's run of the final pieces, in which halves stand in the place of their
  /// whole.
  std::vector<Piece> bisected() const {
    std::vector<Piece> pieces = own_coarsest();
    for (int level = 0; level < 3 * most_halvings; ++level) {
      const std::vector<char> splits = midpoints_.find_splits(pieces, level);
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
    for (auto first = appearances_.begin(); Vertex & point : mesh_.points) {
      point.id = first++->order;
    }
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
  Index most_ = most_tetrahedra_of_rank * mpi::size();
  Midpoints midpoints_{domain_};
  std::vector<Appearance> appearances_;
  RawMesh mesh_;
};

}  // namespace

double estimate_box(const Case& spec) { return BoxMesher(spec).estimate(); }

RawMesh mesh_box(const Case& spec) { return BoxMesher(spec).make(); }

}  // namespace hugoniot::tetrahedra
