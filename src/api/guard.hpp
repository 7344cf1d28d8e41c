// What every C entry point does: check its arguments, and let no exception out.
#pragma once

#include <cstdint>
#include <string_view>

#include "api/floating_point_scope.hpp"
#include "api/handles.hpp"

namespace plateau {

/// Call only while handling an exception. Keeps its message for plateau_last_error.
plateau_status translate_exception() noexcept;

template <class Body>
plateau_status guarded(Body body) noexcept {
  try {
    body();
    return PLATEAU_OK;
  } catch (...) {
    return translate_exception();
  }
}

[[noreturn]] void fail_on_null(std::string_view name);

template <class T>
T& required(T* pointer, std::string_view name) {
  if (pointer == nullptr) fail_on_null(name);
  return *pointer;
}

/// Sets `*out` to a new handle that holds what `make` returns, or to NULL on failure.
template <class Handle, class Make>
plateau_status create(Handle** out, Make make) noexcept {
  const FloatingPointScope scope;
  return guarded([&] {
    required(out, "out") = nullptr;
    *out = new Handle{make()};  // NOLINT(bugprone-unhandled-exception-at-new): guarded catches it
  });
}

/// Checks that it is there and is UTF-8.
std::string_view required_text(const char* text, std::string_view name);

std::size_t checked_count(int64_t count, std::string_view name);
std::size_t checked_position(int64_t position, std::size_t size, std::string_view name);

/// NULL is allowed for an empty array.
template <class T>
std::span<T> required_array(T* values, int64_t count, std::string_view name) {
  const std::size_t size = checked_count(count, name);
  return {size == 0 ? values : &required(values, name), size};
}

const Options& options_or_defaults(const plateau_options* options);

enum class Format { text, csv, json };
/// `others` lists, for the message, any more that the caller has already looked for.
Format checked_format(const char* format, std::string_view others = "");

}  // namespace plateau
