// Finds the faces that match, wherever their elements are. Every call is collective.
#pragma once

#include "mesh/tetrahedra/element.hpp"

namespace hugoniot::tetrahedra {

/// Returns, for each of the mesh's names, the index of the thing with that name, or `otherwise`.
std::vector<int> places_among(const Names& names, const auto& things, int otherwise) {
  std::vector<int> places;
  for (const std::string& name : names) {
    const auto found =
        std::ranges::find_if(things, [&](const auto& thing) { return thing.name == name; });
    places.push_back(found == things.end() ? otherwise : static_cast<int>(found - things.begin()));
  }
  return places;
}

/// Gives each face its global twin, and the surface and the kind of the triangles that lie on it.
/// Throws InputError.
void connect_and_name(std::vector<Element>& elements, const Tetrahedra& spec, const RawMesh& raw);

using FaceKey = std::array<Index, 3>;

/// Finds the global twins anew, as the faces that have the same key.
void reconnect(std::vector<Element>& elements, FaceKey (*key_of)(const Element&, int side));

}  // namespace hugoniot::tetrahedra
