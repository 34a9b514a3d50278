// Makes a failure on any rank a failure on all, so that none is left waiting.
#pragma once

#include <exception>
#include <functional>
#include <string>

namespace hugoniot::mpi {

/// Runs an action that may throw on some ranks only. If it does, every rank throws an error of the
/// same kind, with the first such rank and its message. Collective. The action itself may be
/// collective only through further calls of this, or of `collectively`.
void together(const std::function<void()>& action);

/// Runs an action on the root alone, and throws its error on every rank. Collective.
void on_root(const std::function<void()>& action);

/// Returns a failure common to all ranks, if all have failed. Otherwise the others would wait for
/// ever, so it prints the cause and aborts the job.
std::exception_ptr share_failure(const std::exception_ptr& failure);

std::string message_of(const std::exception_ptr& failure);

/// Runs a collective action; whatever it throws is thrown on all ranks, or ends the job.
void guarded(const std::function<void()>& action);

/// Like `guarded`, but for use within `together`, where another rank may have failed already.
void collectively(const std::function<void()>& action);

}  // namespace hugoniot::mpi
