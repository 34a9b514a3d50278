#include "products/formula.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <sstream>

#include "base/error.hpp"

namespace hugoniot::products {
namespace {

struct Indexed {
  std::string name;
  /// Two letters for a matrix, or none for a scalar.
  std::string indices;
};

class StatementParser {
 public:
  explicit StatementParser(std::string text) : result_{std::move(text), "", {}} {}

  Statement parse() && {
    target_ = name_with_indices();
    if (target_.indices.empty()) expect("two indices such as [ij]");
    result_.target = target_.name;
    const double sign = take("-=") ? -1 : 1;
    if (sign < 0 || take("+=")) {
      result_.summands.push_back({.matrices = {{target_.name}}});
    } else if (!take("=")) {
      expect("=, += or -=");
    }
    while (add_summand(sign), !rest().empty()) {
      if (rest()[0] != '+' && rest()[0] != '-') expect("a factor, + or -");
    }
    return std::move(result_);
  }

 private:
  std::string_view rest() {
    at_ = std::min(result_.text.find_first_not_of(" \t\r", at_), result_.text.size());
    return std::string_view(result_.text).substr(at_);
  }

  bool take(std::string_view word) {
    if (!rest().starts_with(word)) return false;
    at_ += word.size();
    return true;
  }

  [[noreturn]] void expect(std::string_view what) {
    reject(result_,
           fmt::format("expected {} at {}", what, rest().empty() ? "the end" : quote(rest())));
  }

  bool is_at_factor() {
    return !rest().empty() &&
           (rest()[0] == '.' || identifier_characters.find(rest()[0]) != std::string::npos);
  }

  Indexed name_with_indices() {
    Indexed found{std::string(rest().substr(0, rest().find_first_not_of(identifier_characters))),
                  ""};
    if (!is_identifier(found.name)) expect("a name");
    at_ += found.name.size();
    if (!take("[")) return found;
    found.indices = {index()};
    take(",");
    found.indices += index();
    if (!take("]")) expect("] after two indices, of one letter each,");
    if (found.indices[0] == found.indices[1]) reject(result_, found.name + " has one index twice");
    return found;
  }

  char index() {
    if (rest().empty() || std::isalpha(static_cast<unsigned char>(rest()[0])) == 0) {
      expect("two indices, of one letter each,");
    }
    return result_.text[at_++];
  }

  double number() {
    double value = 0;
    const std::string_view text = rest();
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc{}) expect("a finite number");
    at_ += end - text.data();
    return value;
  }

  void add_summand(double sign) {
    Summand summand{sign};
    if (!take("+") && take("-")) summand.number = -sign;
    std::vector<Indexed> matrices;
    do {  // NOLINT(cppcoreguidelines-avoid-do-while)
      if (!is_at_factor()) expect("a factor");
      if (!is_identifier(rest().substr(0, 1))) {
        summand.number *= number();
      } else if (Indexed next = name_with_indices(); next.indices.empty()) {
        summand.scalars.push_back(next.name);
      } else {
        matrices.push_back(std::move(next));
      }
    } while (take("*") || is_at_factor());
    summand.matrices = in_order(std::move(matrices));
    result_.summands.push_back(std::move(summand));
  }

  /// Orders and transposes the factors, following the indices from the target's first to its
  /// second.
  std::vector<Factor> in_order(std::vector<Indexed> matrices) const {
    std::vector<Factor> chain;
    std::string passed(1, target_.indices[0]);
    while (!matrices.empty()) {
      const auto has_last = [&](const Indexed& matrix) {
        return matrix.indices.find(passed.back()) != std::string::npos;
      };
      if (std::ranges::count_if(matrices, has_last) != 1) reject_index(passed.back());
      const auto next = std::ranges::find_if(matrices, has_last);
      chain.push_back({next->name, next->indices[1] == passed.back()});
      passed += next->indices[chain.back().is_transposed ? 0 : 1];
      matrices.erase(next);
      if ((passed.back() == target_.indices[1]) != matrices.empty()) reject_index(passed.back());
    }
    return chain;
  }

  [[noreturn]] void reject_index(char index) const {
    reject(result_, fmt::format("the factors do not form a product at the index {}; those of the "
                                "result occur once in a term, and all others twice",
                                index));
  }

  Statement result_;
  std::size_t at_ = 0;
  Indexed target_;
};

}  // namespace

std::vector<Statement> parse_formula(const std::string& formula) {
  std::string lines = formula;
  std::ranges::replace(lines, ';', '\n');
  std::vector<Statement> statements;
  std::istringstream stream(lines);
  for (std::string line; std::getline(stream >> std::ws, line);) {
    statements.push_back(StatementParser(line).parse());
  }
  if (statements.empty()) fail<InputError>("the formula is empty");
  return statements;
}

void reject(const Statement& statement, std::string_view cause) {
  fail<InputError>("in {}: {}", quote(statement.text), cause);
}

}  // namespace hugoniot::products
