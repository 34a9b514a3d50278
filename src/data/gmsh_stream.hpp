// The words and numbers of a Gmsh file, as text or binary.
#pragma once

#include <algorithm>
#include <charconv>
#include <cstring>

#include "base/error.hpp"
#include "base/mapped_file.hpp"
#include "base/text.hpp"

namespace hugoniot {

/// A position in the file. It only keeps the last few megabytes in memory.
class GmshStream {
 public:
  GmshStream(std::string name, const MappedFile& file)
      : name_(std::move(name)), file_(file), bytes_(file.bytes().data(), file.bytes().size()) {
    if (bytes_.starts_with("\xEF\xBB\xBF")) at_ = 3;
  }

  void set_binary() { is_binary_ = true; }
  bool is_binary() const { return is_binary_; }

  [[noreturn]] void reject(std::string_view problem) const {
    const auto line = 1 + std::ranges::count(bytes_.substr(0, at_), '\n');
    fail<InputError>("{}{}: {}", name_,
                     is_binary_ ? fmt::format(", byte {}", at_) : fmt::format(":{}", line),
                     problem);
  }

  /// Returns the next word, or "" at the end of the file.
  std::string_view word() {
    constexpr const char* spaces = " \t\r\n";
    const std::size_t first = std::min(bytes_.find_first_not_of(spaces, at_), bytes_.size());
    at_ = std::min(bytes_.find_first_of(spaces, first), bytes_.size());
    return bytes_.substr(first, at_ - first);
  }

  std::string_view rest_of_line() {
    const std::size_t first = at_;
    at_ = std::min(bytes_.find('\n', first), bytes_.size() - 1) + 1;
    return bytes_.substr(first, at_ - first);
  }

  void expect(std::string_view wanted) {
    const std::string_view found = word();
    if (found != wanted) reject_word(found, wanted);
  }

  void skip_past(const std::string& marker) {
    const std::size_t found = bytes_.find(marker, at_);
    if (found == std::string::npos) reject("the file ends without " + marker);
    at_ = found + marker.size();
  }

  /// Reads a number that is written as text, even in a binary file.
  template <class T>
  T written() {
    const std::string_view text = word();
    T value{};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc{} || end != text.data() + text.size()) {
      reject_word(text, std::is_integral_v<T> ? "a whole number" : "a number");
    }
    return value;
  }

  template <class T>
  T next() {
    if (at_ > released_ + (1U << 24U)) {
      file_.release();
      released_ = at_;
    }
    if (!is_binary_) return written<T>();
    if (bytes_.size() - at_ < sizeof(T)) reject_word("", "a number");
    T value{};
    std::memcpy(&value, bytes_.data() + at_, sizeof(T));
    at_ += sizeof(T);
    return value;
  }

  /// Returns a count of items, after checking that the file has at least a byte left for each.
  std::int64_t checked_count(std::int64_t count) const {
    if (count < 0 || static_cast<std::size_t>(count) > bytes_.size() - at_) {
      reject(fmt::format("{} entries are announced, but the file ends before; is it cut short?",
                         count));
    }
    return count;
  }

 private:
  [[noreturn]] void reject_word(std::string_view found, std::string_view wanted) const {
    reject(found.empty() ? fmt::format("the file ends where {} should be; is it cut short?", wanted)
                         : fmt::format("expected {}, not {}", wanted, quote(found)));
  }

  std::string name_;
  const MappedFile& file_;
  std::string_view bytes_;
  std::size_t at_ = 0;
  std::size_t released_ = 0;
  bool is_binary_ = false;
};

}  // namespace hugoniot
