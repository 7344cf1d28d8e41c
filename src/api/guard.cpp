#include "api/guard.hpp"

#include <algorithm>
#include <array>
#include <new>
#include <stdexcept>

namespace plateau {
namespace {

/// A plain array, so that reporting an error cannot itself run out of memory.
std::span<char> last_error() {
  thread_local std::array<char, 2048> message{};
  return message;
}

plateau_status report(plateau_status status, std::string_view message) {
  const std::span<char> buffer = last_error();
  *std::ranges::copy(utf8_prefix(message, buffer.size() - 1), buffer.begin()).out = '\0';
  return status;
}

static_assert(static_cast<int>(Fault::argument) + 1 == PLATEAU_ERROR_ARGUMENT &&
              static_cast<int>(Fault::cancelled) + 1 == PLATEAU_CANCELLED);

}  // namespace

plateau_status translate_exception() noexcept {
  constexpr std::string_view kNoMemory = "Out of memory.";
  try {
    throw;
  } catch (const Error& error) {
    return report(static_cast<plateau_status>(static_cast<int>(error.fault()) + 1), error.what());
  } catch (const std::bad_alloc&) {
    return report(PLATEAU_ERROR_MEMORY, kNoMemory);
  } catch (const std::length_error&) {
    return report(PLATEAU_ERROR_MEMORY, kNoMemory);
  } catch (const std::exception& error) {
    return report(PLATEAU_ERROR_INTERNAL, error.what());
  } catch (...) {
    return report(PLATEAU_ERROR_INTERNAL, "An unknown exception was thrown.");
  }
}

void fail_on_null(std::string_view name) { fail(Fault::argument, "Argument ", name, " is NULL."); }

std::string_view required_text(const char* text, std::string_view name) {
  const std::string_view view = &required(text, name);
  if (!is_utf8(view)) fail(Fault::argument, "Argument ", name, " is not UTF-8.");
  return view;
}

std::size_t checked_count(int64_t count, std::string_view name) {
  if (count < 0) fail(Fault::argument, "The length of ", name, " is negative: ", count, ".");
  return static_cast<std::size_t>(count);
}

std::size_t checked_position(int64_t position, std::size_t size, std::string_view name) {
  if (position < 0 || static_cast<std::size_t>(position) >= size) {
    fail(Fault::argument, "There is no ", name, " ", position, ": there are ", size,
         ", counted from 0.");
  }
  return static_cast<std::size_t>(position);
}

const Options& options_or_defaults(const plateau_options* options) {
  static const Options kDefaults;
  return options == nullptr ? kDefaults : options->options;
}

Format checked_format(const char* format, std::string_view others) {
  const std::string name = lower_case(required_text(format, "format"));
  if (name == "text") return Format::text;
  if (name == "csv") return Format::csv;
  if (name == "json") return Format::json;
  fail(Fault::argument, "The format cannot be ", in_quotes(name), ": it is text, csv", others,
       " or json.");
}

}  // namespace plateau

const char* plateau_last_error(void) { return plateau::last_error().data(); }

plateau_status plateau_refuse_argument(const char* message) {
  return plateau::report(PLATEAU_ERROR_ARGUMENT, message == nullptr ? "" : message);
}

const char* plateau_version(void) { return PLATEAU_VERSION; }

const char* plateau_text_data(const plateau_text* text) {
  return text == nullptr ? "" : text->text.c_str();
}

int64_t plateau_text_size(const plateau_text* text) {
  return text == nullptr ? 0 : std::ssize(text->text);
}

void plateau_text_free(plateau_text* text) { delete text; }
