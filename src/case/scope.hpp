#pragma once

#include <map>
#include <set>

#include "case/case.hpp"
#include "case/document.hpp"
#include "data/mosaic.hpp"

namespace hugoniot {

/// The names that a case's expressions may use, and the reading of numbers and expressions.
class Scope {
 public:
  /// Declares the names of [constants], [definitions], [fields], [series] and [tables]. The
  /// unknowns are those of an inline equation, and files are sought from `folder`.
  Scope(const Entry& root, const Chart& chart, const Names& unknowns,
        const std::filesystem::path& folder);

  /// Lets expressions name the equation's variables, and reads all names that are still unread.
  void add_variables(const Variables& variables);
  /// Adds the names of `output.derived`, which are then like definitions.
  void add_derived(const Entry& table);

  /// Returns whether an entry of [fields] is the table of a volume, which declares no name.
  static bool is_medium(const Entry& entry) { return entry.is_table() && !entry.find("file"); }

  /// Returns whether a raster's third axis is the depth below the ground.
  static bool is_by_depth(const Entry& raster);

  const Chart& chart() const { return chart_; }
  int dim() const { return chart_.dim; }
  /// Returns the number of a vector's components.
  int vector_dim() const { return chart_.vector_dim(); }
  bool uses_depth() const { return uses_depth_; }
  const std::vector<Constant>& constants() const { return constants_; }

  Expression expression(const Entry& entry, Uses allowed = {.place = true, .fields = true});

  /// Reads an expression that may use the variables, and with `derivatives` their derivatives.
  Expression of_state(const Entry& entry, bool derivatives);

  /// Returns the number among the lookups of the table of that name, which a header declares.
  int table_for_header(const Entry& header, const std::string& name, int inputs);
  const TableOperations& tables() const { return tables_; }

  /// Returns the named field, and defines it from `entry` if [fields] did not declare it.
  Expression field(const Entry& entry, const std::string& name);
  std::string name_of_field(const Expression& field) const { return field_names_[field->index]; }

  /// A table that names a file, which is read once the domain is known.
  struct Lookup {
    Entry entry;
    /// The name of the series; empty for a raster or a table.
    std::string series;
    /// A table, which is read at once.
    std::shared_ptr<const FunctionTable> table{};
    /// A raster that is ready, since the case has computed it.
    std::shared_ptr<const Mosaic> mosaic{};
  };

  /// Returns the expression of a raster in x, y and t that the case has computed from an entry.
  Expression add_raster_in_time(const Entry& entry, Mosaic mosaic);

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
  void check_new_name(const Entry& entry, const std::string& name) const;
  void read_tables(const Entry& root, const std::filesystem::path& folder);
  void read_all();
  void refuse_shadowing(const Entry& entry, const Expression& expression) const;
  Expression resolve_derivative(const std::string& name);
  Expression meaning_of(const std::string& name, const Named& named);
  Expression add_lookup(const Entry& entry, const std::string& series);
  bool varies_in_time(const Entry& rasters) const;
  Expression resolve(const std::string& name);
  Expression read(const std::string& name, Named& named);
  Expression parse(const Entry& entry);

  Chart chart_;
  std::filesystem::path folder_;
  std::map<std::string, Expression> built_in_;
  /// The variables of an equation from a header. A name that the case declares hides one.
  std::map<std::string, Expression> variables_;
  std::map<std::string, Named> named_;
  TableOperations tables_;
  std::map<std::string, int> table_numbers_;
  std::set<std::string> used_;
  std::vector<Constant> constants_;
  int constant_count_ = 0;
  Names field_names_;
  std::vector<Lookup> lookups_;
  bool has_mesh_;
  bool uses_depth_ = false;
  int depth_ = 0;
  std::size_t characters_ = 0;
};

}  // namespace hugoniot
