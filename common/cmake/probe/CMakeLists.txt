# Tells workbook.py, before it picks a build folder, which back end a build would choose and which
# libraries it would have to download. It builds nothing.
cmake_minimum_required(VERSION 3.25)
project(probe LANGUAGES CXX)

include(../backend.cmake)
include(../dependencies.cmake)

workbook_choose_backend(backend reason)
set(needed GTest CLI11 nlohmann_json)
if(backend STREQUAL "emulator")
  list(APPEND needed Boost_context)
endif()
set(missing "")
foreach(name IN LISTS needed)
  workbook_find_library(${name} found)
  if(NOT found)
    string(APPEND missing " ${name}")
  endif()
endforeach()
file(WRITE "${CMAKE_BINARY_DIR}/answer.txt" "${backend}\n${reason}\n${missing}\n")
