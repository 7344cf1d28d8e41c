// What lies behind each opaque handle.
#pragma once

#include <memory>
#include <string>

#include "model/inquiry.hpp"
#include "plateau/plateau.h"

struct plateau_table {
  plateau::Table table;
};

struct plateau_options {
  plateau::Options options;
};

struct plateau_model {
  std::shared_ptr<const plateau::Model> model;
};

struct plateau_scorer {
  plateau::Inquiry inquiry;
};

struct plateau_text {
  std::string text;
};
