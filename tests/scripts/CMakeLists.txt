# Each test_NAME.py here is one CTest test, scripts.NAME. It finds the programs of this build in
# $WORKBOOK_BIN, the build folder in $WORKBOOK_BUILD and the back end in $WORKBOOK_BACKEND.
find_package(Python3 3.9 QUIET COMPONENTS Interpreter)

file(GLOB files CONFIGURE_DEPENDS test_*.py)
foreach(file IN LISTS files)
  cmake_path(GET file STEM module)
  string(REGEX REPLACE "^test_" "scripts." name ${module})
  if(NOT Python3_FOUND)
    add_test(NAME ${name} COMMAND "${CMAKE_COMMAND}" -E echo "skipped: needs Python 3.9 or later")
    set_tests_properties(${name} PROPERTIES LABELS scripts SKIP_REGULAR_EXPRESSION skipped)
    continue()
  endif()
  add_test(NAME ${name} COMMAND "${Python3_EXECUTABLE}" "${CMAKE_CURRENT_SOURCE_DIR}/run.py" ${module})
  set(environment
    "WORKBOOK_BIN=${CMAKE_RUNTIME_OUTPUT_DIRECTORY}"
    "WORKBOOK_BUILD=${CMAKE_BINARY_DIR}"
    "WORKBOOK_CONFIGURATION=$<CONFIG>"
    "WORKBOOK_BACKEND=$<IF:$<BOOL:${WORKBOOK_EMULATED}>,emulator,cuda>")
  set_tests_properties(${name} PROPERTIES
    LABELS scripts SKIP_RETURN_CODE 77 TIMEOUT 900 ENVIRONMENT "${environment}"
    COST 10) # among the longest tests, so they start first
endforeach()
