// What each command does, once its arguments are parsed.
#pragma once

#include <string>
#include <vector>

namespace hugoniot::commands {

struct Arguments {
  std::string case_file;
  std::vector<std::string> settings;
  std::string output;
  bool overwrite = false;
  std::string target;
  std::string example;
};

void run(const Arguments& arguments);
void check(const Arguments& arguments);
void compile(const Arguments& arguments);
void examples(const Arguments& arguments);
void devices(const Arguments& arguments);

}  // namespace hugoniot::commands
