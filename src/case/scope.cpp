#include "case/scope.hpp"

#include <cmath>
#include <numbers>

#include "base/error.hpp"
#include "case/limits.hpp"
#include "case/schema.hpp"
#include "case/sections.hpp"
#include "data/function_table.hpp"
#include "data/raster_file.hpp"

namespace hugoniot {
namespace {

bool is_reserved_name(const std::string& name) {
  return find_name({"x", "y", "z", "t", "pi"}, name) >= 0;
}

}  // namespace

Scope::Scope(const Entry& root, const Chart& chart, const Names& unknowns,
             const std::filesystem::path& folder)
    : chart_(chart), folder_(folder), has_mesh_(root.require("domain").find("mesh").has_value()) {
  built_in_["pi"] = make_number(std::numbers::pi);
  built_in_["t"] = make_symbol(Node::Kind::time, 0);
  for (int axis = 0; axis < dim(); ++axis) {
    built_in_[axis_names[axis]] = make_symbol(Node::Kind::coordinate, axis);
  }
  for (int k = 0; k < std::ssize(unknowns); ++k) {
    built_in_[unknowns[k]] = make_symbol(Node::Kind::unknown, k);
  }
  declare(root, "constants", Role::constant);
  constant_count_ = static_cast<int>(named_.size());
  declare(root, "definitions", Role::definition);
  declare(root, "fields", Role::field);
  declare(root, "series", Role::series);
  read_tables(root, folder);
  // The other names may use the equation's variables, which are not known yet.
  for (auto& [name, named] : named_) {
    if (named.role == Role::constant) read(name, named);
  }
}

void Scope::read_all() {
  for (auto& [name, named] : named_) read(name, named);
}

void Scope::add_variables(const Variables& variables) {
  for (const auto& [name, column] : variables.shown()) {
    if (!built_in_.contains(name)) variables_[name] = make_symbol(Node::Kind::unknown, column);
  }
  // A field that the case declares stands for itself.
  for (const std::string& name : names_of(variables.fields)) {
    if (named_.contains(name) && named_.at(name).role == Role::field) variables_.erase(name);
  }
  read_all();
}

void Scope::add_derived(const Entry& table) {
  for (const std::string& name : table.keys()) {
    const Entry entry = table.require(name);
    // A definition is shown under its own name by naming it.
    if (named_.contains(name) && entry.as_text() == name) continue;
    check_new_name(entry, name);
    named_.emplace(name, Named{entry, Role::definition, nullptr});
    used_.insert(name);
  }
}

void Scope::read_tables(const Entry& root, const std::filesystem::path& folder) {
  const auto section = root.find("tables");
  if (!section) return;
  for (const std::string& name : section->keys()) {
    const Entry entry = section->require(name);
    check_new_name(entry, name);
    if (find_operation(name) != nullptr) entry.reject("a function has this name already");
    const auto table = load_table(entry, *this, folder);
    const int number = table_numbers_[name] = constant_count_ + static_cast<int>(lookups_.size());
    lookups_.push_back({entry, "", table});
    const std::string code = fmt::format(
        "hugoniot::Table<{}>{{{{hugoniot::lookup::table_at({{3}}, {})}}}}({})", table->inputs(),
        number, std::string_view("{0}, {1}, {2}").substr(0, 5 * table->inputs() - 2));
    tables_[name] = std::make_shared<const Operation>(Operation{
        "table", table->inputs(), code, [table](const double* x) { return table->at(x); }, table});
  }
}

int Scope::table_for_header(const Entry& header, const std::string& name, int inputs) {
  if (!tables_.contains(name)) {
    header.reject(fmt::format(
        R"(the header looks up '{0}', so [tables] needs {0} = {{ file = "..." }})", name));
  }
  const int number = table_numbers_.at(name);
  if (tables_.at(name)->arity != inputs) {
    lookups_[number - constant_count_].entry.reject(
        fmt::format("has {} variables, and the header gives it {}; choose its 'columns'",
                    tables_.at(name)->arity, inputs));
  }
  return number;
}

void Scope::check_new_name(const Entry& entry, const std::string& name) const {
  if (!is_identifier(name)) {
    entry.reject("a name is made of letters, digits and _, with no digit first");
  }
  if (is_reserved_name(name) || built_in_.contains(name) || named_.contains(name) ||
      tables_.contains(name)) {
    entry.reject(fmt::format("the name '{}' already has a meaning in expressions", name));
  }
}

void Scope::declare(const Entry& root, const std::string& section, Role role) {
  const auto table = root.find(section);
  if (!table) return;
  const Names names = table->keys();
  if (names.size() > limits::named_values) {
    table->reject(
        fmt::format("has {} names, over the limit of {}", names.size(), limits::named_values));
  }
  for (const std::string& name : names) {
    const Entry entry = table->require(name);
    if (role == Role::field && is_medium(entry) && has_mesh_) continue;
    check_new_name(entry, name);
    named_.emplace(name, Named{entry, role, nullptr});
  }
}

Expression Scope::resolve(const std::string& name) {
  if (const auto found = built_in_.find(name); found != built_in_.end()) return found->second;
  if (const auto found = named_.find(name); found != named_.end()) {
    used_.insert(name);
    return read(name, found->second);
  }
  if (name == "depth" && has_mesh_) {
    uses_depth_ = true;
    return make_symbol(Node::Kind::depth, 0);
  }
  if (const auto found = variables_.find(name); found != variables_.end()) return found->second;
  if (Expression derivative = resolve_derivative(name)) return derivative;
  if (is_reserved_name(name)) {
    fail<ExpressionError>("a {}D domain has no coordinate {}", dim(), name);
  }
  if (find_operation(name) != nullptr || tables_.contains(name)) {
    fail<ExpressionError>("the function {0} needs brackets: {0}(...)", name);
  }
  Names known;
  for (const auto& entry : named_) known.push_back(entry.first);
  for (const auto& entry : built_in_) known.push_back(entry.first);
  for (const auto& entry : variables_) known.push_back(entry.first);
  fail<ExpressionError>("unknown name {}; {}", quote(name), suggest(name, known));
}

/// Resolves a name such as dx_u, for a variable or a field u; else null.
Expression Scope::resolve_derivative(const std::string& name) {
  for (int axis = 0; axis < vector_dim(); ++axis) {
    if (!name.starts_with(fmt::format("d{}_", axis_names[axis]))) continue;
    const std::string of = name.substr(3);
    if (variables_.contains(of)) return make_derivative(axis, variables_.at(of));
    const bool is_unknown = built_in_.contains(of) && built_in_.at(of)->uses.unknowns;
    if (is_unknown || (named_.contains(of) && named_.at(of).role == Role::field)) {
      return make_derivative(axis, resolve(of));
    }
    if (named_.contains(of)) {
      fail<ExpressionError>(
          "only the equation's variables have derivatives; write {} in terms of theirs", name);
    }
  }
  return nullptr;
}

Expression Scope::add_lookup(const Entry& entry, const std::string& series) {
  lookups_.push_back({entry, series});
  const int index = constant_count_ + static_cast<int>(lookups_.size()) - 1;
  if (!series.empty()) return make_symbol(Node::Kind::series, index);
  if (varies_in_time(entry)) return make_raster_by(Node::Kind::time, index);
  if (!is_by_depth(entry)) return make_symbol(Node::Kind::raster, index);
  if (!has_mesh_) entry.require("vertical").reject("only tetrahedra have a depth below the ground");
  uses_depth_ = true;
  return make_raster_by(Node::Kind::depth, index);
}

Expression Scope::add_raster_in_time(const Entry& entry, Mosaic mosaic) {
  lookups_.push_back({entry, "", nullptr, std::make_shared<const Mosaic>(std::move(mosaic))});
  return make_raster_by(Node::Kind::time, constant_count_ + static_cast<int>(lookups_.size()) - 1);
}

bool Scope::varies_in_time(const Entry& rasters) const {
  return std::ranges::any_of(rasters.elements(limits::list_entries), [&](const Entry& entry) {
    if (!entry.is_table()) return false;
    const std::filesystem::path file = folder_ / entry.require("file").text();
    const auto variable = entry.find("variable");
    const std::string name = variable ? variable->text() : "";
    return at_entry(entry, [&] { return has_time_axis(file, name); });
  });
}

bool Scope::is_by_depth(const Entry& raster) {
  const auto vertical = raster.is_table() ? raster.find("vertical") : std::nullopt;
  return vertical && choose(*vertical, {"z", "depth"}) == 1;
}

Expression Scope::meaning_of(const std::string& name, const Named& named) {
  if (named.role == Role::definition) return parse(named.entry);
  if (named.role == Role::series) return add_lookup(named.entry, name);
  if (named.role == Role::constant) {
    const double value = number(named.entry);
    constants_.push_back({name, value});
    return make_symbol(Node::Kind::constant, static_cast<int>(constants_.size()) - 1, value);
  }
  const Expression definition = expression(named.entry);
  if (definition->uses.time) {
    named.entry.reject(std::string("a field varies in space, and cannot depend on t") +
                       (name == "bed" ? "; [[seafloor]] moves the bed of shallow water" : ""));
  }
  field_names_.push_back(name);
  return make_field(static_cast<int>(field_names_.size()) - 1, definition);
}

Expression Scope::field(const Entry& entry, const std::string& name) {
  const auto found = named_.find(name);
  if (found == named_.end() || found->second.role != Role::field) {
    return meaning_of(name, {entry, Role::field, nullptr});
  }
  return resolve(name);
}

Expression Scope::read(const std::string& name, Named& named) {
  if (named.meaning) return named.meaning;
  if (named.being_read) fail<ExpressionError>("'{}' is defined in terms of itself", name);
  if (++depth_ > limits::nesting) {
    named.entry.reject(
        fmt::format("names refer to one another deeper than the limit of {}", limits::nesting));
  }
  named.being_read = true;
  named.meaning = meaning_of(name, named);
  --depth_;
  return named.meaning;
}

Expression Scope::parse(const Entry& entry) {
  if (const auto value = entry.as_number()) {
    if (!std::isfinite(*value)) {
      entry.reject(fmt::format("expected a finite number, not {}", *value));
    }
    return make_number(*value);
  }
  const auto is_raster = [](const Entry& each) { return each.is_table() && each.find("file"); };
  if (std::ranges::any_of(entry.elements(limits::list_entries), is_raster)) {
    return add_lookup(entry, "");
  }
  const auto text = entry.as_text();
  if (!text) entry.reject_type("a number or an expression in quotes");
  characters_ += text->size();
  if (characters_ > limits::expression_characters) {
    entry.reject(
        fmt::format("the case's expressions are longer than the limit of {} characters in all",
                    limits::expression_characters));
  }
  try {
    return parse_expression(
        *text, [this](const std::string& name) { return resolve(name); }, tables_);
  } catch (const ExpressionError& error) {
    entry.reject(error.what());
  }
}

Expression Scope::expression(const Entry& entry, Uses allowed) {
  Expression result = parse(entry);
  if (result->uses.place && !allowed.place) entry.reject("this cannot depend on x, y, z or t");
  if (result->uses.fields && !allowed.fields) entry.reject("this cannot depend on a field");
  if ((result->uses.derivatives & ~allowed.derivatives) != 0) {
    entry.reject(allowed.derivatives == 0
                     ? "this cannot depend on a derivative"
                     : "this can depend only on derivatives along its own axis");
  }
  if (result->uses.unknowns && !allowed.unknowns) {
    entry.reject(fmt::format("this cannot depend on the unknowns, as '{:.60}' does",
                             entry.as_text().value_or("it")));
  }
  return result;
}

Expression Scope::of_state(const Entry& entry, bool derivatives) {
  Expression result = expression(
      entry,
      {.place = true, .unknowns = true, .fields = true, .derivatives = derivatives ? ~0U : 0});
  refuse_shadowing(entry, result);
  return result;
}

/// Refuses an expression that uses a name of the case's which a variable has too.
void Scope::refuse_shadowing(const Entry& entry, const Expression& expression) const {
  std::set<Expression> parts;
  for (std::vector<Expression> open{expression}; !open.empty();) {
    const Expression next = std::move(open.back());
    open.pop_back();
    if (!parts.insert(next).second || next->kind == Node::Kind::field) continue;
    open.insert(open.end(), next->operands.begin(), next->operands.end());
  }
  for (const auto& [name, named] : named_) {
    if (!variables_.contains(name) || !parts.contains(named.meaning)) continue;
    entry.reject(fmt::format("'{}' is a variable of the equation, and also {}; rename the latter",
                             name, named.entry.path()));
  }
}

double Scope::number(const Entry& entry) {
  const double value = expression(entry, {})->value;
  if (!std::isfinite(value)) entry.reject(fmt::format("this is {}, not a finite number", value));
  return value;
}

double Scope::positive_number(const Entry& entry) {
  const double value = number(entry);
  if (value <= 0) entry.reject(fmt::format("must be positive, not {}", value));
  return value;
}

std::int64_t Scope::integer(const Entry& entry, std::int64_t lowest, std::int64_t highest) {
  const double value = number(entry);
  const double whole = std::round(value);
  // An expression such as "0.3 * 100" may miss its whole number by rounding.
  if (std::abs(value - whole) > 1e-14 * std::abs(whole) || whole < static_cast<double>(lowest) ||
      whole > static_cast<double>(highest)) {
    entry.reject(
        fmt::format("must be a whole number from {} to {}, not {}", lowest, highest, value));
  }
  return static_cast<std::int64_t>(whole);
}

std::vector<Entry> Scope::per_axis(const Entry& entry) const {
  std::vector<Entry> elements = entry.elements(limits::list_entries);
  if (std::ssize(elements) != dim()) {
    entry.reject(
        fmt::format("a {0}D domain needs a list of {0}, not of {1}", dim(), elements.size()));
  }
  return elements;
}

Position Scope::position(const Entry& entry) {
  Position result{};
  const std::vector<Entry> elements = per_axis(entry);
  for (int axis = 0; axis < dim(); ++axis) result[axis] = number(elements[axis]);
  return result;
}

void Scope::check_names_are_used(const Names& fields_of_equation) const {
  Names in_file;
  for (const auto& [name, named] : named_) {
    if (named.role == Role::field && !used_.contains(name)) {
      named.entry.reject(
          "neither the equation nor an expression uses this field" +
          (fields_of_equation.empty() ? "" : "; " + suggest(name, fields_of_equation)));
    }
    if (!named.entry.added_by_setting()) in_file.push_back(name);
  }
  for (const auto& [name, named] : named_) {
    if (!named.entry.added_by_setting() || used_.contains(name)) continue;
    named.entry.reject("the case neither has nor uses this name; " + suggest(name, in_file));
  }
}

}  // namespace hugoniot
