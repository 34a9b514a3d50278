#include "case/document.hpp"

// Without this, toml++ would write 0.9 as 0.90000000000000002.
#define TOML_FLOAT_CHARCONV 1
#include <toml++/toml.h>

#include <algorithm>
#include <sstream>

#include "base/error.hpp"
#include "base/files.hpp"
#include "case/limits.hpp"

namespace hugoniot {

struct Entry::Source {
  std::string file;
  toml::table root;
  Names set_paths;
  Names added_paths;
  Names keyword_paths;

  void remove(const Names& path);
  void overlay(const toml::table& keywords);
  void apply(const std::string& setting);
};

namespace {

toml::node& node_of(void* node) { return *static_cast<toml::node*>(node); }

toml::table& table_of(const Entry& entry, void* node) {
  if (!entry.is_table()) entry.reject_type("a table");
  return *node_of(node).as_table();
}

bool lies_within(std::string_view path, const Names& prefixes) {
  return std::ranges::any_of(prefixes, [path](const std::string& prefix) {
    return path == prefix || path.starts_with(prefix + ".") || path.starts_with(prefix + "[");
  });
}

/// Returns the position of the last character of the comment or string that begins at `start`.
std::size_t end_of_text(std::string_view text, std::size_t start) {
  const char closing = text[start] == '#' ? '\n' : text[start];
  std::size_t at = start + 1;
  while (at < text.size() && text[at] != closing) at += closing == '"' && text[at] == '\\' ? 2 : 1;
  return closing == '\n' ? at - 1 : at;
}

/// toml++ bounds the nesting of values, but overflows the stack on a key of very many parts.
void limit_dotted_keys(std::string_view text, const std::string& file) {
  int dots = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '#' || text[i] == '"' || text[i] == '\'') {
      i = end_of_text(text, i);
    } else if (text[i] == '\n' || text[i] == '=' || text[i] == ',') {
      dots = 0;
    } else if (text[i] == '.' && ++dots >= limits::nesting) {
      fail<InputError>("{}:{}: a key is nested deeper than the limit of {}", file,
                       1 + std::ranges::count(text.substr(0, i), '\n'), limits::nesting);
    }
  }
}

std::string line_of(const std::string& text, std::size_t number) {
  std::istringstream lines(text);
  std::string line;
  for (std::size_t i = 0; i < number; ++i) std::getline(lines, line);
  return line.substr(0, line.find_first_of({'\r', '\0'}));
}

toml::table parse_text(const std::string& text, const std::string& file) {
  limit_dotted_keys(text, file);
  try {
    return toml::parse(text, file);
  } catch (const toml::parse_error& error) {
    const auto line = error.source().begin.line;
    fail<InputError>("{}:{}: {} is not valid TOML. {}", file, line, quote(line_of(text, line)),
                     error.description());
  }
}

/// Parses a setting's value into a table with the single key "value".
toml::table parse_value(const std::string& text) {
  try {
    limit_dotted_keys(text, "--set");
    toml::table parsed = toml::parse("value = " + text);
    if (parsed.size() == 1) return parsed;
  } catch (const std::runtime_error&) {  // NOLINT(bugprone-empty-catch): then it is a string
  }
  return toml::table{{"value", text}};
}

/// Returns the child that a path component names, and creates an empty table for an absent key.
toml::node* descend(toml::node& parent, const toml::path_component& part) {
  if (part.type() == toml::path_component_type::array_index) {
    return parent.is_array() ? parent.as_array()->get(part.index()) : nullptr;
  }
  if (!parent.is_table()) return nullptr;
  return &parent.as_table()->emplace<toml::table>(part.key()).first->second;
}

std::string type_name(const toml::node& node) {
  if (node.is_array()) return "a list";
  if (node.is_table()) return "a table";
  if (node.is_string()) return "the text " + quote(node.as_string()->get());
  if (node.is_number()) return "a number";
  return node.is_boolean() ? "true or false" : "a date or time";
}

void rename_files_in(toml::node& node,
                     const std::function<std::string(const std::string&)>& rename) {
  if (toml::array* list = node.as_array()) {
    for (toml::node& element : *list) rename_files_in(element, rename);
  }
  if (!node.is_table()) return;
  for (auto&& [key, value] : *node.as_table()) {
    if (auto* text = value.as_string(); text != nullptr && key == "file") *text = rename(**text);
    rename_files_in(value, rename);
  }
}

}  // namespace

void Entry::Source::remove(const Names& path) {
  toml::table* parent = path.size() > 1 ? root[path[0]].as_table() : &root;
  if (parent != nullptr) parent->erase(path.back());
}

// A copied node has no line number, so no keyword is mistaken for a value from the file.
void Entry::Source::overlay(const toml::table& keywords) {
  for (const auto& [section, given] : keywords) {
    toml::table* existing = root[section].as_table();
    if (existing == nullptr || !given.is_table()) {
      root.insert_or_assign(section, given);
      keyword_paths.emplace_back(section.str());
      continue;
    }
    for (const auto& [key, value] : *given.as_table()) {
      keyword_paths.push_back(fmt::format("{}.{}", section.str(), key.str()));
      if (!existing->contains(key)) added_paths.push_back(keyword_paths.back());
      existing->insert_or_assign(key, value);
    }
  }
}

void Entry::Source::apply(const std::string& setting) {
  const std::size_t equals = setting.find('=');
  std::string name = setting.substr(0, equals);
  std::erase(name, ' ');
  limit_dotted_keys(name, "--set");
  const toml::path path(name);
  if (equals == std::string::npos || path.size() < 2) {
    fail<InputError>("--set {}: expected section.key=VALUE", quote(setting));
  }
  set_paths.push_back(path.str());
  if (!root.at_path(path)) added_paths.push_back(path.str());

  toml::node* parent = &root;
  for (std::size_t i = 0; parent != nullptr && i + 1 < path.size(); ++i) {
    parent = descend(*parent, path[i]);
  }
  const toml::path_component& last = path[path.size() - 1];
  if (parent == nullptr || descend(*parent, last) == nullptr) {
    fail<InputError>(
        "--set {}: {} has no such place: only a table has keys, and a list has the entries [0], "
        "[1] and so on that it was given",
        name, file);
  }
  const toml::table value = parse_value(setting.substr(equals + 1));
  if (toml::array* list = parent->as_array()) {
    list->replace(list->begin() + static_cast<std::ptrdiff_t>(last.index()), *value.get("value"));
  } else {
    parent->as_table()->insert_or_assign(last.key(), *value.get("value"));
  }
}

Entry::Entry(const Source& source, void* node, std::string path, int line)
    : source_(&source), node_(node), path_(std::move(path)), line_(line) {}

Entry Entry::child(void* node, std::string path) const {
  const auto line = static_cast<int>(node_of(node).source().begin.line);
  return {*source_, node, std::move(path), line > 0 ? line : line_};
}

std::string Entry::origin() const {
  if (lies_within(path_, source_->set_paths)) {
    return fmt::format("{}: --set {}", source_->file, path_);
  }
  if (lies_within(path_, source_->keyword_paths)) return fmt::format("{:.200}", path_);
  const std::string place = line_ > 0 ? fmt::format("{}:{}", source_->file, line_) : source_->file;
  return path_.empty() ? place : fmt::format("{}: {:.200}", place, path_);
}

void Entry::reject(const std::string& problem) const {
  fail<InputError>("{}: {}", origin(), problem);
}

void Entry::reject_type(std::string_view expected) const {
  reject(fmt::format("expected {}, not {}", expected, type_name(node_of(node_))));
}

bool Entry::added_by_setting() const { return lies_within(path_, source_->added_paths); }

std::optional<double> Entry::as_number() const {
  if (const auto* whole = node_of(node_).as_integer()) return static_cast<double>(whole->get());
  return node_of(node_).value_exact<double>();
}

std::optional<std::string> Entry::as_text() const {
  return node_of(node_).value_exact<std::string>();
}

std::string Entry::text() const {
  const auto found = as_text();
  if (!found) reject_type("text in quotes");
  return *found;
}

bool Entry::is_table() const { return node_of(node_).is_table(); }
bool Entry::is_list() const { return node_of(node_).is_array(); }

std::vector<Entry> Entry::elements(std::size_t limit) const {
  toml::array* list = node_of(node_).as_array();
  if (list == nullptr) return {*this};
  if (list->size() > limit) {
    reject(fmt::format("has {} entries, over the limit of {}", list->size(), limit));
  }
  std::vector<Entry> result;
  for (toml::node& element : *list) {
    result.push_back(child(&element, fmt::format("{}[{}]", path_, result.size())));
  }
  return result;
}

bool Entry::truth() const {
  const auto value = node_of(node_).value_exact<bool>();
  if (!value) reject_type("true or false");
  return *value;
}

Names Entry::keys() const {
  Names names;
  for (const auto& [key, value] : table_of(*this, node_)) names.emplace_back(key.str());
  return names;
}

std::optional<Entry> Entry::find(const std::string& key) const {
  toml::node* found = table_of(*this, node_).get(key);
  if (found == nullptr) return std::nullopt;
  return child(found, path_.empty() ? key : path_ + "." + key);
}

Entry Entry::require(const std::string& key) const {
  const auto found = find(key);
  if (found) return *found;
  reject(path_.empty() ? fmt::format("the section [{}] is missing", key)
                       : fmt::format("the key '{}' is missing", key));
}

Entry Entry::get_or(const std::string& key, const Scalar& fallback) const {
  if (!find(key)) assign(key, fallback);
  return require(key);
}

Entry Entry::get_or_list(const std::string& key, const std::vector<Scalar>& fallback) const {
  toml::array list;
  for (const Scalar& element : fallback) {
    std::visit([&](const auto& value) { list.push_back(value); }, element);
  }
  table_of(*this, node_).insert(key, std::move(list));
  return require(key);
}

Entry Entry::get_or_table(const std::string& key) const {
  table_of(*this, node_).emplace<toml::table>(key);
  return require(key);
}

void Entry::assign(const std::string& key, const Scalar& value) const {
  std::visit([&](const auto& plain) { table_of(*this, node_).insert_or_assign(key, plain); },
             value);
}

void Entry::erase(const std::string& key) const { table_of(*this, node_).erase(key); }

Document::Document(const CaseSource& source) : source_(std::make_shared<Entry::Source>()) {
  source_->file = source.file.empty() ? "the case" : source.file.string();
  if (!source.file.empty()) {
    source_->root = parse_text(read_input_file(source.file, limits::case_bytes), source_->file);
  }
  if (source.keywords.size() > limits::case_bytes) {
    fail<InputError>("the keywords are over the limit of {}", format_bytes(limits::case_bytes));
  }
  for (const Names& path : source.removed) source_->remove(path);
  source_->overlay(parse_text(source.keywords, "the keywords"));
  for (const std::string& setting : source.settings) source_->apply(setting);
}

void Document::rename_files(const std::function<std::string(const std::string&)>& rename) const {
  rename_files_in(source_->root, rename);
}

Entry Document::root() const { return {*source_, static_cast<toml::node*>(&source_->root), "", 0}; }

std::string Document::text(const Names& sections) const {
  std::ostringstream text;
  for (const std::string& name : sections) {
    const toml::node* section = source_->root.get(name);
    if (section == nullptr) continue;
    toml::table alone;
    alone.insert(name, *section);
    if (toml::table* spelled_out = alone[name].as_table()) spelled_out->is_inline(false);
    if (toml::array* list = alone[name].as_array()) {
      // An empty list would be written as a key of the section before.
      if (list->empty()) continue;
      for (toml::node& each : *list) each.as_table()->is_inline(false);
    }
    text << '\n' << toml::toml_formatter(alone, toml::format_flags::allow_unicode_strings) << '\n';
  }
  return std::move(text).str();
}

std::map<std::string, std::string> Document::settings() const {
  std::map<std::string, std::string> all;
  const auto add = [&](const std::string& path, const toml::node& value) {
    std::ostringstream text;
    text << toml::toml_formatter(value, toml::format_flags::allow_unicode_strings);
    all[path] = std::move(text).str();
  };
  for (const auto& [section, node] : source_->root) {
    if (!node.is_table()) {
      add(std::string(section.str()), node);
      continue;
    }
    for (const auto& [key, value] : *node.as_table()) {
      add(fmt::format("{}.{}", section.str(), key.str()), value);
    }
  }
  return all;
}

}  // namespace hugoniot
