// A copy of fmt for the runner and the layers, as the shared one would load the system's libstdc++.
#define FMT_HEADER_ONLY
#include <fmt/format.h>

namespace cldbg {

// Taking their addresses makes the compiler emit them.
std::string (*own_vformat)(fmt::string_view, fmt::format_args) = fmt::vformat;
void (*own_vprint)(fmt::string_view, fmt::format_args) = fmt::vprint;
void (*own_vprint_to)(std::FILE*, fmt::string_view, fmt::format_args) = fmt::vprint;

} // namespace cldbg
