// What each command does, given its parsed arguments.
#pragma once

#include <map>
#include <string>
#include <vector>

namespace plateau::cli {

struct Arguments {
  std::string data_path;
  std::string model_path;
  std::string larger_model_path;
  std::vector<double> coefficients;
  std::string save_path;
  std::string table;
  std::string format = "text";
  std::string progress = "auto";
  std::map<std::string, std::string> reading;  ///< library options for reading the data file
  std::map<std::string, std::string> options;  ///< library options for the command itself
};

void run_fit(const Arguments& arguments);
void run_predict(const Arguments& arguments);
void run_show(const Arguments& arguments);
void run_compare(const Arguments& arguments);
void run_test(const Arguments& arguments);
void run_specify(const Arguments& arguments);
void run_draw(const Arguments& arguments);
void run_likelihood(const Arguments& arguments);
void run_simulate(const Arguments& arguments);
void run_options(const Arguments& arguments);

/// Prints to standard error with control characters blanked, so that data cannot steer a terminal.
void print_message(std::string message);

}  // namespace plateau::cli
