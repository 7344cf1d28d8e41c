#!/usr/bin/env bash
# Lists the functions of plateau.h, sorted.
tr '\n' ' ' <include/plateau/plateau.h | grep -oP 'PLATEAU_API [\w *]+?\Kplateau_\w+(?=\()' | sort
