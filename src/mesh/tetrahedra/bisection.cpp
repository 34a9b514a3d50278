#include "mesh/tetrahedra/bisection.hpp"

#include <utility>

#include "base/delivery.hpp"

namespace hugoniot::tetrahedra {
namespace {

/// Returns the rank that knows whether a site is a midpoint.
int keeper_of(const Site& site) {
  return static_cast<int>((SiteHash{}(site) >> 32U) % mpi::size());
}

/// Counts the site's coordinates that are odd multiples of the step.
int count_odd(const Site& site, std::int64_t step) {
  return static_cast<int>(
      std::ranges::count_if(site, [step](std::int64_t part) { return (part & step) != 0; }));
}

}  // namespace

Site Midpoints::wrapped(Site site) const {
  for (int axis = 0; axis < 3; ++axis) {
    const std::int64_t period = domain_.cells[axis] * cell_steps;
    if (domain_.periodic[axis]) site[axis] = (site[axis] + period) % period;
  }
  return site;
}

void Midpoints::require(std::vector<Site> sites) {
  for (Site& site : sites) site = wrapped(site);
  while (mpi::any(!sites.empty())) {
    for (const Site& site : mpi::deliver(std::exchange(sites, {}), keeper_of)) {
      if (kept_.insert(site).second) append_needs(site, sites);
    }
  }
}

/// An edge's midpoint needs the centres of the squares around it, a square's centre those of its
/// two cubes, and a cube's centre those corners that are midpoints of longer edges.
void Midpoints::append_needs(const Site& site, std::vector<Site>& needs) const {
  const auto need = [&](const Site& given) {
    const Site other = wrapped(given);
    for (int axis = 0; axis < 3; ++axis) {
      if (other[axis] < 0 || other[axis] > domain_.cells[axis] * cell_steps) return;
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

std::vector<char> Midpoints::find_splits(const std::vector<Piece>& pieces, int level) const {
  std::vector<Site> sites;
  for (const Piece& piece : pieces) {
    if (piece.bisections == level) sites.push_back(wrapped(piece.midpoint()));
  }
  const mpi::Delivery delivery(sites, keeper_of);
  std::vector<char> answers;
  for (const Site& site : delivery.send(std::move(sites))) {
    answers.push_back(kept_.contains(site) ? 1 : 0);
  }
  return delivery.reply(std::move(answers));
}

}  // namespace hugoniot::tetrahedra
