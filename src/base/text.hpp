#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace hugoniot {

using Names = std::vector<std::string>;

/// Returns the position of a name, or -1.
int find_name(const Names& names, std::string_view name);

std::string join(const Names& names, std::string_view separator = ", ");

std::string lower_case(std::string_view text);

inline constexpr std::string_view identifier_characters =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789";

/// Returns whether the text has only `identifier_characters`, and no digit first.
bool is_identifier(std::string_view text);

/// Returns the text in quotes, cut short if it would swamp a message.
std::string quote(std::string_view text);

/// Returns the candidate that is the fewest typing mistakes away from `word`.
std::string nearest_name(std::string_view word, const Names& candidates);

/// Returns whether `word` is so near to a candidate that it is likely a typing error.
bool is_typo_of(std::string_view word, const Names& candidates);

/// Returns "did you mean 'x'?", followed by all candidates if they are few. If they are few and
/// none is near, it returns only the list.
std::string suggest(std::string_view word, const Names& candidates);

/// Formats a size, such as "1.5 GiB".
std::string format_bytes(double bytes);

void replace_all(std::string& text, std::string_view from, std::string_view to);

}  // namespace hugoniot
