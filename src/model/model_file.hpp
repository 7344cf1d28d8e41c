// A Model as the text of its file, and back. docs/model-file.md describes the format.
#pragma once

#include <string>
#include <string_view>

#include "model/model.hpp"

namespace plateau {

std::string save_model(const Model& model);
Model load_model(std::string_view text);

}  // namespace plateau
