#pragma once

#include <map>
#include <set>

#include "case/case.hpp"
#include "case/document.hpp"

namespace hugoniot {

/// The names that a case's expressions may use, and the reading of numbers and expressions.
class Scope {
 public:
  /// Reads [constants] and [definitions]. The unknowns are those of an inline equation.
  Scope(const Entry& root, int dim, const Names& unknowns);

  int dim() const { return dim_; }
  const std::vector<Constant>& constants() const { return constants_; }

  Expression expression(const Entry& entry, Uses allowed = {.place = true});

  /// A finite number, given as such or as an expression of the constants.
  double number(const Entry& entry);
  double positive_number(const Entry& entry);
  std::int64_t integer(const Entry& entry, std::int64_t lowest, std::int64_t highest);

  /// The entries of a list with one for each axis.
  std::vector<Entry> per_axis(const Entry& entry) const;
  Position position(const Entry& entry);

  /// Refuses a name that only a setting brought and nothing uses: it is mistyped.
  void check_settings_are_used() const;

 private:
  struct Named {
    Entry entry;
    bool is_constant = false;
    Expression meaning;
    bool being_read = false;
  };

  void declare(const Entry& root, const std::string& section);
  Expression resolve(const std::string& name);
  Expression read(const std::string& name, Named& named);
  Expression parse(const Entry& entry);

  int dim_;
  std::map<std::string, Expression> built_in_;
  std::map<std::string, Named> named_;
  std::set<std::string> used_;
  std::vector<Constant> constants_;
  int depth_ = 0;
  std::size_t characters_ = 0;
};

}  // namespace hugoniot
