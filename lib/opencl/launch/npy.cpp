#include "lib/opencl/launch/npy.hpp"

#include "lib/base/support/error.hpp"
#include "lib/base/support/excerpt.hpp"
#include "lib/base/support/text.hpp"
#include "lib/opencl/launch/numbers.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <fmt/core.h>
#include <utility>

namespace cldbg {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr std::string_view magic = "\x93NUMPY";
constexpr std::size_t max_header_bytes = std::size_t{64} << 20;
constexpr std::size_t max_record_bytes = std::size_t{1} << 30;
constexpr int max_record_depth = 32;
// In the order of Scalar.
constexpr std::array<std::string_view, 12> codes = {"b1", "i1", "u1", "i2", "u2", "i4",
                                                    "u4", "i8", "u8", "f2", "f4", "f8"};

struct Field {
  Scalar scalar;
  std::size_t offset;
  bool is_big_endian;
};

// One of the array's items, or a part of one.
struct Item {
  std::vector<Field> fields;
  std::size_t size = 0;
};

struct Header {
  Item item;
  std::vector<std::size_t> shape;
  bool fortran_order = false;
};

Item item_of_code(std::string_view description) {
  const auto code = description.substr(description.find_first_of("<>|=") == 0 ? 1 : 0);
  if (code.starts_with('V'))
    return {.size = parse_count(code.substr(1), 0, "the padding")};
  const auto found = std::ranges::find(codes, code);
  if (found == codes.end())
    throw Error(fmt::format("OpenCL C has no type like NumPy's '{}'", excerpt(description)));
  const auto scalar = static_cast<Scalar>(found - codes.begin());
  return {{{scalar, 0, description.starts_with('>')}}, size_of(scalar)};
}

void append(Item& record, const Item& member, std::size_t count) {
  if (checked_product(count, member.size, "a record") > max_record_bytes - record.size ||
      count * member.fields.size() > max_leaves - record.fields.size())
    throw Error(
        fmt::format("a record has more than {} numbers or {} bytes", max_leaves, max_record_bytes));
  for (std::size_t at = 0; at < count && !member.fields.empty(); ++at)
    for (const Field& field : member.fields)
      record.fields.push_back(
          {field.scalar, record.size + at * member.size + field.offset, field.is_big_endian});
  record.size += count * member.size;
}

// Reads the Python dictionary that describes the array.
class DictionaryReader {
public:
  explicit DictionaryReader(std::string_view text) : rest_(text) {}

  Header read() {
    bool has_shape = false;
    require("{");
    read_items("}", [&] {
      const auto key = read_string();
      require(":");
      if (key == "descr" && header_.item.size == 0) {
        header_.item = read_type(0);
      } else if (key == "shape") {
        header_.shape = read_shape();
        has_shape = true;
      } else if (key == "fortran_order") {
        header_.fortran_order = accept("True");
        if (!header_.fortran_order)
          require("False");
      } else {
        throw Error(fmt::format("the header has the unexpected key '{}'", excerpt(key)));
      }
    });
    if (!has_shape || header_.item.fields.empty())
      throw Error("the header lacks the shape or the type");
    return std::move(header_);
  }

private:
  bool accept(std::string_view token) {
    rest_ = trim(rest_);
    const bool found = rest_.starts_with(token);
    rest_.remove_prefix(found ? token.size() : 0);
    return found;
  }

  void require(std::string_view token) {
    if (!accept(token))
      throw Error(fmt::format("the header needs {} before '{}'", token, excerpt(rest_)));
  }

  void read_items(std::string_view closer, const std::function<void()>& read_item) {
    while (!accept(closer)) {
      read_item();
      if (!accept(","))
        return require(closer);
    }
  }

  std::string_view read_until(std::string_view stops) {
    const auto text = rest_.substr(0, rest_.find_first_of(stops));
    rest_.remove_prefix(text.size());
    return text;
  }

  // Escapes stay as they are written: no name matters that has one.
  std::string_view read_string() {
    const bool has_double_quotes = accept("\"");
    if (!has_double_quotes)
      require("'");
    const std::string_view quote = has_double_quotes ? "\"" : "'";
    std::size_t length = 0;
    while (length < rest_.size() && rest_[length] != quote[0])
      length += rest_[length] == '\\' ? 2 : 1;
    const auto text = rest_.substr(0, length);
    rest_.remove_prefix(text.size());
    require(quote);
    return text;
  }

  std::vector<std::size_t> read_shape() {
    std::vector<std::size_t> shape;
    require("(");
    read_items(")", [&] {
      shape.push_back(parse_count(read_until(",)L"), 0, "the shape"));
      accept("L"); // Python 2 wrote this.
    });
    return shape;
  }

  // A type's code, or a record's list of (NAME, TYPE) or (NAME, TYPE, SHAPE).
  Item read_type(int depth) {
    if (!accept("["))
      return item_of_code(read_string());
    if (depth == max_record_depth)
      throw Error(fmt::format("records are nested more than {} deep", max_record_depth));
    Item record;
    bool follows_title = false;
    read_items("]", [&] {
      require("(");
      const bool has_title = accept("("); // (TITLE, NAME)
      const auto name = read_string();
      if (has_title) {
        require(",");
        read_string();
        require(")");
      }
      require(",");
      Item member = read_type(depth + 1);
      // PyOpenCL's vectors of three are x, y and z with titles, and then this.
      if (std::exchange(follows_title, has_title) && name == "padding0")
        member.fields.clear();
      append(record, member, accept(",") ? product_of(read_shape(), "the shape") : 1);
      require(")");
    });
    return record;
  }

  std::string_view rest_;
  Header header_;
};

// Returns the header and the offset of the data.
std::pair<Header, std::size_t> read_header(std::size_t file_size, const ReadBytes& read) {
  char start[12] = {};
  read(0, std::min(file_size, sizeof start), start);
  if (file_size < sizeof start || !std::string_view(start, sizeof start).starts_with(magic))
    throw Error("this is not a NumPy array file");
  const int version = start[6];
  if (version < 1 || version > 3)
    throw Error(fmt::format("version {} of the .npy format is unknown", version));
  const std::size_t offset = version == 1 ? 10 : 12;
  const std::size_t length =
      version == 1 ? load<std::uint16_t>(start + 8) : load<std::uint32_t>(start + 8);
  if (length > file_size - offset || length > max_header_bytes)
    throw Error("the header is cut short, or too long");
  std::string text(length, '\0');
  read(offset, length, text.data());
  return {DictionaryReader(text).read(), offset + length};
}

std::size_t count_elements(const Header& header, std::size_t data_size, const ElementType& type) {
  const std::size_t items = product_of(header.shape, "the shape");
  if (const auto needed = checked_product(items, header.item.size, "the shape");
      needed != data_size)
    throw Error(
        fmt::format("the shape needs {} bytes of data, but there are {}", needed, data_size));
  if (items == 0)
    throw Error("the array is empty");
  if (header.fortran_order && std::ranges::count(header.shape, 1) + 1 < std::ssize(header.shape))
    throw Error("the array is in Fortran order; save numpy.ascontiguousarray() of it");
  const std::size_t scalars = items * header.item.fields.size();
  const std::size_t width = type.leaves.size();
  if (width == 3 && type.has_padding() && header.shape.size() > 1 && header.shape.back() == 4)
    throw Error(
        fmt::format("its rows have 4 numbers, but {} takes 3; drop the padding", type.name));
  if (header.item.fields.size() > 1 && width > 1 && header.item.fields.size() != width)
    throw Error(fmt::format("its records have {} numbers, but {} takes {}",
                            header.item.fields.size(), type.name, width));
  if (scalars % width != 0)
    throw Error(fmt::format("{} takes {} numbers, and {} is not a multiple of that", type.name,
                            width, scalars));
  checked_product(scalars / width, type.size, "the shape");
  return scalars / width;
}

void convert(const Field& field, const char* item, Scalar scalar, char* place) {
  char bytes[8];
  const std::size_t size = size_of(field.scalar);
  std::memcpy(bytes, item + field.offset, size);
  if (field.is_big_endian)
    std::reverse(bytes, bytes + size);
  if (field.scalar == scalar)
    std::memcpy(place, bytes, size);
  else
    store_number(scalar, load_number(field.scalar, bytes), place);
}

struct Array {
  std::string name;
  Header header;
  std::size_t data_offset;
  ReadBytes read;
  ElementType type;

  void operator()(std::size_t first, std::size_t count, char* place) const {
    const Field& only = header.item.fields[0];
    if (header.item.size == size_of(only.scalar) && !only.is_big_endian && !type.has_padding() &&
        type.has_one_scalar_type() && type.leaves[0].scalar == only.scalar)
      return read(data_offset + first * type.size, count * type.size, place);

    const std::size_t width = type.leaves.size();
    const std::size_t fields = header.item.fields.size();
    const std::size_t first_item = first * width / fields;
    const std::size_t end_item = ((first + count) * width + fields - 1) / fields;
    std::string items((end_item - first_item) * header.item.size, '\0');
    read(data_offset + first_item * header.item.size, items.size(), items.data());
    std::memset(place, 0, count * type.size);
    std::size_t index = first * width;
    try {
      for (; count > 0; --count, place += type.size)
        for (const auto& leaf : type.leaves) {
          convert(header.item.fields[index % fields],
                  &items[(index / fields - first_item) * header.item.size], leaf.scalar,
                  place + leaf.offset);
          ++index;
        }
    } catch (const Error& failure) {
      throw Error(fmt::format("{}: index {}: {}", name, index, failure.what()));
    }
  }
};

std::string describe(Scalar scalar) {
  return fmt::format("'{}{}'", size_of(scalar) == 1 ? '|' : '<', codes[std::size_t(scalar)]);
}

} // namespace

Values read_npy(const std::string& name, std::size_t file_size, ReadBytes read,
                const ElementType& type) {
  try {
    auto [header, data_offset] = read_header(file_size, read);
    const std::size_t count = count_elements(header, file_size - data_offset, type);
    return {type, count, Array{name, std::move(header), data_offset, std::move(read), type}};
  } catch (const Error& failure) {
    throw Error(name + ": " + failure.what());
  }
}

std::string npy_header(const ElementType& type, std::vector<std::size_t> shape) {
  std::string description;
  if (type.has_one_scalar_type()) {
    description = describe(type.leaves[0].scalar);
    if (type.leaves.size() > 1)
      shape.push_back(type.leaves.size());
  } else {
    for (const auto& leaf : type.leaves)
      description += fmt::format("('{}', {}), ", leaf.path.substr(1), describe(leaf.scalar));
    description = "[" + description + "]";
  }
  std::string text = "{'descr': " + description + ", 'fortran_order': False, 'shape': (";
  for (const auto length : shape)
    text += std::to_string(length) + ", ";
  text += "), }";

  const bool is_short = text.size() < 60'000;
  std::string start = std::string(magic) + (is_short ? '\1' : '\3') + '\0';
  const std::size_t length_size = is_short ? 2 : 4;
  text.append(63 - (start.size() + length_size + text.size()) % 64, ' ').push_back('\n');
  for (std::size_t at = 0; at < length_size; ++at)
    start += static_cast<char>(text.size() >> 8 * at);
  return start + text;
}

} // namespace cldbg
