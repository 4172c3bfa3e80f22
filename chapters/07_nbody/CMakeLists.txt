cmake_minimum_required(VERSION 3.25)
project(07_nbody LANGUAGES CXX)
include(../../common/cmake/workbook.cmake)

workbook_add_chapter()
target_sources(07_nbody_core PRIVATE files/animation.cpp files/csv.cpp)
workbook_skip_optimizing(main.cpp)

# The program carries the animation's page as a string, so that it runs from anywhere.
file(READ files/animation.html page)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS files/animation.html)
file(CONFIGURE OUTPUT generated/animation_page.h @ONLY
  CONTENT "constexpr const char* animation_page = R\"page(@page@)page\";\n")
