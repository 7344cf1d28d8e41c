// C#'s side of plateau.i.
%{
#include <bit>
#include "csharp_host.hpp"
#define HOST Host()
%}

%rename("%(camelcase)s", %$isfunction) "";

%pragma(csharp) moduleclassmodifiers="/// <summary>Calls that belong to no one model or table.</summary>\npublic static unsafe class"
%pragma(csharp) imclassclassmodifiers="internal static class"

%define DOCUMENT_CLASS(TYPE, TEXT)
%typemap(csclassmodifiers) TYPE "/// <summary>" TEXT "</summary>\npublic sealed unsafe partial class"
%enddef
%define DOCUMENT(NAME, TEXT)
%csmethodmodifiers NAME "/// <summary>" TEXT "</summary>\n  public";
%enddef
%define INTERNAL(NAME)
%csmethodmodifiers NAME "internal";
%enddef

%define CHECK "\n    Failures.Check();" %enddef

// An argument is pinned for the call. VALUE turns it into an array or a span of ELEMENT.
%define PINNED(OUTER, ELEMENT, VALUE, TYPE...)
%typemap(ctype) TYPE "Slice"
%typemap(imtype) TYPE "Slice"
%typemap(cstype) TYPE OUTER
%typemap(csin,
  pre="    var $csinputValues = " VALUE ";\n    fixed (" ELEMENT "* $csinputStart = $csinputValues) {",
  terminator="    }") TYPE "new Slice($csinputStart, $csinputValues.Length)"
%enddef

PINNED("string", "byte", "Marshalling.Encode($csinput)", const std::string&)
PINNED("string[]", "byte", "Marshalling.Pack($csinput)", const std::vector<std::string>&)
PINNED("double[]", "double", "Marshalling.Required($csinput)", const std::vector<double>&)
PINNED("global::System.ReadOnlySpan<double>", "double", "$csinput", std::span<const double>)
PINNED("global::System.Span<double>", "double", "$csinput", std::span<double>)

// A result arrives in a Parcel, which OPEN copies and frees.
%define PARCEL(OUTER, OPEN, TYPE...)
%typemap(ctype) TYPE "void*"
%typemap(imtype) TYPE "nint"
%typemap(cstype) TYPE OUTER
%typemap(csout, excode=CHECK) TYPE {
    nint parcel = $imcall;$excode
    return Marshalling.OPEN(parcel);
  }
%enddef

PARCEL("string", OpenText, std::string)
PARCEL("string[]", OpenTexts, std::vector<std::string>)
PARCEL("double[]", Open<double>, std::vector<double>)
PARCEL("int[]", Open<int>, std::vector<int32_t>)

%typemap(csout, excode=CHECK) void { $imcall;$excode }
%typemap(csout, excode=CHECK) bool, int, double { var result = $imcall;$excode
    return result;
  }

%typemap(ctype) plateau::api::Options::Progress "Host::Listener"
%typemap(imtype) plateau::api::Options::Progress "Options.Listener"
%typemap(cstype) plateau::api::Options::Progress "Listener"
%typemap(csin) plateau::api::Options::Progress "$csinput"

// A HandleRef keeps its proxy from the collector during the call.
%define PROXY(TYPE)
%typemap(csbase) TYPE "NativeObject"
%typemap(csinterfaces) TYPE ""
%typemap(csbody) TYPE "  internal $csclassname(nint cell) : base(cell) {}\n"
%typemap(csconstruct, excode=CHECK) TYPE %{: base($imcall) {$excode
  }
%}
%typemap(csdispose) TYPE ""
%typemap(csdisposing) TYPE ""
%typemap(csin) const TYPE& "Marshalling.Required($csinput).swigCPtr"
%typemap(csout, excode=CHECK) TYPE { nint cell = $imcall;$excode
    return new $csclassname(cell);
  }
%typemap(csout, excode=CHECK) TYPE& { $imcall;$excode
    return this;
  }
%enddef

// These two are properties, written in the partial classes.
%rename(CountRows) plateau::api::Table::row_count;
%rename(CountOutputs) plateau::api::Scorer::output_count;
%csmethodmodifiers plateau::api::Table::row_count() const "private";
%csmethodmodifiers plateau::api::Scorer::output_count() const "private";

%apply long long { int64_t };
INTERNAL(take_failure)
INTERNAL(failure_message)
INTERNAL(free_parcel)
%inline %{
static int take_failure() { return std::exchange(plateau::glue::this_threads_failure().status, 0); }
static int64_t failure_message() { return std::bit_cast<int64_t>(plateau::glue::this_threads_failure().message.data()); }
static void free_parcel(int64_t parcel) { delete std::bit_cast<plateau::glue::Parcel*>(parcel); }
%}
