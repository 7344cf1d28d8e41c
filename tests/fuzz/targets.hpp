// The fuzz targets. Each takes any bytes, and throws if the library breaks a promise. A crash is
// left to the sanitizers.
#pragma once

#include <array>
#include <string_view>

namespace fuzzing {

/// A file: it is read, written, read again and fitted.
void csv(std::string_view input);

/// A formula for each part, a line each.
void formula(std::string_view input);

/// Lines of name=value, for a fit. After a line that starts with a colon they are for the analysis
/// that it names.
void options(std::string_view input);

/// A model file, which is given the right checksum first.
void model_file(std::string_view input);

/// A sequence of C calls on a few handles.
void calls(std::string_view input);

struct Target {
  std::string_view name;
  void (*run)(std::string_view input);
};

inline constexpr std::array kTargets{Target{"csv", csv}, Target{"formula", formula},
                                     Target{"options", options}, Target{"model_file", model_file},
                                     Target{"calls", calls}};

}  // namespace fuzzing
