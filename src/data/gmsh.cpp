#include "data/gmsh.hpp"

#include <xxhash.h>

#include <map>
#include <span>
#include <unordered_map>

#include "base/agreement.hpp"
#include "base/delivery.hpp"
#include "data/gmsh_stream.hpp"

namespace hugoniot {
namespace {

struct ElementType {
  int number;
  int dim;
  int nodes;
  int degree;
};

constexpr std::array<ElementType, 19> simplices{{{15, 0, 1, 1},
                                                 {1, 1, 2, 1},
                                                 {8, 1, 3, 2},
                                                 {26, 1, 4, 3},
                                                 {27, 1, 5, 4},
                                                 {28, 1, 6, 5},
                                                 {2, 2, 3, 1},
                                                 {9, 2, 6, 2},
                                                 {20, 2, 9, 3},
                                                 {21, 2, 10, 3},
                                                 {22, 2, 12, 4},
                                                 {23, 2, 15, 4},
                                                 {24, 2, 15, 5},
                                                 {25, 2, 21, 5},
                                                 {4, 3, 4, 1},
                                                 {11, 3, 10, 2},
                                                 {29, 3, 20, 3},
                                                 {30, 3, 35, 4},
                                                 {31, 3, 56, 5}}};

/// Returns the rank that looks after a node while the file is read.
int keeper_of(Index node) { return static_cast<int>(static_cast<Bits>(node) % mpi::size()); }

Bits hash_of_groups(const auto& members, const Names& names) {
  Bits sum = 0;
  for (const auto& each : members) {
    if (each.name < 0) continue;
    sum += XXH3_64bits_withSeed(names[each.name].data(), names[each.name].size(), each.number);
  }
  return mpi::reduced(sum, MPI_SUM);
}

bool is_on_an_edge(const Vector3& x, const std::array<Vertex, 4>& corners) {
  for (int end = 1; end < 4; ++end) {
    for (int start = 0; start < end; ++start) {
      const Vector3 edge = corners[end].at - corners[start].at;
      if (norm(cross(edge, x - corners[start].at)) <= 1e-6 * dot(edge, edge)) return true;
    }
  }
  return false;
}

class GmshReader {
 public:
  explicit GmshReader(const std::filesystem::path& file) : file_(file), in_(file.string(), file_) {
    while (read_section()) {
    }
    if (!has_tetrahedra_) {
      in_.reject(
          "there are no tetrahedra; mesh in 3D, and if there are physical groups, give the volumes "
          "one too");
    }
    for (const auto& [group, index] : groups_) {
      const auto found = names_.find(group);
      (group.first == 3 ? mesh_.volumes : mesh_.surfaces)[index] =
          found != names_.end() ? found->second : std::to_string(group.second);
    }
  }

  /// Gets the nodes of this rank's elements from their keepers. Collective.
  RawMesh finish() && {
    const mpi::Delivery delivery(wanted_, keeper_of);
    std::vector<Vertex> answers;
    for (const Index node : delivery.send(wanted_)) answers.push_back(kept_.at(node));
    mesh_.points = delivery.reply(std::move(answers));
    for (auto nodes = edge_nodes_.begin(); const auto& [simplex, count] : of_higher_order_) {
      const auto is_straight = [this, corners = mesh_.corners_of(simplex)](int node) {
        return is_on_an_edge(mesh_.points[node].at, corners);
      };
      if (!std::all_of(nodes, nodes + count, is_straight)) mesh_.curved.push_back(simplex);
      nodes += count;
    }
    mesh_.hash_of_groups = hash_of_groups(mesh_.tetrahedra, mesh_.volumes);
    mesh_.hash_of_groups += hash_of_groups(mesh_.triangles, mesh_.surfaces);
    return std::move(mesh_);
  }

 private:
  /// A dimension and a tag.
  using Key = std::pair<int, int>;

  bool read_section() {
    const std::string name(in_.word());
    if (name.empty() && version_ > 0) return false;
    if (!name.starts_with('$') || (version_ == 0 && name != "$MeshFormat" && name != "$Comments")) {
      in_.reject(version_ > 0 ? "expected a section, not " + quote(name)
                              : "this is no mesh of Gmsh, which begins with $MeshFormat");
    }
    in_.rest_of_line();
    const std::string end = "$End" + name.substr(1);
    if (name == "$MeshFormat") {
      read_format();
    } else if (name == "$PhysicalNames") {
      read_names();
    } else if (name == "$Entities") {
      read_entities();
    } else if (name == "$Nodes") {
      version_ == 2 ? read_node_list() : read_node_blocks();
    } else if (name == "$Elements") {
      version_ == 2 ? read_element_list() : read_element_blocks();
    } else if (name == "$PartitionedEntities" || name == "$ParametricNodes") {
      in_.reject(fmt::format("{} is not read; save the mesh as a whole, in format 4.1", name));
    } else {
      in_.skip_past(end);
      return true;
    }
    in_.expect(end);
    return true;
  }

  void read_format() {
    const auto version = in_.written<double>();
    if (version != 4.1 && version != 4.2 && (version < 2 || version > 2.2)) {
      in_.reject(fmt::format("format {} is not read; save the mesh in 4.2, 4.1 or 2.2", version));
    }
    version_ = static_cast<int>(version);
    lists_embedded_ = version == 4.2;
    const bool is_binary = in_.written<int>() != 0;
    const int size_bytes = in_.written<int>();
    if (!is_binary) return;
    in_.rest_of_line();
    in_.set_binary();
    if (in_.next<int>() != 1 || size_bytes != 8) {
      in_.reject("it is from a machine with another order or size of bytes; save it as text");
    }
  }

  void read_names() {
    for (auto left = in_.checked_count(in_.written<std::int64_t>()); left > 0; --left) {
      const int dim = in_.written<int>();
      const int tag = in_.written<int>();
      const std::string_view line = in_.rest_of_line();
      const std::size_t open = line.find('"');
      const std::size_t close = line.rfind('"');
      if (close == open) in_.reject("a physical name stands in quotes");
      if (close > open + 1) names_[{dim, tag}] = line.substr(open + 1, close - open - 1);
    }
  }

  std::int64_t count() { return in_.checked_count(in_.next<std::int64_t>()); }

  std::vector<int> tags(std::int64_t how_many) {
    std::vector<int> all(in_.checked_count(how_many));
    for (int& tag : all) tag = in_.next<int>();
    return all;
  }

  void skip_reals(int how_many) {
    for (int n = 0; n < how_many; ++n) in_.next<double>();
  }

  void read_entities() {
    const std::array counts{count(), count(), count(), count()};
    for (int dim = 0; dim < 4; ++dim) {
      for (std::int64_t n = 0; n < counts[dim]; ++n) {
        const int tag = in_.next<int>();
        skip_reals(dim == 0 ? 3 : 6);
        groups_of_entity_[{dim, tag}] = tags(count());
        if (dim > 0) tags(count());
        if (dim > 0 && lists_embedded_) tags(2 * count());
      }
    }
  }

  void add_node(std::int64_t number) {
    const Vector3 point{in_.next<double>(), in_.next<double>(), in_.next<double>()};
    if (!std::isfinite(dot(point, point))) {
      in_.reject(fmt::format("node {} is not at a finite place", number));
    }
    const Vertex vertex{node_count_++, point};
    if (keeper_of(number) == mpi::rank() && !kept_.emplace(number, vertex).second) {
      in_.reject(fmt::format("there are two nodes {}", number));
    }
  }

  /// Reads the count with which format 2 begins a section.
  std::int64_t count_on_a_line() {
    const auto found = in_.written<std::int64_t>();
    in_.rest_of_line();
    return in_.checked_count(found);
  }

  void read_node_list() {
    for (auto left = count_on_a_line(); left > 0; --left) add_node(in_.next<int>());
  }

  /// Reads the number of blocks, and skips the total and the range of tags that follow it.
  std::int64_t count_of_blocks() {
    const std::int64_t blocks = count();
    for (int n = 0; n < 3; ++n) in_.next<std::int64_t>();
    return blocks;
  }

  void read_node_blocks() {
    for (auto left = count_of_blocks(); left > 0; --left) {
      const std::vector<int> head = tags(3);
      const int parameters = head[2] != 0 ? head[0] : 0;
      // A block has the numbers of all its nodes, and then their coordinates.
      const std::int64_t size = count();
      GmshStream numbers = in_;
      for (std::int64_t n = 0; n < size; ++n) in_.next<std::int64_t>();
      for (std::int64_t n = 0; n < size; ++n) {
        add_node(numbers.next<std::int64_t>());
        skip_reals(parameters);
      }
    }
  }

  void read_element_list() {
    std::vector<int> head{0, 0, 0};
    for (auto left = count_on_a_line(); left > 0; --left) {
      // Binary elements come in runs, each with its type, its length and its count of tags.
      while (in_.is_binary() && head[1]-- <= 0) head = tags(3);
      const int number = in_.next<int>();
      if (!in_.is_binary()) head = {in_.next<int>(), 0, in_.next<int>()};
      const std::vector<int> own = tags(head[2]);
      add_element<int>(number, head[0], std::span(own).first(own.empty() || own[0] == 0 ? 0 : 1));
    }
  }

  void read_element_blocks() {
    for (auto left = count_of_blocks(); left > 0; --left) {
      const std::vector<int> head = tags(3);
      const std::vector<int>& groups = groups_of_entity_[{head[0], head[1]}];
      for (auto in_block = count(); in_block > 0; --in_block) {
        add_element<std::int64_t>(in_.next<std::int64_t>(), head[2], groups);
      }
    }
  }

  template <class Number>
  void add_element(std::int64_t number, int type_number, std::span<const int> groups) {
    const auto* type = std::ranges::find(simplices, type_number, &ElementType::number);
    if (type == simplices.end()) {
      in_.reject(fmt::format(
          "element {} is of Gmsh's type {}; only tetrahedra, triangles, lines and points "
          "up to order 5 are read",
          number, type_number));
    }
    nodes_.clear();
    for (int n = 0; n < type->nodes; ++n) {
      const Index node = nodes_.emplace_back(in_.next<Number>());
      if (keeper_of(node) == mpi::rank() && !kept_.contains(node)) {
        in_.reject(fmt::format("element {} has the unknown node {}", number, node));
      }
    }
    if (type->dim == 2) add_simplex(mesh_.triangles, mesh_.surfaces, number, groups);
    if (type->dim != 3) return;
    has_tetrahedra_ = true;
    if (!add_simplex(mesh_.tetrahedra, mesh_.volumes, number, groups)) return;
    if (std::ssize(mesh_.tetrahedra) > most_tetrahedra_of_rank) {
      in_.reject(
          fmt::format("a rank may have {} tetrahedra; use more ranks", most_tetrahedra_of_rank));
    }
    const int on_edges = 6 * (type->degree - 1);
    if (on_edges > 0) of_higher_order_.emplace_back(mesh_.tetrahedra.back(), on_edges);
    for (int n = 0; n < on_edges; ++n) edge_nodes_.push_back(point_of(nodes_[4 + n]));
  }

  /// Returns whether this rank takes the simplex. The ranks take short runs in turn.
  template <std::size_t Corners>
  bool add_simplex(std::vector<RawMesh::Simplex<Corners>>& list, Names& names, Index number,
                   std::span<const int> groups) {
    const bool is_own = listings_ / 64 % mpi::size() == mpi::rank();
    const auto add = [&](int name) {
      RawMesh::Simplex<Corners> simplex{{}, name, number, listings_++};
      if (!is_own) return;
      for (std::size_t k = 0; k < Corners; ++k) simplex.vertices[k] = point_of(nodes_[k]);
      list.push_back(simplex);
    };
    if (groups.empty()) add(-1);
    for (const int group : groups) {
      // A tag's sign gives only the orientation.
      const auto [entry, is_new] =
          groups_.try_emplace({Corners - 1, std::abs(group)}, static_cast<int>(names.size()));
      if (is_new) names.emplace_back();
      add(entry->second);
    }
    return is_own;
  }

  int point_of(Index node) {
    const auto [entry, is_new] = points_.try_emplace(node, static_cast<int>(wanted_.size()));
    if (is_new) wanted_.push_back(node);
    return entry->second;
  }

  MappedFile file_;
  GmshStream in_;
  int version_ = 0;
  /// Whether an entity ends with the dimensions and tags of those that are embedded in it.
  bool lists_embedded_ = false;
  RawMesh mesh_;
  std::map<Key, std::string> names_;
  std::map<Key, std::vector<int>> groups_of_entity_;
  /// The index of each physical group among the mesh's names.
  std::map<Key, int> groups_;
  Index node_count_ = 0;
  Index listings_ = 0;
  bool has_tetrahedra_ = false;
  /// The nodes that this rank looks after, by their numbers.
  std::unordered_map<Index, Vertex> kept_;
  /// The node number of each of the mesh's points, and the inverse map.
  std::vector<Index> wanted_;
  std::unordered_map<Index, int> points_;
  /// The tetrahedra that have nodes on their edges, with the count of those, and all those nodes.
  std::vector<std::pair<RawMesh::Simplex<4>, int>> of_higher_order_;
  std::vector<int> edge_nodes_;
  /// The nodes of the element being read.
  std::vector<Index> nodes_;
};

}  // namespace

RawMesh read_gmsh(const std::filesystem::path& file) {
  std::unique_ptr<GmshReader> reader;
  mpi::together([&] { reader = std::make_unique<GmshReader>(file); });
  RawMesh mesh;
  mpi::collectively([&] { mesh = std::move(*reader).finish(); });
  return mesh;
}

}  // namespace hugoniot
