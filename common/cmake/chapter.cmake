# Turns a chapter's folder into a library and a program.

# Adds .cpp and .cu files to a target. nvcc or the emulator gets the .cu files.
function(workbook_add_sources target)
  set(kernels ${ARGN})
  set(others ${ARGN})
  list(FILTER kernels INCLUDE REGEX "\\.cu$")
  list(FILTER others EXCLUDE REGEX "\\.cu$")
  target_sources(${target} PRIVATE ${others})
  if(kernels AND WORKBOOK_EMULATED)
    workbook_emulate(${target} ${kernels})
  elseif(kernels)
    target_sources(${target} PRIVATE ${kernels})
    # Line numbers for compute-sanitizer and Nsight Compute; they do not change the code.
    target_compile_options(${target} PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:-lineinfo>)
  endif()
endfunction()

# Splits "kernels/file.cu:one,two" into the file's whole path and a list.
function(workbook_split_entry entry file_result list_result)
  if(NOT entry MATCHES "^([^:]+):(.+)$")
    message(FATAL_ERROR "workbook_add_chapter: '${entry}' is not of the form FILE:NAME,NAME")
  endif()
  string(REPLACE "," ";" items "${CMAKE_MATCH_2}")
  set(${file_result} "${CMAKE_CURRENT_SOURCE_DIR}/${CMAKE_MATCH_1}" PARENT_SCOPE)
  set(${list_result} "${items}" PARENT_SCOPE)
endfunction()

# Sets `result` to the library that a file includes: cublas, curand, or cccl for Thrust and CUB.
function(workbook_library_of file result)
  file(STRINGS "${file}" line LIMIT_COUNT 1 REGEX "^#include <(cublas|curand|cub/|thrust/)")
  string(REGEX MATCH "cublas|curand|cub/|thrust/" library "${line}")
  string(REGEX REPLACE ".*/" cccl library "${library}")
  set(${result} "${library}" PARENT_SCOPE)
endfunction()

# Sets `result` to why this build cannot use that library, or to "" if it can.
function(workbook_why_no_library library result)
  set(reason "")
  get_property(cccl GLOBAL PROPERTY EMULATOR_SYSTEM_INCLUDES)
  if(WORKBOOK_EMULATED AND NOT TARGET workbook_nvcc)
    set(reason "needs a GPU")
  elseif(WORKBOOK_EMULATED)
    if(library STREQUAL "cccl" AND NOT cccl)
      set(reason "this build has no Thrust or CUB")
    endif()
  elseif(library STREQUAL "cublas" AND NOT (WORKBOOK_USE_CUBLAS AND TARGET CUDA::cublas))
    set(reason "this build has no cuBLAS")
  elseif(library MATCHES "^cu(rand|sparse)$")
    string(TOUPPER ${CMAKE_MATCH_1} name)
    # For a toolkit installed without the library, CMake would take another toolkit's.
    find_file(header ${library}.h PATHS ${CUDAToolkit_INCLUDE_DIRS} NO_DEFAULT_PATH NO_CACHE)
    if(NOT (header AND TARGET CUDA::${library}))
      set(reason "this build has no cu${name}")
    endif()
  endif()
  set(${result} "${reason}" PARENT_SCOPE)
endfunction()

# If this build lacks a library that `file` includes, adds `test` as one that is skipped for that
# reason. Sets `result` to whether it did.
function(workbook_skip_without_library file test label result)
  workbook_library_of("${file}" library)
  workbook_why_no_library("${library}" reason)
  set(${result} FALSE PARENT_SCOPE)
  if(library AND reason)
    add_test(NAME ${test} COMMAND "${CMAKE_COMMAND}" -E echo "Skipped: ${reason}")
    set_tests_properties(${test} PROPERTIES LABELS ${label} SKIP_REGULAR_EXPRESSION "^Skipped:")
    set(${result} TRUE PARENT_SCOPE)
  endif()
endfunction()

# Sets `result` to why this build leaves out a file of this kind, or to "" if it has it.
function(workbook_why_left_out kind file result)
  set(reason "")
  workbook_library_of("${file}" library)
  if(kind STREQUAL "LIBRARY")
    workbook_why_no_library("${library}" reason)
  elseif(WORKBOOK_EMULATED AND TARGET workbook_nvcc AND kind MATCHES "^(GPU|HOPPER)_ONLY$")
    # A yardstick from these libraries is slow to compile, and says nothing where there are no times.
    if(library STREQUAL "cccl")
      set(reason "needs a GPU, as it is CUB's yardstick for times")
    endif()
  elseif(WORKBOOK_EMULATED)
    set(what_GPU_ONLY "code that only nvcc can build")
    set(what_CUBLAS "cuBLAS")
    set(what_CUSPARSE "cuSPARSE")
    set(what_HOPPER_ONLY "Hopper's own instructions")
    set(reason "needs a GPU, as it uses ${what_${kind}}")
  elseif(kind MATCHES "^CU(BLAS|SPARSE)$")
    string(TOLOWER ${kind} library)
    workbook_why_no_library(${library} reason)
  elseif(kind STREQUAL "HOPPER_ONLY")
    workbook_targets_hopper(hopper)
    if(NOT hopper)
      set(reason "needs a Hopper card (compute capability 9.0), and this build is for other GPUs")
    endif()
  endif()
  set(${result} "${reason}" PARENT_SCOPE)
endfunction()

# Sets `result` to the line of gpu_only.h for one function.
function(workbook_gpu_only_line function kind reason result)
  string(REGEX REPLACE ".*::" "" name "${function}")
  if(reason)
    set(value "nullptr, {0, 0, \"${reason}\"}")
  elseif(kind STREQUAL "HOPPER_ONLY")
    set(value "&::${function}, {90, 90, nullptr}")
  else()
    set(value "&::${function}, {}")
  endif()
  set(${result} "constexpr workbook::GpuOnly<decltype(::${function})> ${name}{${value}};\n" PARENT_SCOPE)
endfunction()

# wgmma exists in sm_90a alone, so its files cannot share the other files' architectures.
function(workbook_add_hopper_sources library)
  add_library(${library}_hopper OBJECT)
  workbook_add_sources(${library}_hopper ${ARGN})
  set_target_properties(${library}_hopper PROPERTIES CUDA_ARCHITECTURES 90a-real)
  target_include_directories(${library}_hopper PRIVATE "${CMAKE_CURRENT_SOURCE_DIR}")
  target_link_libraries(${library}_hopper PRIVATE workbook)
  workbook_warnings(${library}_hopper)
  target_sources(${library} PRIVATE $<TARGET_OBJECTS:${library}_hopper>)
endfunction()

option(WORKBOOK_USE_CUBLAS "Use cuBLAS as a yardstick where the toolkit has it" ON)

# Builds the folder's main.cpp into a program named like the folder, and its other .cpp and .cu
# files, with those in kernels/, into the library NAME_core, which the tests share.
#
#   GPU_ONLY      FILE:FUNCTION,...   uses inline PTX, or is a yardstick from CUB, which the emulator skips
#   CUBLAS        FILE:FUNCTION,...   uses cuBLAS
#   CUSPARSE      FILE:FUNCTION,...   uses cuSPARSE
#   HOPPER_ONLY   FILE:FUNCTION,...   uses TMA or wgmma
#   LIBRARY       FILE:FUNCTION,...   uses cuBLAS, cuRAND, CUB or Thrust, on the emulator too
#   NVCC_OPTIONS  FILE:OPTION,...     more options for nvcc
#
# Each FUNCTION appears in the generated header gpu_only.h as gpu_only::FUNCTION, which a Rung takes.
function(workbook_add_chapter)
  set(kinds GPU_ONLY CUBLAS CUSPARSE HOPPER_ONLY LIBRARY)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "" "${kinds};NVCC_OPTIONS")
  cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME chapter)
  set(library ${chapter}_core)
  set(CMAKE_FOLDER chapters/${chapter})

  file(GLOB sources CONFIGURE_DEPENDS *.cpp *.cu *.h *.cuh kernels/*.cu kernels/*.h kernels/*.cuh)
  source_group(TREE "${CMAKE_CURRENT_SOURCE_DIR}" FILES ${sources})
  list(REMOVE_ITEM sources "${CMAKE_CURRENT_SOURCE_DIR}/main.cpp")
  add_library(${library} STATIC)

  set(lines "")
  set(hopper_sources "")
  foreach(kind IN LISTS kinds)
    foreach(entry IN LISTS arg_${kind})
      workbook_split_entry("${entry}" file functions)
      workbook_why_left_out(${kind} "${file}" reason)
      foreach(function IN LISTS functions)
        workbook_gpu_only_line(${function} ${kind} "${reason}" line)
        string(APPEND lines "${line}")
      endforeach()
      if(reason)
        list(REMOVE_ITEM sources "${file}")
      elseif(kind STREQUAL "HOPPER_ONLY" AND NOT WORKBOOK_EMULATED)
        list(REMOVE_ITEM sources "${file}")
        list(APPEND hopper_sources "${file}")
      elseif(kind STREQUAL "CUBLAS")
        target_link_libraries(${library} PRIVATE CUDA::cublas)
      elseif(kind STREQUAL "CUSPARSE")
        target_link_libraries(${library} PRIVATE CUDA::cusparse)
      elseif(kind STREQUAL "LIBRARY" AND NOT WORKBOOK_EMULATED)
        workbook_library_of("${file}" used)
        if(used MATCHES "^cu")
          target_link_libraries(${library} PRIVATE CUDA::${used})
        endif()
      endif()
    endforeach()
  endforeach()
  configure_file("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/gpu_only.h.in" generated/gpu_only.h @ONLY)

  foreach(entry IN LISTS arg_NVCC_OPTIONS)
    workbook_split_entry("${entry}" file options)
    if(WORKBOOK_EMULATED)
      set_property(SOURCE "${file}" APPEND PROPERTY EMULATOR_OPTIONS ${options})
    else()
      set_property(SOURCE "${file}" APPEND PROPERTY COMPILE_OPTIONS ${options})
    endif()
  endforeach()
  # The emulator estimates costs from the optimized code.
  set_property(TARGET ${library} PROPERTY EMULATOR_OPTIONS --emulator-both)

  target_include_directories(${library} PUBLIC
    "${CMAKE_CURRENT_SOURCE_DIR}" "${CMAKE_CURRENT_BINARY_DIR}/generated")
  target_link_libraries(${library} PUBLIC workbook)
  workbook_warnings(${library})
  workbook_add_sources(${library} ${sources})
  if(hopper_sources)
    workbook_add_hopper_sources(${library} ${hopper_sources})
  endif()

  add_executable(${chapter} main.cpp)
  target_link_libraries(${chapter} PRIVATE ${library})
  workbook_warnings(${chapter})
  set_property(GLOBAL APPEND PROPERTY WORKBOOK_CHAPTERS ${chapter})
endfunction()
