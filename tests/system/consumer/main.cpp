// A program outside the project that uses the installed library: consumer CASE FOLDER. Where the
// variable GIVE_UP is set, its callback throws.
#include <cstdlib>
#include <hugoniot/simulation.hpp>
#include <iostream>

namespace {

void watch(const hugoniot::Progress& progress) {
  if (progress.steps > 0 && std::getenv("GIVE_UP") != nullptr) throw std::logic_error("I give up");
}

}  // namespace

int main(int /*count*/, char** words) try {
  const hugoniot::Simulation simulation(words[1]);
  std::cout << simulation.run({.output = words[2], .on_progress = watch}).checksum + "\n";
  try {
    simulation.run({.output = words[2]});
  } catch (const hugoniot::InputError&) {
    std::cout << "refused\n";
  }
} catch (const hugoniot::Error& error) {
  std::cerr << error.what() + std::string("\n");
  return 1;
}
