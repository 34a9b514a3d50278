// Chains of products against plain loops, through the public interface alone.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <functional>
#include <hugoniot/products.hpp>
#include <numeric>
#include <random>

#include "base/system.hpp"

namespace hugoniot::products {
namespace {

constexpr int batches = 37;
/// In the gaps of the operands, which no chain may touch.
constexpr double gap = 777;

struct Dense {
  int rows;
  int columns;
  std::vector<double> values = std::vector<double>(std::size_t{1} * rows * columns);

  double& at(int i, int j) { return values[i + rows * j]; }
  double at(int i, int j) const { return values[i + rows * j]; }

  Dense transposed_if(bool is_transposed = true) const {
    Dense result{columns, rows};
    for (int n = 0; n < rows * columns; ++n) result.at(n / rows, n % rows) = values[n];
    return is_transposed ? result : *this;
  }
  Dense operator*(const Dense& right) const {
    Dense result{rows, right.columns};
    for (int n = 0; n < rows * right.columns; ++n) {
      for (int k = 0; k < columns; ++k) result.values[n] += at(n % rows, k) * right.at(k, n / rows);
    }
    return result;
  }
  Dense operator*(double factor) const { return Dense{rows, columns}.plus(factor, *this); }
  Dense operator+(const Dense& other) const { return plus(1, other); }
  Dense plus(double factor, const Dense& other) const {
    Dense result = *this;
    for (int n = 0; n < rows * columns; ++n) result.values[n] += factor * other.values[n];
    return result;
  }
};

using Batch = std::map<std::string, Dense>;

/// Small whole numbers make every result exact, in either precision and any order of the sums.
template <class Real>
class Trial {
 public:
  Trial(const Processor& processor, std::mt19937& random)
      : processor_(processor), random_(random) {}

  /// With `has(i, j)` for the entries that are not declared zero.
  void add(const std::string& name, Matrix matrix, const std::function<bool(int, int)>& has = {}) {
    for (int n = 0; has && n < matrix.rows * matrix.columns; ++n) {
      matrix.nonzero.push_back(has(n % matrix.rows, n / matrix.rows));
    }
    const bool is_shared = matrix.access == Access::constant || matrix.access == Access::number;
    for (int batch = 0; batch < batches; ++batch) {
      values_[batch].emplace(name, is_shared && batch > 0 ? values_[0].at(name) : draw(matrix));
    }
    matrices_[name] = std::move(matrix);
  }

  void add_known(const std::string& name, int rows, int columns,
                 const std::function<bool(int, int)>& has = {}) {
    add(name, {rows, columns, Access::constant}, has);
    matrices_[name].nonzero.clear();
    matrices_[name].values = values_[0].at(name).values;
  }

  /// `plain` does to a batch what the formula should.
  void check(const std::string& formula, const std::function<void(Batch&)>& plain) {
    SCOPED_TRACE(formula);
    std::iota(order_.begin(), order_.end(), 0);
    std::ranges::shuffle(order_, random_);
    const auto index = upload(order_);
    std::map<std::string, std::shared_ptr<void>> memory;
    std::map<std::string, Operand> operands;
    for (const auto& [name, matrix] : matrices_) {
      if (matrix.access == Access::number) {
        operands[name].number = values_[0].at(name).at(0, 0);
      } else if (matrix.values.empty()) {
        memory[name] = upload(stored(name));
        const auto* order = static_cast<const int*>(index.get());
        operands[name] = {memory[name].get(), stride_of(matrix),
                          matrix.access == Access::indexed ? order : nullptr};
      }
    }
    Chain(processor_, formula, matrices_, sizeof(Real) == 4 ? Precision::f32 : Precision::f64)
        .run(batches, operands);
    std::ranges::for_each(values_, plain);
    for (const auto& [name, data] : memory) {
      std::vector<Real> found(stored(name).size());
      processor_.copy(found.data(), data.get(), found.size() * sizeof(Real));
      EXPECT_EQ(found, stored(name)) << name;
    }
  }

 private:
  Dense draw(const Matrix& matrix) {
    Dense drawn{matrix.rows, matrix.columns};
    for (std::size_t n = 0; n < drawn.values.size(); ++n) {
      const bool has = matrix.nonzero.empty() || matrix.nonzero[n];
      drawn.values[n] = has ? (1.0 + random_() % 2) * (random_() % 2 == 0 ? 1 : -1) : 0;
    }
    return drawn;
  }

  static int leading_of(const Matrix& matrix) { return std::max(matrix.leading, matrix.rows); }
  static int stride_of(const Matrix& matrix) { return leading_of(matrix) * matrix.columns + 3; }

  std::vector<Real> stored(const std::string& name) const {
    const Matrix& matrix = matrices_.at(name);
    std::vector<Real> all(std::size_t{batches + 1} * stride_of(matrix), gap);
    for (int batch = 0; batch < batches; ++batch) {
      const int first =
          stride_of(matrix) * (matrix.access == Access::indexed ? order_[batch] : batch);
      for (int n = 0; const double value : values_[batch].at(name).values) {
        all[first + n % matrix.rows + n / matrix.rows * leading_of(matrix)] =
            static_cast<Real>(value);
        ++n;
      }
    }
    return all;
  }

  template <class T>
  std::shared_ptr<void> upload(const std::vector<T>& values) const {
    std::shared_ptr<void> memory = processor_.allocate(values.size() * sizeof(T));
    processor_.copy(memory.get(), values.data(), values.size() * sizeof(T));
    return memory;
  }

  const Processor& processor_;
  std::mt19937& random_;
  std::map<std::string, Matrix> matrices_;
  std::vector<Batch> values_{batches};
  std::vector<int> order_ = std::vector<int>(batches);
};

class Products : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    try {
      processor = std::make_unique<Processor>(GetParam());
    } catch (const InputError& reason) {
      const std::string required = environment("HUGONIOT_TEST_REQUIRES").value_or("");
      ASSERT_EQ(required.find(GetParam()), std::string::npos) << reason.what();
      GTEST_SKIP() << reason.what();
    }
  }

  int up_to(int most) { return 1 + static_cast<int>(random() % most); }

  Matrix any_matrix(int rows, int columns, int kinds_of_access) {
    return {rows, columns, static_cast<Access>(up_to(kinds_of_access) - 1), rows + up_to(2) - 1};
  }

  /// Five share a kernel, which saves on compiling.
  template <class Real>
  void check_random_products() {
    Trial<Real> trial(*processor, random);
    std::string formula;
    std::vector<std::pair<bool, bool>> transposes;
    trial.add("alpha", {1, 1, Access::number});
    trial.add("beta", {1, 1, Access::indexed});
    for (int number = 0; number < 5; ++number) {
      const std::array sizes{up_to(30), up_to(18), up_to(20)};
      const auto [m, n, k] = sizes;
      const auto [of_a, of_b] = transposes.emplace_back(number % 2 != 0, number / 2 % 2 != 0);
      trial.add(fmt::format("A{}", number), any_matrix(of_a ? k : m, of_a ? m : k, 3));
      trial.add(fmt::format("B{}", number), any_matrix(of_b ? n : k, of_b ? k : n, 3));
      trial.add(fmt::format("C{}", number), any_matrix(m, n, 2));
      formula += fmt::format("C{0}[ij] = alpha A{0}[{1}] B{0}[{2}] + beta C{0}[ij]\n", number,
                             of_a ? "ki" : "ik", of_b ? "jk" : "kj");
    }
    trial.check(formula, [&](Batch& all) {
      for (int number = 0; const auto& [of_a, of_b] : transposes) {
        const auto of = [&](char name) -> Dense& { return all.at(name + std::to_string(number)); };
        of('C') =
            of('A').transposed_if(of_a) * of('B').transposed_if(of_b) * all.at("alpha").at(0, 0) +
            of('C') * all.at("beta").at(0, 0);
        ++number;
      }
    });
  }

  /// The terms differ in their rows, depths and patterns, and none fills whole tiles.
  template <class Real>
  void check_sums_of_known_products() {
    Trial<Real> trial(*processor, random);
    trial.add_known("K", 61, 23, [](int i, int j) { return j > 0 && (i + 3 * j) % 7 == 0; });
    trial.add_known("L", 23, 61, [](int i, int j) { return j > 9 && j < 30 && (i + j) % 4 == 0; });
    trial.add_known("D", 13, 23);
    trial.add("X", {23, 7}, [](int i, int j) { return i > 4 && j > 0; });
    trial.add("Y", {23, 7, Access::indexed});
    trial.add("A", {7, 7}, [](int i, int j) { return i == j || (i < j && (i + j) % 3 == 0); });
    trial.add("B", {7, 7, Access::constant}, [](int i, int j) { return (i + 2 * j) % 7 < 3; });
    trial.add("a", {1, 1});
    for (const char* name : {"C", "E"}) trial.add(name, {61, 7});
    trial.add("F", {7, 13});
    trial.check(
        "C[ij] = a K[ik] X[kl] A[lj] - 2 L[ki] Y[kl] B[jl] + K[ik] Y[kj]\n"
        "E[ij] += L[ki] X[kl] A[lj] + a L[ki] Y[kj]; F[ji] = D[ik] Y[kj]",
        [](Batch& all) {
          const Dense l = all.at("L").transposed_if();
          const Dense xa = all.at("X") * all.at("A");
          const Dense& y = all.at("Y");
          const double a = all.at("a").at(0, 0);
          all.at("C") = all.at("K") * (xa * a + y) + l * y * all.at("B").transposed_if() * -2;
          all.at("E") = all.at("E") + l * (xa + y * a);
          all.at("F") = (all.at("D") * y).transposed_if();
        });
  }

  std::unique_ptr<Processor> processor;
  std::mt19937 random{2026};  // NOLINT(cert-msc32-c,cert-msc51-cpp)
};

TEST_P(Products, MatchPlainLoopsForRandomShapesAndTransposes) {
  for (int round = 0; round < (GetParam() == "host" || GetParam() == "cuda" ? 3 : 1); ++round) {
    check_random_products<double>();
    check_random_products<float>();
  }
}

TEST_P(Products, ChainsSkipKnownZerosAndReuseTheirMemory) {
  Trial<double> trial(*processor, random);
  trial.add_known("K", 25, 31,
                  [](int i, int j) { return i > 1 && i < 23 && i != 7 && (i * j + j) % 3 == 1; });
  trial.add_known("D", 25, 25);
  trial.add_known("R", 9, 14, [](int i, int j) { return (i + j) % 4 == 0; });
  trial.add("A", {31, 9}, [](int i, int j) { return i > 3 && j < 8; });
  trial.add("B", {9, 9, Access::indexed}, [](int i, int j) { return (i + 2 * j) % 3 == 0; });
  trial.add("C", {25, 9}, [](int i, int /*j*/) { return i < 5; });
  for (const char* name : {"E", "F", "G", "Z"}) trial.add(name, {25, 14});
  trial.add("S", {9, 9});
  trial.check(
      "T[ij] = B[lj] * K[ik] * A[kl]; C[ij] -= 2 D[ik] T[kj] - T[ij]\n"
      "E[i,j] = T[ik] R[kj]; F[ij] = 0.5 - E[ij]; G[ij] = 0 F[ij] + 3 G[ij]; Z[ij] = 0\n"
      "S[ij] = S[ik] S[kj] + S[ji] + S[ij]; S[ij] += A[ki] A[kj]",
      [](Batch& all) {
        const Dense t = all.at("K") * all.at("A") * all.at("B");
        all.at("C") = all.at("C") + all.at("D") * t * -2 + t;
        all.at("E") = t * all.at("R");
        std::ranges::fill(all.at("F").values, 0.5);
        all.at("F") = all.at("F").plus(-1, all.at("E"));
        all.at("G") = all.at("G") * 3;
        all.at("Z") = all.at("Z") * 0;
        Dense& s = all.at("S");
        s = s * s + s.transposed_if() + s + all.at("A").transposed_if() * all.at("A");
      });
}

TEST_P(Products, SumsOfProductsWithKnownFactorsMatchPlainLoops) {
  check_sums_of_known_products<double>();
  check_sums_of_known_products<float>();
}

INSTANTIATE_TEST_SUITE_P(All, Products, testing::Values("host", "cuda", "hip", "openmp", "sycl"),
                         [](const auto& given) { return given.param; });

TEST(Formulas, MistakesAreNamed) {
  const Processor host("host");
  const std::map<std::string, Matrix> matrices{{"A", {3, 4}},
                                               {"B", {4, 4}},
                                               {"C", {3, 4}},
                                               {"K", {4, 4, Access::constant}},
                                               {"Big", {200, 200}}};
  const std::vector<std::pair<std::string, std::string>> mistakes{
      {" ;\n", "is empty"},
      {"C = A", "expected two indices"},
      {"C[ij] A[ij]", "expected =, += or -="},
      {"C[ij] = A[ik] B[kj] +", "expected a factor at the end"},
      {"C[ij] = A[ij] / 2", "expected a factor, + or - at '/ 2'"},
      {"C[ij] = 1e999 A[ij]", "a finite number"},
      {"C[ij] = A[ikl]", "expected ]"},
      {"C[ij] = A[ik] B[lj]", "at the index k"},
      {"C[ij] = A[ij] B[jk]", "at the index j"},
      {"C[ij] = A[ii]", "one index twice"},
      {"C[ij] = A[ik] A[kj]", "runs to 3, but to 4"},
      {"C[ij] = B[ij]", "C is 3 x 4, but a term is 4 x 4"},
      {"C[ij] = A[ik] b[kj]", "there is no b"},
      {"C[ij] = B A[ij]", "B is a matrix, and needs indices"},
      {"K[ij] = B[ij]", "cannot be written"},
      {"c[ij] = A[ij]", "c is neither among the matrices nor used later"},
      {"T[ij] = 1; C[ij] = T[ij]", "no term gives its shape"},
      {"Big[ij] += 1", "split the formula"}};
  for (const auto& [formula, cause] : mistakes) {
    try {
      const Chain chain(host, formula, matrices);
      ADD_FAILURE() << formula;
    } catch (const InputError& error) {
      EXPECT_PRED_FORMAT2(testing::IsSubstring, cause, std::string(error.what()));
    }
  }
}

}  // namespace
}  // namespace hugoniot::products
