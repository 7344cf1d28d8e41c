// Every analysis of one model and its data, as a page in plain words with the warnings first.
#pragma once

#include "model/model.hpp"

namespace plateau {

inline constexpr Option kTitle{.name = "title",
                               .calls = kAnalyseCall,
                               .default_value = "Cure model report",
                               .help = "The heading of a report."};

std::string html_report(std::shared_ptr<const Model> model, const Table& data,
                        const Options& options);

}  // namespace plateau
