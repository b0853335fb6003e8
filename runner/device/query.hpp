#pragma once

#include "lib/host/cldbg_host.h"

#include <string>

namespace cldbg {

// QUERY is a clGet...Info function, and KEYS are its first arguments. Empty if it fails.
template <class Query, class... Keys>
std::string query_text(Query query, Keys... keys) {
  std::size_t size = 0;
  if (query(keys..., 0, nullptr, &size) != CL_SUCCESS)
    return {};
  std::string text(size, '\0');
  query(keys..., size, text.data(), nullptr);
  return text.substr(0, text.find('\0'));
}

template <class Value, class Query, class... Keys>
Value query_value(Query query, Keys... keys) {
  Value value{};
  query(keys..., sizeof value, &value, nullptr);
  return value;
}

} // namespace cldbg
