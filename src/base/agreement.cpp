#include "base/agreement.hpp"

#include <iostream>
#include <thread>

#include "base/error.hpp"
#include "base/mpi.hpp"
#include "base/stopwatch.hpp"

namespace hugoniot::mpi {
namespace {

/// Counts the failures that have reached all ranks.
int spread_failures = 0;

enum class Kind : char { other, input, numerical };

struct Failure {
  Kind kind;
  std::string message;
};

Failure examine(const std::exception_ptr& failure) {
  try {
    std::rethrow_exception(failure);
  } catch (const std::exception& error) {
    Kind kind = Kind::other;
    if (dynamic_cast<const InputError*>(&error) != nullptr) kind = Kind::input;
    if (dynamic_cast<const NumericalError*>(&error) != nullptr) kind = Kind::numerical;
    return {kind, error.what()};
  } catch (...) {
    return {Kind::other, "an exception of an unknown type"};
  }
}

/// Returns, on every rank, the failure of the lowest rank that has one.
std::exception_ptr spread(const std::exception_ptr& failure, const std::string& prefix) {
  std::string text;
  if (failure) {
    const Failure own = examine(failure);
    text = static_cast<char>(own.kind) + prefix + own.message;
  }
  text = first_text(text);
  ++spread_failures;
  const auto kind = static_cast<Kind>(text[0]);
  text.erase(0, 1);
  if (kind == Kind::input) return std::make_exception_ptr(InputError(text));
  if (kind == Kind::numerical) return std::make_exception_ptr(NumericalError(text));
  return std::make_exception_ptr(Error(text));
}

/// Returns a separate communicator on which failed ranks meet, whatever the others are doing.
MPI_Comm failure_communicator() {
  static const Communicator team = Communicator::with_key("");
  return team.handle();
}

bool all_arrive() {
  constexpr double patience_seconds = 4;
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Ibarrier(failure_communicator(), &request);
  int done = 0;
  for (const Stopwatch watch; done == 0 && watch.seconds() < patience_seconds;) {
    MPI_Test(&request, &done, MPI_STATUS_IGNORE);
    std::this_thread::yield();
  }
  return done != 0;
}

}  // namespace

void together(const std::function<void()>& action) {
  if (size() == 1) {
    action();
    return;
  }
  const int spread_before = spread_failures;
  std::exception_ptr failure;
  try {
    action();
  } catch (...) {
    // A nested call has already spread this failure to all ranks.
    if (spread_failures != spread_before) throw;
    failure = std::current_exception();
  }
  const int failed = reduced<int>(failure ? 1 : 0, MPI_SUM);
  if (failed == 0) return;
  const std::string others = failed > 1 ? fmt::format(" and {} more", failed - 1) : "";
  std::rethrow_exception(spread(failure, fmt::format("rank {}{}: ", rank(), others)));
}

void on_root(const std::function<void()>& action) {
  together([&] {
    if (is_root()) action();
  });
}

std::exception_ptr share_failure(const std::exception_ptr& failure) {
  if (size() == 1) return failure;
  if (!all_arrive()) {
    std::cerr << fmt::format("error: rank {}: {}\n", rank(), examine(failure).message);
    MPI_Abort(world(), 1);
  }
  return spread(failure, "");
}

std::string message_of(const std::exception_ptr& failure) { return examine(failure).message; }

void guarded(const std::function<void()>& action) {
  if (size() > 1) failure_communicator();
  try {
    action();
  } catch (...) {
    std::rethrow_exception(share_failure(std::current_exception()));
  }
}

void collectively(const std::function<void()>& action) {
  together([] {});
  guarded(action);
}

}  // namespace hugoniot::mpi
