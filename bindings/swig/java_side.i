// Java's side of plateau.i.
%{
#include "java_host.hpp"
#define HOST Host(jenv)
%}

%rename("%(lowercamelcase)s", %$isfunction) "";

%pragma(java) moduleclassmodifiers="/** Calls that belong to no one model or table. */\npublic final class"
%pragma(java) modulecode="  private CureModels() {}\n"
%pragma(java) jniclassclassmodifiers="final class"
%pragma(java) jniclasscode="  static { NativeLibrary.load(); }\n"

%define DOCUMENT_CLASS(TYPE, TEXT)
%typemap(javaclassmodifiers) TYPE "/** " TEXT " */\npublic final class"
%enddef
%define DOCUMENT(NAME, TEXT)
%javamethodmodifiers NAME "/** " TEXT " */\n  public";
%enddef
%define INTERNAL(NAME)
%javamethodmodifiers NAME "/* internal */";
%enddef

%define CROSSES_AS(JNI, INNER, OUTER, TYPE...)
%typemap(jni) TYPE #JNI
%typemap(jtype) TYPE #INNER
%typemap(jstype) TYPE #OUTER
%typemap(throws) TYPE ""
%enddef

// Text crosses as bytes, since JNI's own strings are not true UTF-8.
CROSSES_AS(jbyteArray, byte[], String, std::string, const std::string&)
%typemap(javain) const std::string& "Utf8.encode(java.util.Objects.requireNonNull($javainput, \"$javainput\"))"
%typemap(javaout) std::string { return Utf8.decode($jnicall); }

CROSSES_AS(jbyteArray, byte[], String[], std::vector<std::string>, const std::vector<std::string>&)
%typemap(javain) const std::vector<std::string>& "Utf8.pack(java.util.Objects.requireNonNull($javainput, \"$javainput\"))"
%typemap(javaout) std::vector<std::string> { return Utf8.unpack($jnicall); }

CROSSES_AS(jdoubleArray, double[], double[], std::vector<double>, const std::vector<double>&, std::span<const double>, std::span<double>)
CROSSES_AS(jintArray, int[], int[], std::vector<int32_t>)
%typemap(javain) const std::vector<double>&, std::span<const double>, std::span<double>
  "java.util.Objects.requireNonNull($javainput, \"$javainput\")"
%typemap(javaout) std::vector<double>, std::vector<int32_t> { return $jnicall; }

CROSSES_AS(jobject, Progress, Progress, plateau::api::Options::Progress)
%typemap(javain) plateau::api::Options::Progress "$javainput"

// SWIG passes each proxy along with its address, which keeps it from the collector during the call.
%define PROXY(TYPE)
%typemap(javaimports) TYPE %{
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
%}
%typemap(javabase) TYPE "NativeObject"
%typemap(javabody) TYPE "  $javaclassname(long cell) { super(cell); }\n"
%typemap(javaconstruct) TYPE { super($imcall); }
%typemap(javafinalize) TYPE ""
%typemap(javadestruct) TYPE ""
%typemap(javain) const TYPE& "java.util.Objects.requireNonNull($javainput, \"$javainput\").swigCPtr"
%typemap(javaout) TYPE { return new $javaclassname($jnicall); }
%typemap(javaout) TYPE& { $jnicall; return this; }
%enddef

%typemap(javainterfaces) plateau::api::Model "java.io.Serializable"

// Java has no partial classes, so the hand-written members are pasted in.
%extend plateau::api::Table { %insert("proxycode") "members/Table.java" }
%extend plateau::api::Model { %insert("proxycode") "members/Model.java" }
%extend plateau::api::Scorer { %insert("proxycode") "members/Scorer.java" }
%extend plateau::api::Options { %insert("proxycode") "members/Options.java" }
#ifndef GLUE_ONLY
%extend plateau::api::Options { %insert("proxycode") "OptionSetters.java" }
#endif
