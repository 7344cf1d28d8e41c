#!/usr/bin/env bash
# Puts the manual's blocks of one language into its harness, then compiles and runs that.
# A harness line "@PAGE N@" stands for that page's Nth block. Every block must have such a line.
#   snippets.sh c|cpp COMPILER LIBRARY
#   snippets.sh fortran COMPILER LIBRARY MODULE_FOLDER MODULE_OBJECT
#   snippets.sh java JAVA JAVAC JAR
#   snippets.sh csharp DOTNET FEED
set -euo pipefail
language=$1 tool=$2
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

fill() {
  awk -v fence="\`\`\`$language" -v harness="tests/docs/$1.in" '
    FILENAME != harness {
      if (/^```/) name = $0 == fence ? "@" FILENAME " " (++count[FILENAME]) "@" : ""
      else if (name != "") blocks[name] = blocks[name] $0 "\n"
      next
    }
    !match($0, /@.*@/) { print; next }
    { name = substr($0, RSTART, RLENGTH) }
    name in blocks { printf "%s", blocks[name]; used[name]; next }
    { print harness ": there is no block " name >"/dev/stderr"; failed = 1 }
    END {
      for (name in blocks) if (!(name in used)) { print harness " lacks " name >"/dev/stderr"; failed = 1 }
      exit failed
    }' README.md examples/README.md docs/*.md "tests/docs/$1.in" >"$work/$1"
}

# run_native LIBRARY COMPILER_ARGUMENT...
run_native() {
  "$tool" -Wall -Wextra -pedantic -Werror "${@:2}" "$1" -Wl,-rpath,"$(dirname "$1")" -o "$work/manual"
  "$work/manual"
}

case $language in
  c)
    fill manual.c
    run_native "$3" -std=c99 -Wshadow -Wconversion -Iinclude "$work/manual.c"
    ;;
  cpp)
    fill manual.cpp
    run_native "$3" -std=c++17 -Wshadow -Wconversion -Iinclude "$work/manual.cpp"
    ;;
  fortran)
    fill manual.f90
    run_native "$3" -std=f2018 -fcheck=bounds -I"$4" "$work/manual.f90" "$5"
    ;;
  java)
    fill Manual.java
    "$3" --release 17 -encoding UTF-8 -Xlint:all -Werror -cp "$4" -d "$work" "$work/Manual.java"
    "$tool" -cp "$4:$work" Manual
    ;;
  csharp)
    fill Manual.cs
    mkdir "$work/project"
    mv "$work/Manual.cs" "$work/project"
    cp examples/csharp/ScoringService.csproj "$work/project/Manual.csproj"
    packaging/dotnet.sh "$tool" build "$work/project" "$3" "$work/build" "$work/output" -p:RunAnalyzers=false
    "$tool" "$work/output/Manual.dll"
    ;;
  *)
    echo "There is no harness for $language." >&2
    exit 2
    ;;
esac
