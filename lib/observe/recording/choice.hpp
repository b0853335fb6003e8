// After a search: which statement of the recording it found, and the sentences that say so.
#pragma once

#include "lib/observe/recording/log_reader.hpp"
#include "lib/observe/recording/search.hpp"

namespace cldbg::recording {

// What the search learnt of the whole launch.
struct SearchResult {
  std::uint64_t work_items = 0; // How many match.
  bool is_constant = false;     // None computes a NaN or an infinity; these only take one as it is.
};

// Some bytes of a buffer, or a pixel.
struct Element {
  Id region = none;         // For a pixel, the kernel's parameter.
  std::uint64_t offset = 0; // For a pixel, as in Event::offset.
  std::uint64_t size = 0;
};

// What the checks have found: an invalid access, an endless loop or a divergent barrier.
struct FoundFault {
  Sizes work_item; // Its global id.
  std::string file;
  std::size_t line = 0;
  std::string deed; // "reads out of bounds: ...".
  bool is_access = false, writes = false;
};

// "work-item 2, at k.cl:6, reads out of bounds: ...".
std::string describe_fault(const FoundFault& fault);

// "no work-item makes a NaN".
std::string describe_no_match(const Search& search);

// "[7].x" for the first NaN or infinity in BYTES, whichever of these is sought.
std::optional<std::string> find_sought_value(const Search& search, const ElementType& type,
                                             std::string_view bytes);

// These fill in Recording::chosen_event and Recording::reason. MATCHES are the chosen work-item's.
void choose_match(Recording& recording, const Search& search, const SearchResult& finding,
                  const Matches& matches);
// Another work-item of the group becomes the chosen one if it writes after a later barrier.
void choose_last_write(Recording& recording, const Search& search, const SearchResult& finding,
                       const Element& element);
// The chosen work-item has the first of FAULTS, but an invalid access in its group may come
// earlier. The histories are made to end at the fault, which is returned as its place in the list.
std::size_t choose_fault(Recording& recording, const std::vector<FoundFault>& faults);

// Once the checks have stopped a work-item, its group's later phases mean nothing. This drops them.
void end_with_first_stop(Recording& recording);

} // namespace cldbg::recording
