// A Document as JSON text, and back.
#pragma once

#include <string>
#include <string_view>

#include "support/document.hpp"

namespace plateau {

/// Fields come out in name order and numbers in their shortest form, so equal documents give equal
/// text.
std::string to_json(const Document& document);

Document parse_json(std::string_view text);

}  // namespace plateau
