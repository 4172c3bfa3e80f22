# What the whole workbook, or one chapter alone, includes after project().
# It sets WORKBOOK_ROOT, and WORKBOOK_EMULATED to whether kernels run on the emulator.
include_guard(GLOBAL)

cmake_path(SET WORKBOOK_ROOT NORMALIZE "${CMAKE_CURRENT_LIST_DIR}/../..")
string(REGEX REPLACE "/$" "" WORKBOOK_ROOT "${WORKBOOK_ROOT}")
foreach(module compiler backend architectures dependencies chapter)
  include("${CMAKE_CURRENT_LIST_DIR}/${module}.cmake")
endforeach()

workbook_choose_backend(backend reason)
message(STATUS "Back end: ${backend} (${reason})")
if(backend STREQUAL "cuda")
  set(WORKBOOK_EMULATED FALSE)
  workbook_find_toolkit()
  if(NOT CUDAToolkit_FOUND OR NOT CUDAToolkit_NVCC_EXECUTABLE)
    message(FATAL_ERROR
      "The cuda back end needs nvcc, and none was found. Put the CUDA Toolkit's bin folder on PATH, "
      "or use the emulator, which needs no toolkit: -DWORKBOOK_BACKEND=emulator")
  endif()
  if(NOT CMAKE_CUDA_COMPILER AND NOT CMAKE_GENERATOR MATCHES "Visual Studio")
    set(CMAKE_CUDA_COMPILER "${CUDAToolkit_NVCC_EXECUTABLE}" CACHE FILEPATH "nvcc" FORCE)
  endif()
  workbook_choose_architectures(CMAKE_CUDA_ARCHITECTURES)
  enable_language(CUDA)
  # CUDA 12.8 and 12.9 would repeat for every file that cards below 7.5 end with them.
  add_compile_options($<$<COMPILE_LANGUAGE:CUDA>:-Wno-deprecated-gpu-targets>)
  # For a toolkit installed without cuBLAS, CMake would take another toolkit's.
  find_file(cublas_header cublas_v2.h PATHS ${CUDAToolkit_INCLUDE_DIRS} NO_DEFAULT_PATH NO_CACHE)
  if(NOT cublas_header)
    set(WORKBOOK_USE_CUBLAS OFF)
  endif()
else()
  set(WORKBOOK_EMULATED TRUE)
endif()

add_subdirectory("${WORKBOOK_ROOT}/common" "${CMAKE_BINARY_DIR}/common")
