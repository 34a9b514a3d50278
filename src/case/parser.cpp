// A recursive-descent parser for expressions, with one function for each level of precedence.
#include <cctype>
#include <charconv>
#include <initializer_list>

#include "base/error.hpp"
#include "case/expression.hpp"
#include "case/limits.hpp"

namespace hugoniot {
namespace {

class Parser {
 public:
  Parser(std::string_view text, const Resolver& resolve, const TableOperations& tables)
      : text_(text), resolve_(resolve), tables_(tables) {}

  Expression whole() {
    Expression result = conditional();
    if (!rest().empty()) reject_rest();
    return result;
  }

 private:
  using Tokens = std::initializer_list<std::string_view>;
  using Level = Expression (Parser::*)();

  std::string_view rest() {
    while (at_ < text_.size() && std::isspace(static_cast<unsigned char>(text_[at_])) != 0) ++at_;
    return text_.substr(at_);
  }

  /// Consumes and returns the first of the tokens that matches; returns "" if none does.
  std::string_view take(Tokens tokens) {
    for (const std::string_view token : tokens) {
      if (!rest().starts_with(token)) continue;
      at_ += token.size();
      return token;
    }
    return {};
  }

  bool took(std::string_view token) { return !take({token}).empty(); }

  [[noreturn]] void reject(std::string_view expected, std::string_view advice = "") {
    if (rest().empty()) {
      fail<ExpressionError>("expected {} at the end of {}", expected, quote(text_));
    }
    fail<ExpressionError>("expected {} at character {} of {}, before {}{}", expected, at_ + 1,
                          quote(text_), quote(rest()), advice);
  }

  [[noreturn]] void reject_rest(std::string_view expected = "an operator") {
    const char next = rest().empty() ? ' ' : rest()[0];
    if (next == '(' || std::isalpha(static_cast<unsigned char>(next)) != 0) {
      reject(expected, "; a product needs its *, and logic is written with && || !");
    }
    if (next == ',') reject(expected, "; decimals are written with a point, and lists in [ ]");
    reject(expected, next == '=' ? "; equality is written ==" : "");
  }

  void expect(std::string_view token) {
    if (!took(token)) reject_rest(quote(token));
  }

  Expression nested(Level level) {
    if (++depth_ > limits::nesting) {
      fail<ExpressionError>("the expression is nested deeper than the limit of {}",
                            limits::nesting);
    }
    Expression result = (this->*level)();
    --depth_;
    return result;
  }

  Expression left_to_right(Tokens tokens, Level operand) {
    Expression result = (this->*operand)();
    for (auto token = take(tokens); !token.empty(); token = take(tokens)) {
      result = make_operation(token, {result, (this->*operand)()});
    }
    return result;
  }

  Expression conditional() {
    Expression condition = left_to_right({"||"}, &Parser::conjunction);
    if (!took("?")) return condition;
    const Expression chosen = nested(&Parser::conditional);
    expect(":");
    return make_operation("?", {condition, chosen, nested(&Parser::conditional)});
  }

  Expression conjunction() { return left_to_right({"&&"}, &Parser::equality); }

  Expression equality() { return left_to_right({"==", "!="}, &Parser::comparison); }

  /// As in mathematics, `a < b < c` means `a < b && b < c`.
  Expression comparison() {
    const Tokens tokens{"<=", ">=", "<", ">"};
    Expression left = sum();
    Expression all;
    for (auto token = take(tokens); !token.empty(); token = take(tokens)) {
      const Expression right = sum();
      const Expression holds = make_operation(token, {left, right});
      all = all ? make_operation("&&", {all, holds}) : holds;
      left = right;
    }
    return all ? all : left;
  }

  Expression sum() { return left_to_right({"+", "-"}, &Parser::product); }

  Expression product() { return left_to_right({"*", "/"}, &Parser::signed_power); }

  Expression signed_power() {
    if (took("-")) return make_operation("unary -", {nested(&Parser::signed_power)});
    if (took("+")) return nested(&Parser::signed_power);
    if (took("!")) return make_operation("!", {nested(&Parser::signed_power)});
    Expression base = atom();
    if (take({"^", "**"}).empty()) return base;
    return make_operation("pow", {base, nested(&Parser::signed_power)});
  }

  Expression atom() {
    if (took("(")) {
      Expression inner = nested(&Parser::conditional);
      expect(")");
      return inner;
    }
    const std::string_view ahead = rest();
    if (ahead.find_first_of("0123456789.") == 0) return number();
    const std::string name(ahead.substr(0, ahead.find_first_not_of(identifier_characters)));
    if (name.empty()) reject("a number, a name or '('");
    at_ += name.size();
    return took("(") ? call(name) : resolve_(name);
  }

  Expression number() {
    double value = 0;
    const auto [end, error] =
        std::from_chars(text_.data() + at_, text_.data() + text_.size(), value);
    if (error != std::errc()) reject("a number within the range of double precision");
    at_ = end - text_.data();
    return make_number(value);
  }

  Expression call(const std::string& name) {
    const auto table = tables_.find(name);
    const Operation* function = table != tables_.end() ? table->second.get() : find_operation(name);
    if (function == nullptr) {
      Names known = function_names();
      for (const auto& each : tables_) known.push_back(each.first);
      fail<ExpressionError>("unknown function {}; {}", quote(name), suggest(name, known));
    }
    std::vector<Expression> arguments{nested(&Parser::conditional)};
    while (took(",")) {
      if (arguments.size() == 2 && (name == "min" || name == "max")) {
        arguments = {make_operation(name, arguments)};
      }
      arguments.push_back(nested(&Parser::conditional));
    }
    expect(")");
    if (std::ssize(arguments) != function->arity) {
      fail<ExpressionError>("{} takes {} argument{}, not {}", name, function->arity,
                            function->arity == 1 ? "" : "s", arguments.size());
    }
    if (table != tables_.end()) return make_lookup(table->second, std::move(arguments));
    return make_operation(name, std::move(arguments));
  }

  std::string_view text_;
  const Resolver& resolve_;
  const TableOperations& tables_;
  std::size_t at_ = 0;
  int depth_ = 0;
};

}  // namespace

Expression parse_expression(std::string_view text, const Resolver& resolve,
                            const TableOperations& tables) {
  return Parser(text, resolve, tables).whole();
}

}  // namespace hugoniot
