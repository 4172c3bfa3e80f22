# Language level, warnings and where the programs go.

option(WORKBOOK_WARNINGS_AS_ERRORS "Fail on any warning in the workbook's own code" OFF)

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CUDA_STANDARD 17)
set(CMAKE_CUDA_STANDARD_REQUIRED ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set_property(GLOBAL PROPERTY USE_FOLDERS ON)

# Programs go to bin/. Where one build folder holds several configurations, Release's go there and
# the others' to bin/Debug and so on.
get_property(multi_config GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
if(multi_config)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}/bin$<$<NOT:$<CONFIG:Release>>:/$<CONFIG>>")
else()
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}/bin")
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Debug or Release" FORCE)
  endif()
endif()

# Sets `result` to options for the C++ compiler, which reach it also when nvcc calls it.
function(workbook_host_options result)
  list(JOIN ARGN "," through_nvcc)
  set(${result}
    "$<$<COMPILE_LANGUAGE:CXX>:${ARGN}>" "$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=${through_nvcc}>"
    PARENT_SCOPE)
endfunction()

if(MSVC)
  # Read sources as UTF-8 whatever the local code page, report the true language level, and use the
  # conforming preprocessor, which CUB insists on. Templates can overflow the usual object format.
  workbook_host_options(msvc_options /utf-8 /Zc:__cplusplus /Zc:preprocessor /bigobj)
  add_compile_options(${msvc_options})
  add_compile_definitions(NOMINMAX _CRT_SECURE_NO_WARNINGS)
  set_property(DIRECTORY PROPERTY VS_STARTUP_PROJECT 02_vector_add)
elseif(MINGW)
  # Otherwise a program starts only with the compiler's own DLLs on PATH.
  add_link_options(-static)
  set(CMAKE_FIND_LIBRARY_SUFFIXES .a .dll.a)
endif()

# Gives every Windows program that links `library` a manifest that asks for UTF-8.
function(workbook_use_utf8_arguments library)
  set(folder "${WORKBOOK_ROOT}/common/src/platform")
  if(MSVC)
    target_sources(${library} INTERFACE "${folder}/utf8.manifest")
  else()
    add_library(utf8_manifest OBJECT "${folder}/utf8.rc")
    target_link_libraries(${library} INTERFACE $<TARGET_OBJECTS:utf8_manifest>)
    add_dependencies(${library} utf8_manifest)
  endif()
endfunction()

# Turns on the warnings that the workbook's own code is free of.
function(workbook_warnings target)
  if(MSVC)
    workbook_host_options(warnings /W3 /wd4068) # 4068: a pragma meant for nvcc or OpenMP
  else()
    workbook_host_options(warnings -Wall -Wextra -Wno-unknown-pragmas)
  endif()
  target_compile_options(${target} PRIVATE ${warnings})
  set_target_properties(${target} PROPERTIES COMPILE_WARNING_AS_ERROR ${WORKBOOK_WARNINGS_AS_ERRORS})
endfunction()

# For source files that take long to optimize and no time to run: tests, option parsing, JSON.
function(workbook_skip_optimizing)
  if(NOT MSVC)
    set_property(SOURCE ${ARGN} APPEND PROPERTY COMPILE_OPTIONS -O0)
  endif()
endfunction()
