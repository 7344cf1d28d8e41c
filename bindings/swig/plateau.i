// The one interface from which the Java and C# bindings are generated.
// Each language's side gives its half of the typemaps, and a HOST that converts values.
%module CureModels

#ifdef SWIGJAVA
%include "java_side.i"
#else
%include "csharp_side.i"
#endif

%{
using namespace plateau;
using namespace plateau::glue;
%}

// ---- Failures: no C++ exception may leave a call ----

%define GUARDED(CODE...)
  try { CODE; } catch (...) { HOST.raise(); return $null; }
%enddef

%feature("except", canthrow=1) { GUARDED($action) }

// ---- Values ----

%apply long long { int64_t };
%apply int { std::size_t };
%typemap(in) std::size_t %{ $1 = static_cast<std::size_t>($input); %}
%typemap(out) std::size_t { GUARDED($result = array_length($1)) }

%typemap(in) const std::string& (std::string copy) { GUARDED(copy = HOST.text($input); $1 = &copy) }
%typemap(in) const std::vector<std::string>& (std::vector<std::string> copy) {
  GUARDED(copy = unpack(HOST.text($input)); $1 = &copy)
}
%typemap(in) const std::vector<double>& (std::vector<double> copy) {
  GUARDED(copy = HOST.numbers($input); $1 = &copy)
}
%typemap(out) std::string, std::vector<double>, std::vector<int32_t> {
  GUARDED($result = HOST.give(std::move($1)))
}
%typemap(out) std::vector<std::string> { GUARDED($result = HOST.give(pack($1))) }

// One patient's arrays cross without an allocation.
%typemap(in) std::span<const double> (Scratch<double> scratch) { GUARDED($1 = HOST.to_read($input, scratch)) }
%typemap(in) std::span<double> (Scratch<double> scratch) { GUARDED($1 = HOST.to_fill($input, scratch)) }
%typemap(argout) std::span<double> { HOST.filled($input, $1); }

%typemap(in) plateau::api::Options::Progress { GUARDED($1 = HOST.progress($input)) }

// ---- Objects: each lives in a Cell, and a call holds a Lease on it ----

%nodefaultdtor;

%define OBJECT(TYPE)
%feature("valuewrapper") TYPE;
%typemap(in) TYPE* (Lease<TYPE> lease) { GUARDED($1 = lease.take(HOST.cell($input))) }
%typemap(in) const TYPE* (Lease<const TYPE> lease), const TYPE& (Lease<const TYPE> lease) {
  GUARDED($1 = lease.take(HOST.cell($input)))
}
%typemap(out) TYPE* { GUARDED($result = HOST.give(adopt($1))) }
%typemap(out) TYPE { GUARDED($result = HOST.give(adopt(new TYPE(static_cast<TYPE&&>($1))))) }
%typemap(out) TYPE& %{ static_cast<void>($1); %}  // a setter: the proxy returns itself
PROXY(TYPE)
%enddef

OBJECT(plateau::api::Table)
OBJECT(plateau::api::Options)
OBJECT(plateau::api::Model)
OBJECT(plateau::api::Scorer)

%include "documentation.i"

INTERNAL(close_cell)
INTERNAL(free_cell)
%inline %{
static void close_cell(int64_t cell) { std::bit_cast<Cell*>(cell)->close(); }
static void free_cell(int64_t cell) { delete std::bit_cast<Cell*>(cell); }
%}

// ---- What each language offers in its own way, over these internal calls ----

%ignore handle;
%ignore plateau::api::Table::Table(plateau_table*);
%ignore plateau::api::Model::Model(plateau_model*);
%ignore plateau::api::Table::texts;
%ignore plateau::api::Table::add_matrix;
%ignore plateau::api::Scorer::score;
%ignore plateau::api::Scores;

%rename(listen) plateau::api::Options::set_progress;
INTERNAL(plateau::api::Options::set_progress)

INTERNAL(plateau::api::Table::add_rows)
%extend plateau::api::Table {
  void add_rows(const std::vector<std::string>& names, const std::vector<double>& values) {
    $self->add_matrix(names, values, PLATEAU_ROW_MAJOR);
  }
}

INTERNAL(plateau::api::Scorer::score_into)
%extend plateau::api::Scorer {
  void score_into(std::span<const double> inputs, std::span<double> results) const {
    score_packed(*$self, inputs, results);
  }
}

%include "plateau/plateau.hpp"
