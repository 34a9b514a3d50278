#pragma once

#include <map>
#include <set>

#include "case/case.hpp"
#include "case/document.hpp"

namespace hugoniot {

/// The names that a case's expressions may use, and the reading of numbers and expressions.
class Scope {
 public:
  /// Reads [constants], [definitions], [fields] and [series]. The unknowns are those of an inline
  /// equation.
  Scope(const Entry& root, int dim, const Names& unknowns);

  /// Returns whether an entry of [fields] is the table of a volume, which declares no name.
  static bool is_medium(const Entry& entry) { return entry.is_table() && !entry.find("file"); }

  /// Returns whether a raster's third axis is the depth below the ground.
  static bool is_by_depth(const Entry& raster);

  int dim() const { return dim_; }
  bool uses_depth() const { return uses_depth_; }
  const std::vector<Constant>& constants() const { return constants_; }

  Expression expression(const Entry& entry, Uses allowed = {.place = true, .fields = true});

  /// Returns the named field, and defines it from `entry` if [fields] did not declare it.
  Expression field(const Entry& entry, const std::string& name);
  std::string name_of_field(const Expression& field) const { return field_names_[field->index]; }

  /// A table that names a file, which is read once the domain is known.
  struct Lookup {
    Entry entry;
    /// The name of the series; empty for a raster.
    std::string series;
  };

  /// Returns the lookups in the order of their numbers.
  const std::vector<Lookup>& lookups() const { return lookups_; }

  /// Reads a finite number, given directly or as an expression of the constants.
  double number(const Entry& entry);
  double positive_number(const Entry& entry);
  std::int64_t integer(const Entry& entry, std::int64_t lowest, std::int64_t highest);

  /// Returns the entries of a list that must have one for each axis.
  std::vector<Entry> per_axis(const Entry& entry) const;
  Position position(const Entry& entry);

  /// Refuses an unused field, or an unused name that a setting added, as a likely typing error.
  void check_names_are_used(const Names& fields_of_equation) const;

 private:
  enum class Role : unsigned char { constant, definition, field, series };

  struct Named {
    Entry entry;
    Role role = Role::definition;
    Expression meaning;
    bool being_read = false;
  };

  void declare(const Entry& root, const std::string& section, Role role);
  Expression resolve_derivative(const std::string& name);
  Expression meaning_of(const std::string& name, const Named& named);
  Expression add_lookup(const Entry& entry, const std::string& series);
  Expression resolve(const std::string& name);
  Expression read(const std::string& name, Named& named);
  Expression parse(const Entry& entry);

  int dim_;
  std::map<std::string, Expression> built_in_;
  std::map<std::string, Named> named_;
  std::set<std::string> used_;
  std::vector<Constant> constants_;
  int constant_count_ = 0;
  Names field_names_;
  std::vector<Lookup> lookups_;
  bool is_inline_;
  bool has_mesh_;
  bool uses_depth_ = false;
  int depth_ = 0;
  std::size_t characters_ = 0;
};

}  // namespace hugoniot
