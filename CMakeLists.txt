cmake_minimum_required(VERSION 3.25)
project(cuda_workbook VERSION 1.0.0 DESCRIPTION "Learn CUDA C++, with a GPU or without" LANGUAGES CXX)

option(WORKBOOK_BUILD_TESTS "Build the tests and the exercises' checks" ON)

include(common/cmake/workbook.cmake)

file(GLOB chapter_files CONFIGURE_DEPENDS chapters/*/CMakeLists.txt)
foreach(file IN LISTS chapter_files)
  cmake_path(GET file PARENT_PATH folder)
  add_subdirectory("${folder}")
endforeach()

get_property(chapters GLOBAL PROPERTY WORKBOOK_CHAPTERS)
add_custom_target(chapters)
foreach(chapter IN LISTS chapters)
  add_dependencies(chapters ${chapter})
endforeach()

if(WORKBOOK_BUILD_TESTS)
  enable_testing()
  include(common/cmake/exercises.cmake)
  add_subdirectory(tests)
endif()
include(common/cmake/packaging.cmake)
