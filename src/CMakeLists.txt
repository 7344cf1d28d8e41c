file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/cli/[^/]*$")
set(simd_sources ${sources})
list(FILTER simd_sources INCLUDE REGEX "\\.simd\\.cpp$")

add_library(plateau_headers INTERFACE)
target_include_directories(plateau_headers INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>)

function(plateau_add_objects name)
  add_library(${name} OBJECT ${ARGN})
  target_include_directories(${name} PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
  target_link_libraries(${name} PUBLIC plateau_headers plateau_dependencies)
  target_compile_options(${name} PRIVATE -fno-math-errno -fno-trapping-math
    $<$<CONFIG:>:-O3>)  # inside a project that chose no build type
  set_target_properties(${name} PROPERTIES
    POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
endfunction()

plateau_add_objects(plateau_objects ${sources})
plateau_compile_by_folder(plateau_objects)
set(objects $<TARGET_OBJECTS:plateau_objects>)

# Each *.simd.cpp is compiled again for AVX2; numerics/isa.hpp explains how.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  plateau_add_objects(plateau_avx2_objects ${simd_sources})
  target_compile_definitions(plateau_avx2_objects PRIVATE PLATEAU_COMPILING_AVX2)
  target_compile_definitions(plateau_objects PUBLIC PLATEAU_HAS_AVX2)
  if(MINGW)  # GCC cannot align the Windows stack to 32 bytes
    target_compile_options(plateau_avx2_objects PRIVATE -Wa,-muse-unaligned-vector-move)
  endif()
  list(APPEND objects $<TARGET_OBJECTS:plateau_avx2_objects>)
elseif(CMAKE_SYSTEM_PROCESSOR STREQUAL aarch64)
  # Highway declares its NEON functions so. None that we call uses a crypto instruction.
  set_source_files_properties(${simd_sources} PROPERTIES COMPILE_OPTIONS -march=armv8-a+crypto)
endif()

# Everything, with its inner names visible, for the unit tests.
add_library(plateau_internals STATIC EXCLUDE_FROM_ALL ${objects})
target_link_libraries(plateau_internals PUBLIC plateau_headers plateau_dependencies)
target_include_directories(plateau_internals PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})

# A shared library that needs only the C runtime, and exports only what `exports` lists.
function(plateau_seal target exports)
  target_link_options(${target} PRIVATE ${PLATEAU_STATIC_RUNTIME}
    LINKER:--version-script=${exports} LINKER:--gc-sections LINKER:--no-undefined)
  set_target_properties(${target} PROPERTIES LINK_DEPENDS ${exports})
endfunction()

add_library(plateau SHARED ${objects})
add_library(plateau::plateau ALIAS plateau)
target_link_libraries(plateau PUBLIC plateau_headers PRIVATE plateau_dependencies)
plateau_seal(plateau ${PROJECT_SOURCE_DIR}/packaging/exports.map)
set_target_properties(plateau PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PLATEAU_ABI})

if(WIN32)
  add_library(plateau_static STATIC ${objects})
  target_link_libraries(plateau_static INTERFACE plateau_headers stdc++ pthread)
else()
  # One object that holds OpenBLAS and the C++ runtime, and in which only plateau_* is global, so
  # that neither can meet the host's.
  set(merged ${CMAKE_CURRENT_BINARY_DIR}/plateau.o)
  add_custom_command(OUTPUT ${merged}
    COMMAND ${CMAKE_CXX_COMPILER} -r -nostdlib -Wl,--force-group-allocation -o ${merged} ${objects}
            $<$<BOOL:${PLATEAU_USE_OPENBLAS}>:${PLATEAU_OPENBLAS}> -Wl,-Bstatic -lstdc++ -lgcc -lgcc_eh
    # "Unique" symbols resist the last step unless they are weakened first.
    COMMAND ${CMAKE_OBJCOPY} -w --weaken-symbol=_Z* ${merged}
    COMMAND ${CMAKE_OBJCOPY} -w --keep-global-symbol=plateau_* ${merged}
    DEPENDS ${objects} plateau_objects $<TARGET_NAME_IF_EXISTS:plateau_avx2_objects>
    COMMAND_EXPAND_LISTS VERBATIM)
  add_library(plateau_static STATIC ${merged})
  target_link_libraries(plateau_static INTERFACE plateau_headers pthread m)
endif()
add_library(plateau::static ALIAS plateau_static)
set_target_properties(plateau_static PROPERTIES OUTPUT_NAME plateau EXPORT_NAME static LINKER_LANGUAGE C)

file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.cpp)
add_executable(plateau_cli ${cli_sources})
plateau_compile_by_folder(plateau_cli)
target_include_directories(plateau_cli PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_include_directories(plateau_cli SYSTEM PRIVATE ${PLATEAU_LINKED_HEADERS})
target_link_libraries(plateau_cli PRIVATE plateau)
target_link_options(plateau_cli PRIVATE ${PLATEAU_STATIC_RUNTIME} $<$<BOOL:${MINGW}>:-municode>)
set_target_properties(plateau_cli PROPERTIES OUTPUT_NAME plateau)
