#include "cli/signals.hpp"

#include <atomic>
#include <csignal>

namespace hugoniot {
namespace {

std::atomic<bool> came = false;

void note_signal(int number) {
  came = true;
  if (number == SIGINT) std::signal(SIGINT, SIG_DFL);
}

}  // namespace

void catch_stop_signals() {
  for (const int number : {SIGTERM, SIGINT, SIGUSR1, SIGXCPU}) std::signal(number, note_signal);
  // Under nohup, a hang-up is to be ignored.
  if (std::signal(SIGHUP, note_signal) == SIG_IGN) std::signal(SIGHUP, SIG_IGN);
}

bool stop_signal_came() { return came; }

}  // namespace hugoniot
