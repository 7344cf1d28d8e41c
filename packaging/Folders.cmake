# Most of a small file's compile time goes on the standard library's headers and templates, so each
# folder is compiled as one unit. Two of its files must therefore not share a private name.
# Files with per-processor code, or with a heavy dependency, stay apart.
function(plateau_compile_by_folder target)
  set_target_properties(${target} PROPERTIES
    UNITY_BUILD ${PLATEAU_COMPILE_BY_FOLDER} UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  list(FILTER sources EXCLUDE REGEX "(\\.simd|/curvature|/graph_determinant|/json|/blas|/main|/native_file)\\.cpp$")
  foreach(source ${sources})
    cmake_path(ABSOLUTE_PATH source)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME name)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${name})
  endforeach()
endfunction()
