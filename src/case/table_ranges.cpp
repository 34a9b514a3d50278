#include "case/table_ranges.hpp"

#include <fmt/format.h>

#include "data/function_table.hpp"

namespace hugoniot {

std::string ranges_of_tables(const Case& spec) {
  std::string text;
  for (const auto& [name, table] : spec.tables) {
    Names ranges;
    for (int input = 0; table->fails_outside() && input < table->inputs(); ++input) {
      const std::vector<double>& nodes = table->nodes(input);
      ranges.push_back(fmt::format("{:.6g} to {:.6g}", nodes.front(), nodes.back()));
    }
    if (ranges.empty()) continue;
    text += fmt::format(
        ". {} covers only {}, and is NaN beyond unless its 'outside' is \"zero\", \"nearest\" or "
        "\"extend\"",
        name, join(ranges, " by "));
  }
  return text;
}

}  // namespace hugoniot
