// Whole-file reading and writing. Paths are UTF-8.
#pragma once

#include <cstddef>
#include <limits>
#include <string>
#include <string_view>

#include "support/buffer.hpp"
#include "support/job.hpp"

namespace plateau {

/// Also reads pipes. Fails with Fault::limit on a file longer than `most_bytes`.
Buffer<char> read_file(const std::string& path, Job& job,
                       std::size_t most_bytes = std::numeric_limits<std::size_t>::max());

/// Writes beside `path`, then renames, so that a failure leaves the old file whole.
void replace_file(const std::string& path, std::string_view contents);

}  // namespace plateau
