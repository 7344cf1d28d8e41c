# Turns each /// comment of plateau.hpp into a DOCUMENT line for SWIG, written to the file `out`.
/^#ifndef SWIG/, /^#endif/ { next }
/^ *\/\/\/ / {
  sub(/^ *\/\/\/ /, "")
  text = text (text == "" ? "" : " ") $0
  next
}
/^};/ { scope = "" }
text != "" && /^class / {
  print "DOCUMENT_CLASS(plateau::api::" $2 ", \"" text "\")" >out
  scope = $2 "::"
  text = ""
}
text != "" && match($0, /[A-Za-z_]+\(/) {
  print "DOCUMENT(plateau::api::" scope substr($0, RSTART, RLENGTH - 1) ", \"" text "\")" >out
  text = ""
}
