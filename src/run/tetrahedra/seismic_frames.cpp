#include "run/tetrahedra/seismic_frames.hpp"

#include <fmt/ranges.h>
#include <xxhash.h>

#include <numeric>

#include "base/agreement.hpp"
#include "base/error.hpp"
#include "io/plot.hpp"
#include "io/probe_files.hpp"
#include "io/vtk_times.hpp"

namespace hugoniot {

using seismic::Faults;
using seismic::Spot;

namespace {

constexpr Index image_pixels = plot_pixels / 2;
/// A rank holds the points of all its cells while it makes a file.
constexpr Index most_cells_of_rank = 200'000'000;
constexpr const char* image_points = "images";

std::string points_of(const Line& line) { return "line_" + line.name; }

/// Returns whether a word of `output.variables` names that variable, or its vector or tensor.
bool selects(const std::string& wanted, const std::string& name) {
  const std::size_t end = name.rfind('_');
  return name == wanted || (end != std::string::npos && name.substr(0, end) == wanted &&
                            name.find_first_not_of("xyz", end + 1) == std::string::npos);
}

Bits hash_of_materials(const seismic::Model& model) {
  const auto append = [&](int element, std::vector<double>& values) {
    std::ranges::copy(model.media[element].fields(), std::back_inserter(values));
  };
  return model.mesh.all_elements().table(seismic::field_count, append).hash<double>();
}

}  // namespace

SeismicFrames::SeismicFrames(const seismic::Workspace& workspace, const Faults* faults)
    : workspace_(workspace), model_(workspace.model), faults_(faults) {
  const Output& output = model_.spec.output;
  if (output.fields) {
    add_series(file_names::fields, model_.mesh.all_elements(), {4, output.subdivisions});
  }
  if (output.surface) {
    add_series(file_names::surface, model_.mesh.select_faces(FaceKind::free_surface),
               {3, output.subdivisions});
    if (series_.back().wholes.count == 0) {
      fail<InputError>("output.surface shows the free surface, but the mesh has none");
    }
  }
  if (output.fault) {
    tetrahedra::Selection faces = model_.faults.own;
    for (int& face : faces.members) face = model_.faults.faces[face];
    add_series(file_names::fault, std::move(faces), {3, output.subdivisions});
  }
  for (const Series& series : series_) {
    if (series.file == file_names::fault) continue;
    points_.try_emplace(
        series.file, workspace_, series.centres(),
        seismic::SamplePoints::Extras{output.ground_motion && series.file == file_names::surface,
                                      model_.spec.tetrahedra->plasticity.has_value()});
  }
  check_variables();
  const Bits materials = series_.empty() ? 0 : hash_of_materials(model_);
  for (Series& series : series_) {
    series.layout.hash += materials;
    choose_arrays(series);
  }
  for (const Line& line : output.lines) {
    add_points(points_of(line), line.points,
               [&line](Index n) { return point_on(line, Chart{}, n); });
  }
  if (!output.images.empty()) add_points_of_images();
}

seismic::SamplePoints::List SeismicFrames::Series::centres() const {
  std::vector<Index> cells(wholes.rows.size() * subdivision.size());
  for (Index n = 0; n < std::ssize(cells); ++n) {
    cells[n] = wholes.rows[n / subdivision.size()] * subdivision.size() + n % subdivision.size();
  }
  const auto spot_of = [this](Index n) {
    const int whole = wholes.members[n / subdivision.size()];
    const Vector3& at = subdivision.centres()[n % subdivision.size()];
    return subdivision.corners() == 4
               ? Spot{whole, at}
               : Spot{whole / 4, tetrahedra::on_face(whole % 4, at[0], at[1])};
  };
  return {layout.cells, std::move(cells), spot_of};
}

/// A point belongs to the first element that touches it.
void SeismicFrames::add_points(const std::string& name, Index count,
                               const std::function<Position(Index)>& position) {
  std::vector<Index> firsts(count, model_.mesh.total());
  std::vector<std::pair<Index, Spot>> found;
  for (Index n = 0; n < count; ++n) {
    const auto [x, y, z] = position(n);
    const std::vector<Spot> spots = model_.locator.find({x, y, z});
    if (spots.empty()) continue;
    firsts[n] = model_.mesh[spots[0].element].index;
    found.emplace_back(n, spots[0]);
  }
  mpi::reduce(firsts, MPI_MIN);
  std::erase_if(found, [&](const auto& each) {
    return model_.mesh[each.second.element].index != firsts[each.first];
  });
  std::vector<Index> own(found.size());
  std::ranges::transform(found, own.begin(), &std::pair<Index, Spot>::first);
  points_.try_emplace(
      name, workspace_,
      seismic::SamplePoints::List{count, std::move(own),
                                  [found = std::move(found)](Index n) { return found[n].second; }});
}

/// Images show the horizontal plane through the middle of the domain.
void SeismicFrames::add_points_of_images() {
  add_points(image_points, image_pixels * image_pixels, [&domain = model_.spec.domain](Index n) {
    const auto along = [&](int axis, Index pixel) {
      const double share = (static_cast<double>(pixel) + 0.5) / image_pixels;
      return std::lerp(domain.lower[axis], domain.upper[axis], share);
    };
    return Position{along(0, n % image_pixels), along(1, n / image_pixels),
                    std::midpoint(domain.lower[2], domain.upper[2])};
  });
}

std::string SeismicFrames::points_in_words() const {
  const Output& output = model_.spec.output;
  Names parts;
  for (const Series& series : series_) {
    if (series.file == file_names::fault) continue;
    parts.push_back(fmt::format("{} with {} cells", series.file, series.layout.cells));
  }
  for (const Line& line : output.lines) {
    parts.push_back(fmt::format("the line {} with {} points from {} to {}", quote(line.name),
                                line.points, line.from, line.to));
  }
  if (!output.images.empty()) parts.emplace_back("images");
  std::ranges::sort(parts);
  return fmt::format("{}", fmt::join(parts, ", "));
}

void SeismicFrames::add_series(std::string file, tetrahedra::Selection wholes,
                               const tetrahedra::Subdivision& subdivision) {
  CellSeries::Layout layout{wholes.count * subdivision.size(),
                            {},
                            {},
                            model_.spec.compute.single_precision,
                            model_.spec.output.vectors};
  const auto most_cells = mpi::reduced(std::ssize(wholes.rows) * subdivision.size(), MPI_MAX);
  if (most_cells > most_cells_of_rank) {
    fail<InputError>(
        "{} would have {} cells on one rank, over the limit of {}; lower output.subdivisions, use "
        "more ranks, or turn that file off",
        file, most_cells, most_cells_of_rank);
  }
  const tetrahedra::Mesh& mesh = model_.mesh;
  const auto number = [&](int whole, std::vector<double>& values) {
    values.push_back(static_cast<double>(subdivision.corners() == 4 ? mesh[whole].index
                                                                    : mesh.global_face(whole)));
  };
  layout.hash = wholes.table(1, number).hash<int>();
  series_.push_back({std::move(file), std::move(wholes), subdivision, layout});
}

Names SeismicFrames::values_of(const Series& series) const {
  if (series.file == file_names::fault) return Faults::shown_names();
  Names names = points_.at(series.file).names();
  names.insert(names.end(), {"cluster", "rank"});
  return names;
}

void SeismicFrames::check_variables() const {
  Names all;
  for (const Series& series : series_) {
    std::ranges::copy(values_of(series), std::back_inserter(all));
  }
  const Output& output = model_.spec.output;
  for (const std::string& wanted : output.variables) {
    if (std::ranges::any_of(all, [&](const std::string& name) { return selects(wanted, name); })) {
      continue;
    }
    fail<InputError>("{}: no frames of this case have {}{}", output.variables_origin, quote(wanted),
                     all.empty() ? "" : "; " + suggest(wanted, all));
  }
}

/// A file shows those of its values that the case names, or all of them if it names none.
void SeismicFrames::choose_arrays(Series& series) const {
  const Names all = values_of(series);
  const auto is_named = [&](const std::string& name) {
    return std::ranges::any_of(model_.spec.output.variables,
                               [&](const std::string& wanted) { return selects(wanted, name); });
  };
  // A case that asks for the ground motion gets it, even if it names none of its maps.
  const Names maps = seismic::SamplePoints::motion_names();
  const bool adds_maps = std::ranges::any_of(all, is_named) && std::ranges::none_of(maps, is_named);
  Names chosen = all;
  std::erase_if(chosen, [&](const std::string& name) {
    return !is_named(name) && (!adds_maps || find_name(maps, name) < 0);
  });
  CellSeries::Layout& layout = series.layout;
  // A restart that changes the choice must begin a new file.
  for (const std::string& name : chosen) layout.hash += XXH3_64bits(name.data(), name.size());
  Names constant = names_of(model_.spec.equation.variables.fields);
  constant.insert(constant.end(), {"cluster", "rank"});
  for (const std::string& name : chosen.empty() ? all : chosen) {
    (find_name(constant, name) >= 0 ? layout.constant : layout.changing).push_back(name);
  }
  for (const Names& names : {layout.changing, layout.constant}) {
    for (const std::string& name : names) series.columns.push_back(find_name(all, name));
  }
}

void SeismicFrames::rewind(const std::filesystem::path& file, SeriesEnd end) const {
  const auto series = std::ranges::find(series_, file.filename().string(), &Series::file);
  if (series != series_.end()) {
    CellSeries(file, series->layout).rewind(end);
  } else {
    vtk::rewind_times(hdf5::File::change(file, 1), end);
  }
}

void SeismicFrames::write(const RunFolder& folder, int frame, double time) const {
  for (const Series& series : series_) write_series(folder, series, time);
  if (!model_.spec.output.images.empty()) write_images(folder, frame, time);
}

void SeismicFrames::write_series(const RunFolder& folder, const Series& series, double time) const {
  const CellSeries file(folder.path() / series.file, series.layout);
  if (mpi::from_root(mpi::is_root() && !file.exists())) {
    mpi::on_root([&] { folder.claim(series.file); });
    file.create(tetrahedra::CellGrid(model_.mesh, series.wholes, series.subdivision));
  }
  file.append(time, series.file == file_names::fault ? slips_of(series) : samples_of(series));
}

SharedRows SeismicFrames::samples_of(const Series& series) const {
  const seismic::SamplePoints& points = points_.at(series.file);
  const auto read = [this, &series, &points, all = points.values()](const SharedRows::Some& cells) {
    const std::vector<double> values = all.read(cells);
    std::vector<double> rows;
    for (auto next = values.begin(); const Index cell : cells) {
      std::vector<double> own(next, next + all.width);
      next += all.width;
      own.insert(own.end(), {1.0 * model_.clusters.of[points.list().spot_of(cell).element],
                             1.0 * mpi::rank()});
      for (const int column : series.columns) rows.push_back(own[column]);
    }
    return rows;
  };
  return {series.layout.cells, std::ssize(series.columns), points.list().own, read};
}

/// Each cell of a fault shows the quadrature point nearest to its centre.
SharedRows SeismicFrames::slips_of(const Series& series) const {
  const std::vector<tetrahedra::WeightedPoint>& rule = faults_->rule();
  const std::vector<int> nearest =
      seismic::column_of(series.subdivision.centres(), [&](const Vector3& centre) {
        return std::ranges::min_element(
                   rule, {}, [&](const auto& point) { return norm(point.at - centre); }) -
               rule.begin();
      });
  const auto append = [this, &series, nearest, all = faults_->download()](
                          int face, std::vector<double>& rows) {
    for (const Index point : nearest) {
      const Index place = Index{faults_->place(face)} * faults_->points_in_face() + point;
      const std::vector<double> own =
          faults_->shown(face, std::span(all).subspan(place * Faults::values_in_point));
      for (const int column : series.columns) rows.push_back(own[column]);
    }
  };
  return model_.faults.own.table(series.subdivision.size() * std::ssize(series.columns), append);
}

void SeismicFrames::write_images(const RunFolder& folder, int frame, double time) const {
  const Position& lower = model_.spec.domain.lower;
  const Position& upper = model_.spec.domain.upper;
  const double z = std::midpoint(lower[2], upper[2]);
  const SharedRows slice = points_.at(image_points).values();
  std::vector<double> all;
  slice.gather([&](Index /*first*/, std::span<const double> rows) {
    all.insert(all.end(), rows.begin(), rows.end());
  });
  mpi::on_root([&] {
    for (const Image& image : model_.spec.output.images) {
      Raster raster{image_pixels, {}};
      for (Index n = 0; n < slice.count; ++n) {
        raster.values.push_back(all[n * slice.width + image.variable.column]);
      }
      colour_plot(fmt::format("{}    t = {:.6g}    z = {:.6g}", image.variable.name, time, z),
                  {{lower[0], upper[0]}, "x"}, {{lower[1], upper[1]}, "y"}, raster, image.scale)
          .save_png(folder.claim(file_names::image(image.name, frame)));
    }
  });
}

void SeismicFrames::write_lines(const RunFolder& folder) const {
  for (const Line& line : model_.spec.output.lines) {
    points_.at(points_of(line)).values().gather([&](Index first, std::span<const double> rows) {
      write_line_rows(folder, model_.spec, line, first, rows);
    });
  }
}

}  // namespace hugoniot
