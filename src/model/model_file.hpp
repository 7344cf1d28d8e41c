// A Model as the text of its file, and back. docs/model-file.md describes the format.
#pragma once

#include <string>
#include <string_view>

#include "model/model.hpp"

namespace plateau {

inline constexpr Option kAllowPatientData{.name = "allow_patient_data",
                                          .type = OptionType::boolean,
                                          .default_value = "false",
                                          .help =
                                              "Let a model be saved even if the file would hold "
                                              "patients' rows, as those of kernel and svm do."};

std::string save_model(const Model& model);

/// Puts the header and the checksum around what a file holds under "model".
std::string model_file_text(const Document& body);

Model load_model(std::string_view text);

}  // namespace plateau
