#include "case/expression.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "case/emitter.hpp"

namespace hugoniot {
namespace {

/// Knows one constant, a = 3, and the coordinate x.
Expression parse(const std::string& text) {
  return parse_expression(text, [](const std::string& name) {
    if (name == "a") return make_symbol(Node::Kind::constant, 0, 3);
    if (name == "x") return make_symbol(Node::Kind::coordinate, 0);
    throw ExpressionError("unknown name");
  });
}

double value(const std::string& text) { return parse(text)->value; }

std::string error_of(const std::string& text) {
  try {
    parse(text);
  } catch (const ExpressionError& error) {
    return error.what();
  }
  return "";
}

TEST(Expression, IsMathematicsRatherThanCpp) {
  EXPECT_EQ(value("1/2"), 0.5);
  EXPECT_EQ(value("-a^2"), -9);
  EXPECT_EQ(value("-2**2"), -4);
  EXPECT_EQ(value("2^3^2"), 512);
  EXPECT_EQ(value("2^-1"), 0.5);
  EXPECT_EQ(value("2 * a ** 2"), 18);
  EXPECT_EQ(value("8 - 3 - 2"), 3);
  EXPECT_EQ(value("8 / 4 / 2"), 1);
  EXPECT_EQ(value("010 + .5 + 1.e1 + 1E-1"), 20.6);
  EXPECT_EQ(value("mod(-1, a)"), 2);
}

TEST(Expression, ComparisonsChain) {
  EXPECT_EQ(value("1 < a < 2"), 0);
  EXPECT_EQ(value("4 >= a > 2"), 1);
}

TEST(Expression, LogicBindsAsInC) {
  EXPECT_EQ(value("1 || 0 && 0"), 1);
  EXPECT_EQ(value("!(a == 3) || a != 3"), 0);
  EXPECT_EQ(value("a < 1 ? 10 : a < 4 ? 20 : 30"), 20);
  EXPECT_EQ(value("(a > 1) + (a > 2)"), 2);
}

TEST(Expression, MinAndMaxTakeManyArgumentsAndKeepNan) {
  EXPECT_EQ(value("max(1, 7, a, 2)"), 7);
  EXPECT_TRUE(std::isnan(value("min(sqrt(-1), 1)")));
  EXPECT_TRUE(std::isnan(value("max(1, sqrt(-1))")));
}

TEST(Expression, MistakesAreNamed) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"0.4x", "a product needs its *"},
      {"1 +", "at the end"},
      {"(1", "expected ')'"},
      {"1)", "character 2"},
      {"", "at the end"},
      {"0,5", "decimals are written with a point"},
      {"x = 1", "equality is written =="},
      {"sni(x)", "did you mean 'sin'"},
      {"atan2(1)", "takes 2 arguments, not 1"},
      {"1 ? 2", "expected ':'"},
      {"1e999", "range of double"},
      {"1; return 2", "expected an operator"}};
  for (const auto& [text, message] : cases) {
    EXPECT_NE(error_of(text).find(message), std::string::npos) << text << ": " << error_of(text);
  }
}

TEST(Expression, DepthIsLimited) {
  EXPECT_NE(error_of(std::string(50000, '(')).find("limit of 64"), std::string::npos);
  EXPECT_NE(error_of(std::string(50000, '-')).find("limit of 64"), std::string::npos);
  std::string chain = "x";
  for (int i = 0; i < 3000; ++i) chain += "+x";
  EXPECT_NE(error_of(chain).find("limit of 2000"), std::string::npos);
}

TEST(Emitter, ComputesEachValueOnceAndLeavesConstantsToRunTime) {
  Emitter code;
  EXPECT_EQ(code.value(parse("(x - a)^2 + (x - a)")), "v4");
  EXPECT_EQ(code.statements(),
            "    const double v0 = place.x[0];\n"
            "    const double v1 = place.constants[0];\n"
            "    const double v2 = v0 - v1;\n"
            "    const double v3 = v2 * v2;\n"
            "    const double v4 = v3 + v2;\n");
}

}  // namespace
}  // namespace hugoniot
