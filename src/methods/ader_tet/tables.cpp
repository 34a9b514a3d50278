#include "methods/ader_tet/tables.hpp"

namespace hugoniot::seismic {
namespace {

class TableBuilder {
 public:
  TableBuilder(const Model& model, Tables& tables)
      : model_(model), mesh_(model.mesh), tables_(tables) {}

  void build() {
    order_elements();
    tables_.waves = 4 * static_cast<int>(tables_.elements.size());
    const int silent = new_wave();
    for (std::vector<int>& side : tables_.arriving) side.assign(tables_.elements.size(), silent);
    for (const int element : tables_.elements) {
      for (int face = 4 * element; face < 4 * element + 4; ++face) link(face);
    }
    for (int number = 0; const int face : model_.faults.faces) link_fault(face, number++);
    for (Links* links : {&tables_.first_halves, &tables_.second_halves, &tables_.sums}) {
      links->ends = {links->list, &Link::cluster};
    }
    tables_.fault_ends = {tables_.faults, &FaultFace::cluster};
    plan_exchanges();
  }

 private:
  /// A wave in a message. The sender and the receiver sort their entries in the same order.
  struct MessageEntry {
    int rank;
    int face;
    bool is_half;
    int wave;

    auto operator<=>(const MessageEntry&) const = default;
  };

  int cluster_of(int face) const { return model_.clusters.of[face / 4]; }
  int new_wave() { return tables_.waves++; }
  int& arriving(int face) { return tables_.arriving[face % 4][tables_.places[face / 4]]; }

  void order_elements() {
    std::array<std::vector<int>, 2> sections;
    const auto is_cut = [this](const tetrahedra::Face& face) {
      return face.twin >= 0 && !mesh_.is_own(face.neighbour());
    };
    for (const int element : model_.locator.order()) {
      sections[std::ranges::any_of(mesh_[element].faces, is_cut) ? 0 : 1].push_back(element);
    }
    const auto cluster = [this](int element) { return model_.clusters.of[element]; };
    tables_.skeleton = {0, {sections[0], cluster}};
    tables_.enclave = {static_cast<int>(sections[0].size()), {sections[1], cluster}};
    tables_.places.assign(mesh_.size(), -1);
    for (const std::vector<int>& section : sections) {
      for (const int element : section) {
        tables_.places[element] = static_cast<int>(tables_.elements.size());
        tables_.elements.push_back(element);
      }
    }
  }

  /// Returns the number of the wave that leaves a face. Each call for another rank's face adds an
  /// entry to receive, so such a wave must be requested only once.
  int departing(int face, bool is_half = false) {
    if (!mesh_.is_own(face / 4)) {
      return received_.emplace_back(MessageEntry{mesh_[face / 4].rank, face, is_half, new_wave()})
          .wave;
    }
    const int own = 4 * tables_.places[face / 4] + face % 4;
    return is_half
               ? tables_.first_halves.list.emplace_back(Link{cluster_of(face), own, new_wave()}).to
               : own;
  }

  void link(int face) {
    const int twin = mesh_.face(face).twin;
    if (twin < 0) return;
    if (!mesh_.is_own(twin / 4)) {
      const int rank = mesh_[twin / 4].rank;
      sent_.push_back({rank, face, false, departing(face)});
      if (cluster_of(twin) < cluster_of(face)) {
        sent_.push_back({rank, face, true, departing(face, true)});
      }
    }
    if (mesh_.face(face).kind == FaceKind::fault) return;
    const int whole = arriving(face) = departing(twin);
    if (cluster_of(twin) < cluster_of(face)) {
      tables_.sums.list.push_back({cluster_of(twin), whole, arriving(face) = new_wave()});
    } else if (cluster_of(twin) > cluster_of(face)) {
      tables_.second_halves.list.push_back(
          {cluster_of(face), whole, arriving(face) = departing(twin, true)});
    }
  }

  /// Links a fault face. If it lies between two ranks, both solve its friction.
  void link_fault(int face, int number) {
    const std::array sides{face, mesh_.face(face).twin};
    FaultFace& fault = tables_.faults.emplace_back(FaultFace{cluster_of(face), number, {}, {}});
    for (int side = 0; side < 2; ++side) {
      fault.departing[side] = departing(sides[side]);
      fault.arriving[side] = new_wave();
      if (mesh_.is_own(sides[side] / 4)) arriving(sides[side]) = fault.arriving[side];
    }
  }

  void plan_exchanges() {
    std::ranges::sort(sent_);
    std::ranges::sort(received_);
    for (int last = 0; last <= model_.clusters.last(); ++last) {
      const auto list = [&](const std::vector<MessageEntry>& entries, Route::Messages& messages,
                            std::vector<int>& waves) {
        for (const MessageEntry& entry : entries) {
          if (cluster_of(entry.face) > last) continue;
          messages.add(entry.rank, 1);
          waves.push_back(entry.wave);
        }
      };
      Exchange& exchange = tables_.exchanges.emplace_back();
      exchange.route.unit_bytes =
          std::size_t{3} * model_.basis.face_size() * model_.spec.compute.real_bytes();
      list(sent_, exchange.route.sends, exchange.sent);
      list(received_, exchange.route.receives, exchange.received);
    }
  }

  const Model& model_;
  const tetrahedra::Mesh& mesh_;
  Tables& tables_;
  std::vector<MessageEntry> sent_;
  std::vector<MessageEntry> received_;
};

}  // namespace

Tables::Tables(const Model& model) { TableBuilder(model, *this).build(); }

}  // namespace hugoniot::seismic
