# Each NAME.cu here is a whole program, and NAME.txt is what it printed on an H100. To record one:
#   nvcc -std=c++17 -gencode arch=compute_90a,code=sm_90a NAME.cu -o NAME && ./NAME > NAME.txt
find_package(Python3 3.9 QUIET COMPONENTS Interpreter)
if(NOT Python3_FOUND)
  add_test(NAME emulator.recorded COMMAND "${CMAKE_COMMAND}" -E echo "skipped: needs Python 3.9 or later")
  set_tests_properties(emulator.recorded PROPERTIES LABELS emulator SKIP_REGULAR_EXPRESSION "skipped")
  return()
endif()

file(GLOB recordings CONFIGURE_DEPENDS *.txt)
list(FILTER recordings EXCLUDE REGEX "CMakeLists.txt$")
foreach(recording IN LISTS recordings)
  cmake_path(GET recording STEM name)
  add_executable(recorded_${name})
  workbook_add_sources(recorded_${name} ${name}.cu)
  add_dependencies(emulator_test recorded_${name})
  add_test(NAME emulator.recorded.${name}
    COMMAND "${Python3_EXECUTABLE}" "${CMAKE_CURRENT_SOURCE_DIR}/compare.py" "${recording}"
      ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:recorded_${name}>)
  set_tests_properties(emulator.recorded.${name} PROPERTIES LABELS emulator TIMEOUT 120)
endforeach()
