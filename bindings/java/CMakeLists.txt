find_package(Java 17 REQUIRED COMPONENTS Development)

# jni.h serves every 64-bit target, so a cross build uses the build machine's.
file(REAL_PATH ${Java_JAVAC_EXECUTABLE} javac)
cmake_path(SET jni_headers NORMALIZE ${javac}/../../include)
string(TOLOWER ${CMAKE_HOST_SYSTEM_NAME} host_system)

file(GLOB members CONFIGURE_DEPENDS members/*.java)
if(CMAKE_CROSSCOMPILING)
  plateau_add_glue(plateau_jni java FLAGS -package plateau -DGLUE_ONLY)
else()
  plateau_write_option_setters(java OptionSetters.java)
  plateau_add_glue(plateau_jni java FLAGS -package plateau DEPENDS ${members} OptionSetters.java)
endif()
target_include_directories(plateau_jni_glue SYSTEM PRIVATE ${jni_headers} ${jni_headers}/${host_system})
if(CMAKE_CROSSCOMPILING)
  return()
endif()

file(GLOB sources CONFIGURE_DEPENDS plateau/*.java)
set(generated CureModels CureModelsJNI Model Options Scorer Table)
list(TRANSFORM generated REPLACE ".+" "generated/\\0.java")
set(jar ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/plateau.jar)
set(native classes/plateau/native/${PLATEAU_PLATFORM})
configure_file(${PROJECT_SOURCE_DIR}/packaging/java/MANIFEST.MF.in MANIFEST.MF)
configure_file(${PROJECT_SOURCE_DIR}/packaging/java/pom.xml.in pom.xml)

add_custom_command(OUTPUT ${jar}
  COMMAND ${CMAKE_COMMAND} -E rm -rf classes
  COMMAND ${Java_JAVAC_EXECUTABLE} ${PLATEAU_JAVAC_FLAGS} -Xdoclint:all,-missing -d classes ${sources} ${generated}
  COMMAND ${CMAKE_COMMAND} -E make_directory ${native}
  COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_FILE:plateau_jni> ${native}
  COMMAND ${Java_JAR_EXECUTABLE} --create --file ${jar} --manifest MANIFEST.MF -C classes .
  DEPENDS plateau_jni ${sources} ${members} OptionSetters.java)
add_custom_target(plateau_java ALL DEPENDS ${jar})
