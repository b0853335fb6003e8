// The built-in functions that read or write an image. Each pixel has one cell.
#include "lib/observe/check/device_state.hpp"
#include "lib/observe/instrument/checks/builtins.hpp"

#include <bit>
#include <fmt/core.h>

namespace cldbg::instrument::checker {
namespace {

// The queries for an image's size in each coordinate.
std::vector<std::string> sizes_of(const std::string& image) {
  std::vector<std::string> sizes = {"width"};
  if (!image.starts_with("image1d"))
    sizes.emplace_back("height");
  if (image.starts_with("image3d"))
    sizes.emplace_back("depth");
  if (image.find("array") != image.npos)
    sizes.emplace_back("array_size");
  return sizes;
}

} // namespace

// Of the nearest pixel. Without a sampler, the note is empty. Every sampler clamps the layer.
std::vector<BuiltinCall::Coordinate> BuiltinCall::coordinates(std::size_t argument,
                                                              const std::string& sampler_note) {
  std::vector<Coordinate> place;
  const bool is_floating = lane_type(types_.at(argument)).name == "float";
  for (const std::string& query : sizes_of(types_[0].name)) {
    const std::string size = fmt::format("get_image_{}({})", query, arguments_[0].text);
    const bool is_clamped = query == "array_size" && !sampler_note.empty();
    std::string text = arguments_[argument].text;
    if (lanes_in(types_[argument]) > 1)
      text += fmt::format(".s{}", place.size());
    if (is_clamped)
      text = fmt::format("__cldbg_layer(convert_int_sat_rte({}), {})", text, size);
    else if (is_floating)
      text = fmt::format("convert_int_sat_rtn({} * ({} & {} ? {} : 1))", text, sampler_note,
                         int{checks::note_is_normalized}, size);
    place.push_back({code_.hold("int", text), size, is_clamped});
  }
  return place;
}

// SAMPLER_NOTE is empty without a sampler.
void BuiltinCall::require_right_to_image(bool writes, const std::string& sampler_note) {
  const auto find = [&](const std::string& holds, const std::string& clause) {
    const std::string deed =
        fmt::format("{} the image {}, {}", writes ? "writes" : "reads", arguments_[0].text, clause);
    code_.step(fmt::format("__cldbg_find_if({}, {})", holds,
                           program_.site(FaultKind::invalid_access, call_, deed)));
  };
  const auto find_if = [&](int bit, const std::string& clause) {
    find(fmt::format("{} & {}", note_of_handle(cursors_[0], program_), bit), clause);
  };
  const char suffix = name_.ends_with("ui") ? 'u' : name_.ends_with("i") ? 'i' : 'f';
  find(fmt::format("__cldbg_suffix_for(get_image_channel_data_type({})) != '{}'",
                   arguments_[0].text, suffix),
       "whose type of channel does not suit " + name_);
  if (!sampler_note.empty() && lane_type(types_.at(2)).name == "int")
    find(fmt::format("{} & {}", sampler_note, int{checks::note_is_normalized}),
         "with integer coordinates and a sampler for normalized ones");
  if (writes)
    find_if(checks::note_is_also_read, "which the kernel also gets for reading");
  if (program_.knows_buffers)
    find_if(ban_on(writes ? SiteRole::write : SiteRole::read),
            writes ? "which is CL_MEM_READ_ONLY" : "which is CL_MEM_WRITE_ONLY");
}

// Returns the mask of what is read.
std::string BuiltinCall::note_pixel(const std::vector<Coordinate>& place, bool writes,
                                    std::size_t site) {
  const bool follows = program_.follows_values_in(AddressSpace::global);
  const std::string type =
      take(clang_getTypeSpelling(clang_getCanonicalType(clang_getCursorType(cursors_[0]))));
  const bool may_race = writes || type.find("read_write") != type.npos;
  if (!(follows || may_race) || !program_.uses_cells(AddressSpace::global))
    return "";
  program_.turn_on("has_pixel_cells");
  const std::string cells =
      fmt::format("({} >> {})", note_of_handle(cursors_[0], program_), checks::note_bits);
  std::string has_cell = cells, number = "0l";
  for (std::size_t at = place.size(); at-- > 0;) {
    has_cell += fmt::format(" && (uint){} < (uint){}", place[at].text, place[at].size);
    number = fmt::format("({} * {} + {})", number, place[at].size, place[at].text);
  }
  const std::string cell = fmt::format("__cldbg_me, {} + 4 * {}", cells, number);
  const std::string access = fmt::format("__cldbg_access_to_pixel(__cldbg_me, {})", site);
  const std::string mask = writes || !follows ? "" : code_.hold("uint", "0");
  memory_.when(has_cell, [&] {
    if (!writes)
      return code_.step(fmt::format("{}__cldbg_read_cells({}, 0, 1, 0, 0, {})",
                                    follows ? mask + " = 0u - " : "", cell, access));
    const SourceType& colour = types_.back();
    code_.step(fmt::format("__cldbg_write_cells({}, {}, {}, 0, 0, 0, (__private uchar*)&{}, {})",
                           cell, std::countr_zero(colour.size), colour.size,
                           code_.hold(colour.name, arguments_.back().text), access));
  });
  return mask;
}

// A sampler that clamps or repeats makes any coordinate valid.
Value BuiltinCall::image_access(bool writes) {
  const bool has_sampler = types_.at(1).kind == SourceType::Kind::sampler;
  const std::size_t argument = has_sampler ? 2 : 1;
  if (arguments_.size() > argument + 1 + writes)
    throw program_.refusal(call_, "an image with several levels or samples");
  const std::string sampler_note = has_sampler ? note_of_handle(cursors_[1], program_) : "";
  const std::vector<Coordinate> place = coordinates(argument, sampler_note);
  if (const std::string mask = arguments_[argument].unwritten; !mask.empty())
    arguments_[argument].unwritten = fmt::format("({} & {})", mask, (1 << place.size()) - 1);
  if (std::string& mask = arguments_.back().unwritten; writes && !mask.empty())
    mask = fmt::format("({0} && {0} & __cldbg_channels(get_image_channel_order({1})) ? ~0u : 0u)",
                       mask, arguments_[0].text);
  require_written_arguments();
  require_right_to_image(writes, sampler_note);

  const std::size_t site = program_.site({.role = writes ? SiteRole::write : SiteRole::read,
                                          .deed = arguments_[0].text,
                                          .place = program_.line_of(call_)});
  std::string valid = "1";
  for (std::size_t at = 0; at < place.size() && !place[at].is_clamped; ++at)
    valid += fmt::format(" && __cldbg_has_pixel({}, {}, {}, {})", place[at].text, place[at].size,
                         at, site);
  if (has_sampler)
    valid =
        fmt::format("(!({} & {}) || ({}))", sampler_note, int{checks::note_stays_inside}, valid);
  const std::string mask = note_pixel(place, writes, site);
  Value result = call_if(valid);
  result.unwritten = mask;
  return result;
}

} // namespace cldbg::instrument::checker
