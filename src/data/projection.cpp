#include "data/projection.hpp"

#include <proj.h>

#include <numbers>

#include "base/imports.hpp"

namespace hugoniot {
namespace {

struct Proj : LibraryImports<InputError> {
  Proj() : LibraryImports("PROJ", {"libproj.so.25", HUGONIOT_PROJ_OF_BUILD}) {}

  HUGONIOT_IMPORT(create_context, proj_context_create);
  HUGONIOT_IMPORT(destroy_context, proj_context_destroy);
  HUGONIOT_IMPORT(enable_network, proj_context_set_enable_network);
  HUGONIOT_IMPORT(log_level, proj_log_level);
  HUGONIOT_IMPORT(create, proj_create_crs_to_crs);
  HUGONIOT_IMPORT(east_first, proj_normalize_for_visualization);
  HUGONIOT_IMPORT(destroy, proj_destroy);
  HUGONIOT_IMPORT(apply, proj_trans);
  HUGONIOT_IMPORT(target, proj_get_target_crs);
  HUGONIOT_IMPORT(part, proj_crs_get_sub_crs);
  HUGONIOT_IMPORT(name, proj_get_name);
  HUGONIOT_IMPORT(type, proj_get_type);
  HUGONIOT_IMPORT(as_wkt, proj_as_wkt);
};

const Proj& proj() {
  static const Proj library;
  return library;
}

}  // namespace

struct ProjConversion {
  std::shared_ptr<PJ_CONTEXT> context{proj().create_context(), proj().destroy_context};
  std::shared_ptr<PJ> as_defined;
  std::shared_ptr<PJ> east_first;

  ProjConversion(const std::string& from, const std::string& to) {
    proj().enable_network(context.get(), 0);
    proj().log_level(context.get(), PJ_LOG_NONE);
    as_defined = {proj().create(context.get(), from.c_str(), to.c_str(), nullptr), proj().destroy};
    if (!as_defined) {
      fail<InputError>(R"(PROJ knows no system {}; give one such as "EPSG:32611")", quote(to));
    }
    east_first = {proj().east_first(context.get(), as_defined.get()), proj().destroy};
  }

  Vector3 apply(PJ_DIRECTION direction, double east, double north) const {
    const PJ_COORD result = proj().apply(east_first.get(), direction, {{east, north, 0, HUGE_VAL}});
    return {result.v[0], result.v[1], 0};
  }
};

struct MapTransform::Handle : ProjConversion {
  using ProjConversion::ProjConversion;
};

MapTransform::MapTransform(const std::string& from, const std::string& to)
    : handle_(std::make_shared<const Handle>(from, to)) {}

Vector3 MapTransform::forward(double east, double north) const {
  return handle_->apply(PJ_FWD, east, north);
}

Vector3 MapTransform::backward(double east, double north) const {
  return handle_->apply(PJ_INV, east, north);
}

MapSystem::MapSystem(const std::string& text) {
  const ProjConversion conversion(degrees_system, text);
  PJ_CONTEXT* context = conversion.context.get();
  std::shared_ptr<PJ> system(proj().target(context, conversion.as_defined.get()), proj().destroy);
  if (proj().type(system.get()) == PJ_TYPE_COMPOUND_CRS) {
    system = {proj().part(context, system.get(), 0), proj().destroy};
  }
  const PJ_TYPE type = proj().type(system.get());
  has_degrees = type == PJ_TYPE_GEOGRAPHIC_2D_CRS || type == PJ_TYPE_GEOGRAPHIC_3D_CRS;
  name = proj().name(system.get());
  const std::array<const char*, 2> options{"MULTILINE=NO", nullptr};
  wkt = proj().as_wkt(context, system.get(), PJ_WKT2_2019, options.data());
}

Projection::Projection(const std::string& system)
    : system_(system), transform_(degrees_system, system) {}

Projection::Mapped Projection::map(double longitude, double latitude) const {
  constexpr double metres_in_degree = 111.1e3;
  constexpr double most_distortion = 0.03;
  const Vector3 north = north_at(longitude, latitude);
  const Vector3 at = transform_.forward(longitude, latitude);
  // The scale eastwards is negative on a mirrored map.
  const Vector3 east = 1e4 * (transform_.forward(longitude + 1e-4, latitude) - at);
  const double across =
      cross(east, north)[2] / norm(north) / std::cos(latitude * std::numbers::pi / 180);
  const double scale = std::ranges::max(across / metres_in_degree, norm(north) / metres_in_degree,
                                        {}, [](double each) { return std::abs(each - 1); });
  if (!std::isfinite(scale)) {
    fail<InputError>("the longitude {} and the latitude {} are not on the map {}", longitude,
                     latitude, quote(system_));
  }
  if (std::abs(scale - 1) > most_distortion) {
    fail<InputError>(
        "at the longitude {} and the latitude {}, a metre is {:.3g} units of {}; the place needs a "
        "system in true metres, such as its UTM zone",
        longitude, latitude, scale, quote(system_));
  }
  return {at, 1 / norm(north) * north};
}

Vector3 Projection::north_at(double longitude, double latitude) const {
  const double step = latitude > 0 ? -1e-4 : 1e-4;
  return 1 / step *
         (transform_.forward(longitude, latitude + step) - transform_.forward(longitude, latitude));
}

std::array<double, 2> Projection::geographic(const Vector3& point) const {
  const Vector3 found = transform_.backward(point[0], point[1]);
  return {found[0], found[1]};
}

}  // namespace hugoniot
