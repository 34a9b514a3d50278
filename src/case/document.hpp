// A case as TOML, with its keywords and settings applied. This hides the TOML library.
#pragma once

#include <cstdint>
#include <functional>
#include <hugoniot/error.hpp>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "base/text.hpp"
#include "case/source.hpp"

namespace hugoniot {

/// A value in a document, which knows where it was given.
class Entry {
 public:
  using Scalar = std::variant<bool, std::int64_t, double, std::string>;

  /// Returns the entry's path, such as "output.line[0].name".
  const std::string& path() const { return path_; }
  /// Returns the prefix for messages, such as "case.toml:12: domain.cells".
  std::string origin() const;
  /// Throws an InputError that begins with the origin.
  [[noreturn]] void reject(const std::string& problem) const;
  [[noreturn]] void reject_type(std::string_view expected) const;
  /// Returns whether a setting added this key, which the file lacks.
  bool added_by_setting() const;

  std::optional<double> as_number() const;
  std::optional<std::string> as_text() const;
  std::string text() const;
  bool truth() const;
  bool is_table() const;
  bool is_list() const;

  /// Returns the elements of a list. Any other value counts as a list of one.
  std::vector<Entry> elements(std::size_t limit) const;

  // The remaining functions apply only to tables.
  Names keys() const;
  std::optional<Entry> find(const std::string& key) const;
  Entry require(const std::string& key) const;

  // Defaults are written into the document, which thus comes to describe the whole run.
  Entry get_or(const std::string& key, const Scalar& fallback) const;
  Entry get_or_list(const std::string& key, const std::vector<Scalar>& fallback) const;
  Entry get_or_table(const std::string& key) const;
  void assign(const std::string& key, const Scalar& value) const;
  void erase(const std::string& key) const;

 private:
  friend class Document;
  struct Source;

  Entry(const Source& source, void* node, std::string path, int line);
  Entry child(void* node, std::string path) const;

  const Source* source_;
  void* node_;
  std::string path_;
  /// The line of the nearest enclosing value that is in the file; 0 for none.
  int line_;
};

/// Calls the function, and puts the entry's origin before the message of any InputError.
template <class Function>
auto at_entry(const Entry& entry, const Function& function) {
  try {
    return function();
  } catch (const InputError& error) {
    entry.reject(error.what());
  }
}

class Document {
 public:
  explicit Document(const CaseSource& source);

  Entry root() const;

  /// Replaces each file that the case names by what `rename` makes of it.
  void rename_files(const std::function<std::string(const std::string&)>& rename) const;

  /// Returns the given sections as TOML, in that order.
  std::string text(const Names& sections) const;

  /// Returns the value of each `section.key` as TOML.
  std::map<std::string, std::string> settings() const;

 private:
  std::shared_ptr<Entry::Source> source_;
};

}  // namespace hugoniot
