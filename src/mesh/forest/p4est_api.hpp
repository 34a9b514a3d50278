// p4est's 2D and 3D interfaces under one set of names.
#pragma once

#include <p4est_extended.h>
#include <p4est_io.h>
#include <p8est_extended.h>
#include <p8est_io.h>

#include <array>

namespace hugoniot {

struct Quadtrees {
  static constexpr int dim = 2;
  static constexpr int finest_level = P4EST_MAXLEVEL;
  static constexpr auto corners_too = P4EST_CONNECT_FULL;
  using Connectivity = p4est_connectivity_t;
  using Forest = p4est_t;
  using Tree = p4est_tree_t;
  using Quadrant = p4est_quadrant_t;
  using Ghosts = p4est_ghost_t;

  static Connectivity* brick(const std::array<int, 3>& trees, const std::array<bool, 3>& periodic) {
    return p4est_connectivity_new_brick(trees[0], trees[1], periodic[0], periodic[1]);
  }
  static std::array<int, 3> corner(const Quadrant& quadrant) { return {quadrant.x, quadrant.y, 0}; }

  static constexpr auto destroy_brick = p4est_connectivity_destroy;
  static constexpr auto create = p4est_new_ext;
  static constexpr auto inflate = p4est_inflate;
  static constexpr auto copy = p4est_copy;
  static constexpr auto destroy = p4est_destroy;
  static constexpr auto refine = p4est_refine;
  static constexpr auto coarsen = p4est_coarsen;
  static constexpr auto partition = p4est_partition;
  static constexpr auto find_ghosts = p4est_ghost_new;
  static constexpr auto exchange = p4est_ghost_exchange_custom;
  static constexpr auto destroy_ghosts = p4est_ghost_destroy;
};

struct Octrees {
  static constexpr int dim = 3;
  static constexpr int finest_level = P8EST_MAXLEVEL;
  static constexpr auto corners_too = P8EST_CONNECT_FULL;
  using Connectivity = p8est_connectivity_t;
  using Forest = p8est_t;
  using Tree = p8est_tree_t;
  using Quadrant = p8est_quadrant_t;
  using Ghosts = p8est_ghost_t;

  static Connectivity* brick(const std::array<int, 3>& trees, const std::array<bool, 3>& periodic) {
    return p8est_connectivity_new_brick(trees[0], trees[1], trees[2], periodic[0], periodic[1],
                                        periodic[2]);
  }
  static std::array<int, 3> corner(const Quadrant& quadrant) {
    return {quadrant.x, quadrant.y, quadrant.z};
  }

  static constexpr auto destroy_brick = p8est_connectivity_destroy;
  static constexpr auto create = p8est_new_ext;
  static constexpr auto inflate = p8est_inflate;
  static constexpr auto copy = p8est_copy;
  static constexpr auto destroy = p8est_destroy;
  static constexpr auto refine = p8est_refine;
  static constexpr auto coarsen = p8est_coarsen;
  static constexpr auto partition = p8est_partition;
  static constexpr auto find_ghosts = p8est_ghost_new;
  static constexpr auto exchange = p8est_ghost_exchange_custom;
  static constexpr auto destroy_ghosts = p8est_ghost_destroy;
};

}  // namespace hugoniot
