workbook_require(GTest)
include(GoogleTest)
set(CMAKE_FOLDER tests)

add_library(test_support STATIC support/main.cpp support/kernel_test.cpp)
target_include_directories(test_support PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(test_support PUBLIC workbook GTest::gtest)
workbook_warnings(test_support)
workbook_skip_optimizing(support/main.cpp support/kernel_test.cpp)

# Builds the GoogleTest program NAME_test from .cpp and .cu files. CTest runs each of its tests in
# a process of its own, since a CUDA error can outlast the test that caused it. They are named
# NAME.Suite.Test and carry the label NAME.
function(workbook_add_test name)
  add_executable(${name}_test)
  target_link_libraries(${name}_test PRIVATE test_support)
  workbook_warnings(${name}_test)
  workbook_add_sources(${name}_test ${ARGN})
  set(host_sources ${ARGN})
  list(FILTER host_sources INCLUDE REGEX "\\.cpp$")
  workbook_skip_optimizing(${host_sources})
  gtest_discover_tests(${name}_test TEST_PREFIX "${name}." NO_PRETTY_VALUES
    DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 PROPERTIES LABELS ${name} TIMEOUT 600)
endfunction()

file(GLOB suite_files CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(file IN LISTS suite_files)
  cmake_path(GET file PARENT_PATH folder)
  add_subdirectory("${folder}")
endforeach()
