#include "data/gmsh.hpp"

#include <map>
#include <span>
#include <unordered_map>

#include "base/files.hpp"
#include "data/gmsh_stream.hpp"

namespace hugoniot {
namespace {

constexpr std::size_t most_mesh_bytes = std::size_t{16} << 30U;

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

class GmshReader {
 public:
  explicit GmshReader(const std::filesystem::path& file)
      : in_(file.string(), read_input_file(file, most_mesh_bytes)) {}

  RawMesh read() && {
    while (read_section()) {
    }
    if (mesh_.tetrahedra.empty()) {
      in_.reject(
          "there are no tetrahedra; mesh in 3D, and if there are physical groups, give the volumes "
          "one too");
    }
    for (const auto& [group, index] : groups_) {
      const auto found = names_.find(group);
      (group.first == 3 ? mesh_.volumes : mesh_.surfaces)[index] =
          found != names_.end() ? found->second : std::to_string(group.second);
    }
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
    if (version != 4.1 && (version < 2 || version > 2.2)) {
      in_.reject(fmt::format("format {} is not read; save the mesh in 4.1 or 2.2", version));
    }
    version_ = static_cast<int>(version);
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
      }
    }
  }

  void add_node(std::int64_t number) {
    const Vector3 point{in_.next<double>(), in_.next<double>(), in_.next<double>()};
    if (!std::isfinite(dot(point, point))) {
      in_.reject(fmt::format("node {} is not at a finite place", number));
    }
    if (!points_.emplace(number, static_cast<int>(mesh_.points.size())).second) {
      in_.reject(fmt::format("there are two nodes {}", number));
    }
    mesh_.points.push_back(point);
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
      std::vector<std::int64_t> numbers(count());
      for (std::int64_t& number : numbers) number = in_.next<std::int64_t>();
      for (const std::int64_t number : numbers) {
        add_node(number);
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
      const auto node = in_.next<Number>();
      const auto found = points_.find(node);
      if (found == points_.end()) {
        in_.reject(fmt::format("element {} has the unknown node {}", number, node));
      }
      nodes_.push_back(found->second);
    }
    if (type->dim == 2) add_simplex(mesh_.triangles, mesh_.surfaces, number, groups);
    if (type->dim != 3) return;
    add_simplex(mesh_.tetrahedra, mesh_.volumes, number, groups);
    if (mesh_.tetrahedra.size() > most_tetrahedra) {
      in_.reject(fmt::format("there are more tetrahedra than the limit of {}", most_tetrahedra));
    }
    const auto on_edges = std::span(nodes_).subspan(4, std::size_t{6} * (type->degree - 1));
    if (!std::ranges::all_of(on_edges, [this](int node) { return is_on_an_edge(node); })) {
      mesh_.curved.push_back(number);
    }
  }

  template <int Corners>
  void add_simplex(std::vector<RawMesh::Simplex<Corners>>& list, Names& names, std::int64_t number,
                   std::span<const int> groups) {
    RawMesh::Simplex<Corners> simplex{{}, -1, number};
    std::copy_n(nodes_.begin(), Corners, simplex.vertices.begin());
    if (groups.empty()) list.push_back(simplex);
    for (const int group : groups) {
      // A tag's sign gives only the orientation.
      const auto [entry, is_new] =
          groups_.try_emplace({Corners - 1, std::abs(group)}, static_cast<int>(names.size()));
      if (is_new) names.emplace_back();
      simplex.name = entry->second;
      list.push_back(simplex);
    }
  }

  bool is_on_an_edge(int node) const {
    for (int end = 1; end < 4; ++end) {
      for (int start = 0; start < end; ++start) {
        const Vector3& from = mesh_.points[nodes_[start]];
        const Vector3 edge = mesh_.points[nodes_[end]] - from;
        if (norm(cross(edge, mesh_.points[node] - from)) <= 1e-6 * dot(edge, edge)) return true;
      }
    }
    return false;
  }

  GmshStream in_;
  int version_ = 0;
  RawMesh mesh_;
  std::map<Key, std::string> names_;
  std::map<Key, std::vector<int>> groups_of_entity_;
  /// The index of each physical group among the mesh's names.
  std::map<Key, int> groups_;
  /// The index of each node number among the mesh's points.
  std::unordered_map<std::int64_t, int> points_;
  /// The nodes of the element being read.
  std::vector<int> nodes_;
};

}  // namespace

RawMesh read_gmsh(const std::filesystem::path& file) { return GmshReader(file).read(); }

}  // namespace hugoniot
