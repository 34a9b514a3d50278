#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace hugoniot {

using Names = std::vector<std::string>;

/// The position of a name, or -1.
int find_name(const Names& names, std::string_view name);

std::string join(const Names& names, std::string_view separator = ", ");

std::string lower_case(std::string_view text);

inline constexpr std::string_view identifier_characters =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789";

/// Made of those, with no digit first.
bool is_identifier(std::string_view text);

/// The text in quotes, cut short if it would swamp a message.
std::string quote(std::string_view text);

/// The candidate that the fewest typing mistakes turn into `word`.
std::string nearest_name(std::string_view word, const Names& candidates);

/// Whether so few do that the word is likely meant as that candidate.
bool is_slip_for(std::string_view word, const Names& candidates);

/// "did you mean 'x'?", and all the candidates if they are few. If none of those is near, only
/// they.
std::string suggest(std::string_view word, const Names& candidates);

/// Such as "1.50 GiB".
std::string format_bytes(double bytes);

void replace_all(std::string& text, std::string_view from, std::string_view to);

}  // namespace hugoniot
