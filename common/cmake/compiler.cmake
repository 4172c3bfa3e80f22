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

# Turns on the warnings that the workbook's own code is free of.
function(workbook_warnings target)
  if(MSVC)
    set(host /W3 /utf-8 /wd4068) # 4068: a pragma meant for nvcc or OpenMP
    target_compile_definitions(${target} PRIVATE NOMINMAX _CRT_SECURE_NO_WARNINGS)
  else()
    set(host -Wall -Wextra -Wno-unknown-pragmas)
  endif()
  list(JOIN host "," through_nvcc)
  target_compile_options(${target} PRIVATE
    "$<$<COMPILE_LANGUAGE:CXX>:${host}>" "$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=${through_nvcc}>")
  set_target_properties(${target} PROPERTIES COMPILE_WARNING_AS_ERROR ${WORKBOOK_WARNINGS_AS_ERRORS})
endfunction()

# For source files that take long to optimize and no time to run: tests, option parsing, JSON.
function(workbook_skip_optimizing)
  if(NOT MSVC)
    set_property(SOURCE ${ARGN} APPEND PROPERTY COMPILE_OPTIONS -O0)
  endif()
endfunction()
