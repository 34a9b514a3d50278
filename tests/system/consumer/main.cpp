// A program outside the project that uses the installed library: consumer CASE FOLDER.
#include <hugoniot/simulation.hpp>
#include <iostream>

int main(int /*count*/, char** words) {
  const hugoniot::Simulation simulation(words[1]);
  std::cout << simulation.run({.output = words[2]}).checksum << '\n';
  try {
    simulation.run({.output = words[2]});
  } catch (const hugoniot::InputError&) {
    std::cout << "refused\n";
  }
}
