#include "io/field_level.hpp"

#include <algorithm>

#include "base/agreement.hpp"
#include "base/mpi.hpp"

namespace hugoniot {
namespace {

/// Returns the first and last cell of each box along each axis.
hdf5::Integers corners_of(const Domain& domain, std::span<const FieldBox> boxes) {
  hdf5::Integers corners;
  for (const FieldBox& box : boxes) {
    for (int axis = 0; axis < 3; ++axis) {
      const int first = box.first_cell[axis];
      corners.push_back(axis < domain.dim ? first : 1 - box_thickness(domain));
      corners.push_back(axis < domain.dim ? first + domain.patch - 1 : 0);
    }
  }
  return corners;
}

/// Repeats the values of each box for every layer of its thickness in the file.
std::vector<double> thickened(const Domain& domain, std::vector<double> column) {
  if (box_thickness(domain) == 1) return column;
  std::vector<double> rows;
  for (auto box = column.begin(); box != column.end(); box += domain.patch_cells()) {
    for (int copy = 0; copy < box_thickness(domain); ++copy) {
      rows.insert(rows.end(), box, box + domain.patch_cells());
    }
  }
  return rows;
}

class LevelWriter {
 public:
  /// Makes room for the boxes of all ranks. Collective.
  LevelWriter(const hdf5::File& file, const FieldArrays& arrays, const Snapshot& snapshot,
              FieldLevel level, std::span<const FieldBox> own)
      : arrays_(arrays),
        snapshot_(snapshot),
        domain_(snapshot.mesh().domain()),
        boxes_(file.table(level.boxes())),
        next_box_(boxes_.rows() + mpi::sum_before<Index>(std::ssize(own))) {
    boxes_.resize(boxes_.rows() + mpi::reduced<Index>(std::ssize(own), MPI_SUM));
    for (const std::string& array : arrays.names()) {
      tables_.emplace_back(file.table(level.values(array)))
          .resize(boxes_.rows() * rows_of_box(domain_));
    }
    const Index children = count_children(own);
    const Index of_all_ranks = mpi::reduced(children, MPI_SUM);
    if (of_all_ranks == 0) return;
    const FieldLevel finer{level.number + 1};
    next_child_ = file.table(finer.boxes()).rows() - of_all_ranks + mpi::sum_before(children);
    for (const NamedVariable& variable : arrays.variables) {
      finer_tables_.push_back(file.table(finer.values(variable.name)));
    }
  }

  /// Writes the next of this rank's boxes.
  void write(std::span<const FieldBox> boxes) {
    Columns columns = sample_boxes(snapshot_, boxes, arrays_.variables);
    add_ancestors(columns, boxes);
    std::vector<double>& levels = columns.emplace_back();
    for (const FieldBox& box : boxes) {
      levels.insert(levels.end(), domain_.patch_cells(),
                    box.is_ancestor() ? box.level + 1 : box.patch->level);
    }
    columns.emplace_back(columns[0].size(), mpi::rank());
    if (snapshot_.workspace().spec().solid) columns.push_back(within_solid(boxes));
    boxes_.write(next_box_, corners_of(domain_, boxes));
    for (std::vector<double>& column : columns) column = thickened(domain_, std::move(column));
    const Index first = next_box_ * rows_of_box(domain_);
    auto table = tables_.begin();
    for (const std::vector<double>& column : columns) table++->write(first, column);
    for (const VectorArray& vector : arrays_.vectors) table++->write(first, vector.rows(columns));
    next_box_ += std::ssize(boxes);
  }

 private:
  std::vector<double> within_solid(std::span<const FieldBox> boxes) const {
    const solid::Table& table = snapshot_.workspace().spec().solid_table();
    const int edge = domain_.patch;
    std::vector<double> flags;
    for (const FieldBox& box : boxes) {
      for (int n = 0; n < domain_.patch_cells(); ++n) {
        const Coordinates cell =
            box.first_cell + Coordinates{n % edge, n / edge % edge, n / edge / edge};
        flags.push_back(table.status(cell, box.level) == solid::inside ? 1 : 0);
      }
    }
    return flags;
  }

  Index count_children(std::span<const FieldBox> boxes) const {
    return std::ranges::count_if(boxes, &FieldBox::is_ancestor) << domain_.dim;
  }

  /// Fills in the ancestors. Other ranks may own the children, so they are read from the file.
  void add_ancestors(Columns& columns, std::span<const FieldBox> boxes) {
    std::vector<double> children(count_children(boxes) * rows_of_box(domain_));
    if (children.empty()) return;
    for (std::size_t k = 0; k < columns.size(); ++k) {
      finer_tables_[k].read(next_child_ * rows_of_box(domain_), children.data(), children.size(),
                            H5T_NATIVE_DOUBLE);
      add_means(columns[k], domain_, boxes, children);
    }
    next_child_ += count_children(boxes);
  }

  const FieldArrays& arrays_;
  const Snapshot& snapshot_;
  const Domain& domain_;
  hdf5::Table boxes_;
  std::vector<hdf5::Table> tables_;
  std::vector<hdf5::Table> finer_tables_;
  Index next_box_;
  Index next_child_ = 0;
};

}  // namespace

FieldArrays::FieldArrays(const Case& spec, bool with_vectors)
    : variables(spec.equation.variables.shown()), scalars(names_of(variables)) {
  Names added{"level", "rank"};
  if (spec.solid) added.emplace_back("solid");
  for (std::string name : added) {
    while (find_name(scalars, name) >= 0) name += "_";
    scalars.push_back(name);
  }
  if (with_vectors) vectors = vectors_among(scalars);
  // The components reach their maxima at different times, so the maxima form no vector.
  const Names maxima = names_of(spec.equation.variables.maxima);
  std::erase_if(vectors, [&](const VectorArray& vector) {
    return find_name(maxima, scalars[vector.components[0]]) >= 0;
  });
}

Names FieldArrays::names() const {
  Names all = scalars;
  for (const VectorArray& vector : vectors) all.push_back(vector.name);
  return all;
}

hid_t FieldArrays::type_of(std::size_t array, const Case& spec) const {
  if (array == variables.size() || (spec.solid && array == variables.size() + 2)) {
    return H5T_STD_U8LE;
  }
  if (array == variables.size() + 1) return H5T_STD_I32LE;
  return spec.compute.single_precision ? H5T_IEEE_F32LE : H5T_IEEE_F64LE;
}

bool has_vectors(const Names& stored, const Case& spec) {
  return stored.size() > FieldArrays(spec, false).scalars.size();
}

FieldArrays arrays_to_append(const Case& spec, const std::function<Names()>& stored) {
  bool with_vectors = false;
  mpi::on_root([&] { with_vectors = has_vectors(stored(), spec); });
  return {spec, mpi::any(with_vectors)};
}

void append_level(const hdf5::File& file, const FieldArrays& arrays, const Snapshot& snapshot,
                  FieldLevel level, std::span<const FieldBox> own) {
  const Case& spec = snapshot.workspace().spec();
  const std::size_t box_bytes = arrays.scalars.size() * rows_of_box(spec.domain) * sizeof(double);
  const std::size_t piece = std::max<std::size_t>(spec.compute.staging_bytes() / box_bytes, 1);
  LevelWriter writer(file, arrays, snapshot, level, own);
  mpi::together([&] {
    for (std::size_t first = 0; first < own.size(); first += piece) {
      writer.write(own.subspan(first, std::min(piece, own.size() - first)));
    }
  });
}

}  // namespace hugoniot
