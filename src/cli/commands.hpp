// What each command does, given its parsed arguments.
#pragma once

#include <map>
#include <string>
#include <vector>

namespace plateau::cli {

struct Arguments {
  std::string data_path;
  std::string model_path;
  std::string other_model_path;
  std::vector<std::string> replicate_paths;
  std::string name;  ///< of an analysis
  std::string output_path;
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

void run_evaluate(const Arguments& arguments);
void run_analyse(const Arguments& arguments);
void run_plot(const Arguments& arguments);
void run_report(const Arguments& arguments);
void run_design(const Arguments& arguments);
void run_merge(const Arguments& arguments);

}  // namespace plateau::cli
