// How every command reads its data and prints its result.
#pragma once

#include "cli/commands.hpp"
#include "cli/progress_bar.hpp"
#include "plateau/plateau.hpp"

namespace plateau::cli {

Options make_options(const std::map<std::string, std::string>& values, ProgressBar& bar);

/// A table with no columns if the command was given no data.
Table read_data(const Arguments& arguments, ProgressBar& bar);

/// JSON carries the warnings beside the result. Other formats leave them to standard error.
void print_table(const std::string& name, const Table& table, const Table& warnings,
                 const std::string& format);
void print_model(const Model& model, const Arguments& arguments);
void print_warnings(const Table& warnings);
Table no_warnings();

/// Prints to standard error with control characters blanked, so that data cannot steer a terminal.
void print_message(std::string message);

void refuse_to_overwrite_data(const std::string& flag, const std::string& path,
                              const Arguments& arguments);

/// Fails if --output would overwrite an input.
void check_output_path(const Arguments& arguments);

/// To the file of --output, or else to standard output.
void write_output(const std::string& text, const Arguments& arguments);

}  // namespace plateau::cli
