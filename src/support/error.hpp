// What goes wrong: an Error ends a call, a Warning travels with its result.
#pragma once

#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "support/text.hpp"

namespace plateau {

/// Each has a status of the same name in the C API.
enum class Fault { argument, option, data, file, model_file, fit, limit, cancelled };

class Error : public std::runtime_error {
 public:
  Error(Fault fault, const std::string& message) : std::runtime_error(message), fault_(fault) {}
  Fault fault() const { return fault_; }

 private:
  Fault fault_;
};

/// A message says where, what was found, what is allowed and what to do next.
template <class... Parts>
[[noreturn]] void fail(Fault fault, const Parts&... parts) {
  throw Error(fault, concat(parts...));
}

/// Gives nothing if `attempt` fails, as a fit of rows with no event does. Cancellation passes on.
template <class Attempt>
auto unless_it_fails(Attempt attempt) -> std::optional<decltype(attempt())> {
  try {
    return attempt();
  } catch (const Error& error) {
    if (error.fault() == Fault::cancelled) throw;
    return std::nullopt;
  }
}

struct Warning {
  std::string code;
  std::string message;
};

using Warnings = std::vector<Warning>;

}  // namespace plateau
