#pragma once

#include <string>
#include <string_view>

namespace tallygrind::detail {

/// What all functions without a symbol are called, once standardised.
inline constexpr std::string_view unnamed_code = "(unnamed code)";
/// The function that holds the measuring loop and whatever was inlined into it.
inline constexpr std::string_view loop_function = "(statement)";

/// Whether Callgrind had only an address for the function.
bool is_unnamed(std::string_view name);
/// Whether the name is that of a nested call, such as "f'2".
bool is_recursion(std::string_view name);

/// Without Callgrind's suffixes for recursion and for callers.
std::string_view without_context(std::string_view name);
/// The same, but with the suffix for recursion.
std::string_view without_callers(std::string_view name);

/// The name without what differs between builds of the same code: recursion and caller suffixes,
/// compiler clones, symbol versions, addresses. Parameters and template arguments stay.
std::string standard_name(std::string_view name);
/// "libx.so" for "libx.so.1.2", "libx-1.2.so" and "libx-3f9a01bc.so".
std::string standard_object(std::string_view object);

/// The qualified name alone, as people type it: "ns::f" for "int ns::f<int>(int) const".
std::string bare_name(std::string_view name);
/// For reading only: library spellings simplified, then template arguments and parameters folded,
/// innermost first, then outer scopes dropped, until the name fits `width`.
std::string short_name(std::string_view name, std::size_t width);

/// Whether a glob matches the function: its full, standard or bare name, its object, or
/// "object:name".
bool matches_function(std::string_view pattern, std::string_view name, std::string_view object);

}  // namespace tallygrind::detail
