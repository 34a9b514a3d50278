// The readers of a case's sections, each given that section's table.
#pragma once

#include "case/read_case.hpp"
#include "case/scope.hpp"
#include "data/text_table.hpp"

namespace hugoniot {

int read_dimension(const Entry& domain);
/// Reads the box and its cells or elements, which have `nodes` nodes along each axis.
Domain read_extent(const Entry& table, Scope& scope, int nodes);
/// Returns the entry `cell_size` if there is one, and else `cells`.
Entry cells_entry(const Entry& domain);
/// With `finest_size`, the mesh is refined by default, to cells of about that size.
Domain read_domain(const Entry& root, Scope& scope, const Scheme& scheme,
                   std::optional<double> finest_size);

bool has_tetrahedra(const Entry& root);
void refuse_keys_of_tetrahedra(const Entry& root);
/// Reads the tetrahedral mesh, and sets the case's domain too.
void read_tetrahedra(const Entry& root, Scope& scope, const std::filesystem::path& folder,
                     Case& result);
Scheme read_scheme_of_tetrahedra(const Entry& table, Scope& scope);
/// On tetrahedra, these two replace `read_fields` and `read_boundaries`.
void read_media(const Entry& root, Scope& scope, Case& result);
void read_surfaces(const Entry& root, Scope& scope, Case& result);
/// Gives a kind to the faces of the surface that a key names.
Surface& add_surface(Tetrahedra& spec, const Entry& entry, const std::string& key, FaceKind kind);
/// Reads `[attenuation]`, which must precede the media.
void read_attenuation(const Entry& root, Scope& scope, Tetrahedra& spec);
/// Reads `[plasticity]`, the faults and the finite sources.
void read_earthquake(const Entry& root, Scope& scope, const std::filesystem::path& folder,
                     const Describer& describe, Case& result);
/// Reads an expression that may not depend on the time.
Expression steady_expression(const Entry& entry, Scope& scope);

/// Reads a path, and records it in the resolved case as an absolute path.
std::filesystem::path read_path(const Entry& table, const std::string& key,
                                const std::filesystem::path& folder);

std::vector<Column> read_columns(const Entry& list, Scope& scope);
std::optional<double> number_at(const Entry& table, const char* key, Scope& scope);
/// Reads a date, in seconds since 1970.
std::optional<double> date_at(const Entry& table, const char* key);
/// Returns whether the case is known to be in SI units, which only shallow water's gravity shows.
bool is_metric(const Case& spec);

/// Returns a tensor's entries, from keys such as xy, in the order of `tensor_index`.
std::vector<std::optional<Entry>> read_symmetric_tensor(const Entry& table, Scope& scope,
                                                        const Names& other_keys = {});

/// Reads the part of `[scheme]` that depends only on the equation's order in space.
Scheme read_scheme(const Entry& table, Scope& scope, bool is_second_order);
/// Reads the rest of the scheme, and refuses what the method cannot do.
void complete_scheme(const Entry& root, Case& result);

/// Returns nothing if the domain has no refinement levels.
std::optional<Refinement> read_refinement(const Entry& table, Scope& scope, const Case& so_far);

/// Returns the names that expressions and the tables of a state reserve.
inline Names reserved_variable_names() {
  return {"x", "y", "z", "t", "pi", "add", "kind", "where"};
}

inline Names common_boundary_kinds() { return {"periodic", "outflow", "wall", "prescribed"}; }

/// Returns the unknowns of an inline equation; none for any other equation.
Names read_inline_unknowns(const Entry& equation);
EquationSpec read_inline_equation(const Entry& table, Scope& scope);
/// Returns the bundled header in that folder which the entry names.
std::vector<SourceFile> built_in_header(const Entry& name, std::string_view folder);
std::vector<SourceFile> built_in_header(std::string_view name, std::string_view folder);
/// Refuses names from a header that are invalid, repeated or taken.
void check_declared_names(const Entry& entry, const Names& names, const Names& taken);
[[noreturn]] void refuse_missing_equation(const Entry& table);
EquationSpec read_header_equation(const Entry& table, Scope& scope,
                                  const std::filesystem::path& folder, const Describer& describe);

/// Reads the fields of a header's equation, and checks the cost of sampling any equation's fields.
void read_fields(const Entry& root, Scope& scope, Case& result);
/// Reads an entry of [tables].
std::shared_ptr<const FunctionTable> load_table(const Entry& table, Scope& scope,
                                                const std::filesystem::path& folder);
/// Reads `[source]` and `equation.potential`.
void read_sources(const Entry& root, Scope& scope, Case& result);
/// Reads the files that the case's expressions name.
void read_lookups(Scope& scope, const std::filesystem::path& folder, Case& result);
/// Refuses a case that is sure to need a series outside its rows.
void check_series_last(const Scope& scope, const Case& spec);

/// Reads an expression for each component; those that default to zero may be absent.
std::vector<Expression> read_components(const Entry& table, Scope& scope,
                                        const std::vector<Component>& components);
/// Refuses a constant value that violates the component's sign constraint.
void check_sign(const Entry& table, const Component& component, const Expression& value);
/// Reads the unknowns or the primitives from a table that may also have `other_keys`.
StateSpec read_state(const Entry& table, Scope& scope, const Variables& variables,
                     const Names& other_keys);
std::vector<Addition> read_additions(const Entry& initial, Scope& scope,
                                     const Variables& variables);
std::vector<ExactSolution> read_exact(const Entry& table, Scope& scope, const Variables& variables);

/// Sets the case's boundaries and which axes are periodic.
void read_boundaries(const Entry& root, Scope& scope, Case& result);

/// Reads the rules of a wall, the last of which applies everywhere.
std::vector<BoundaryRule> read_wall_rules(const Entry& entry, Scope& scope,
                                          const EquationSpec& equation);
/// Reads `[solid]`. The equation's sources must have been read.
void read_solid(const Entry& table, Scope& scope, const std::filesystem::path& folder,
                Case& result);
/// Returns the columns that the run itself adds to the history.
Names own_history_columns(const Case& spec);

std::vector<PointSource> read_point_sources(const Entry& list, Scope& scope, const Case& so_far);
/// Refuses a source with a magnitude whose rate would give it another. The lookups must be read.
void check_magnitudes(const Case& spec);
/// Throws InputError for a point outside the domain.
void check_inside(const Position& point, const Domain& domain);
/// Returns the point with its longitude, if it has one, shifted by whole turns into the domain.
Position in_turn_of(const Domain& domain, Position point);
/// Refuses a zone with a `min_level` that misses the domain.
void check_zones_hold_somewhere(const Entry& refinement, const Case& spec);
/// Reads a point that must lie within the domain.
Position read_point(const Entry& entry, Scope& scope, const Domain& domain);

/// Reads the rest of `[domain]`, once the boundaries are known.
std::shared_ptr<const Geography> read_geography(const Entry& table, const Case& so_far);
/// Reads a place from a table's `at`, `longitude`, `latitude` and `depth`.
Geography::Place read_place(const Entry& table, Scope& scope, const Case& so_far);
/// Returns where a longitude and a latitude lie in the domain. Throws InputError.
Geography::Place place_on_earth(const Case& so_far, double longitude, double latitude);
std::vector<Probe> read_stations(const Entry& output, const std::filesystem::path& folder,
                                 Case& so_far);

/// Reads `output.derived`, whose names the rest of the case may then use.
std::vector<NamedExpression> read_derived(const Entry& root, Scope& scope, const Case& so_far);
/// Reads `output.history` and `output.images`. The other variables must be known.
void read_history(const Entry& table, Scope& scope, const Case& so_far, Output& output);
void read_images(const Entry& table, Scope& scope, Case& so_far, Output& output);
/// Refuses an entry that needs a resident state, if the case asks for another.
void require_resident(const Entry& entry, const Compute& compute);
/// Takes a name, which must be unique and fit to be part of a file name.
void take_name(const Entry& entry, const std::string& name, std::set<std::string>& taken);
/// Reads `[output]`, and adds the running maxima and diagnostics to the case's variables.
Output read_output(const Entry& table, Scope& scope, const std::filesystem::path& folder,
                   Case& so_far);
Checkpoints read_checkpoints(const Entry& table, Scope& scope, const Time& time);

}  // namespace hugoniot
