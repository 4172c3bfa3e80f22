# The command of every exercise's CTest test: runs one answer's check, and judges its verdict.
#
#   PROGRAM   the check, linked with the answer
#   WANT      pass; right-results (all that a GPU can show); or failure
#   REASON    with WANT=failure: text that the failure must contain
#   LAUNCHER  what runs a cross-compiled program, such as wine
#   TARGET_NAME, BUILD_FOLDER, CONFIG   if given, the program is built first
#
# CTest takes a test as skipped if its output starts with "Skipped:", so nothing that the answer
# printed may come first.
cmake_minimum_required(VERSION 3.25)

if(TARGET_NAME)
  execute_process(
    COMMAND "${CMAKE_COMMAND}" --build "${BUILD_FOLDER}" --config "${CONFIG}" --target "${TARGET_NAME}"
    RESULT_VARIABLE exit_status OUTPUT_VARIABLE output ERROR_VARIABLE output)
  if(NOT exit_status EQUAL 0)
    message("It does not build:\n${output}")
    message(FATAL_ERROR "Failed.")
  endif()
endif()

# Otherwise an answer that is meant to fail would do so by not having compiled.
if(NOT EXISTS "${PROGRAM}")
  message(FATAL_ERROR "${PROGRAM} has not been built.")
endif()

# An answer can print anything and exit with any status, but it is not told of this file.
string(RANDOM LENGTH 16 secret)
get_filename_component(folder "${PROGRAM}" DIRECTORY)
get_filename_component(program_name "${PROGRAM}" NAME_WE)
set(verdict_name "${program_name}.${secret}")
execute_process(COMMAND ${LAUNCHER} "${PROGRAM}" --verdict "${verdict_name}" WORKING_DIRECTORY "${folder}"
                TIMEOUT 60 RESULT_VARIABLE exit_status OUTPUT_VARIABLE output ERROR_VARIABLE output)
set(verdict "")
if(EXISTS "${folder}/${verdict_name}")
  file(READ "${folder}/${verdict_name}" verdict)
  file(REMOVE "${folder}/${verdict_name}")
endif()
string(REGEX MATCH "^([^\n]*)\n([^\n]*)\n([^\n]*)\n(.*)$" verdict "${verdict}")
set(status "${CMAKE_MATCH_1}")
set(reason "${CMAKE_MATCH_2}")
set(abilities "${CMAKE_MATCH_3}")
set(explanation "${CMAKE_MATCH_4}")

if(NOT status STREQUAL "failed" AND (NOT exit_status STREQUAL "0" OR NOT status MATCHES
                                                                     "^(passed|skipped|incomplete)$"))
  set(status failed)
  set(reason ended-early)
  string(PREPEND explanation "It ended before the check had finished (${exit_status}).\n")
endif()
set(report "${reason}: ${explanation}\n${output}")

if(status STREQUAL "skipped")
  message("Skipped: ${explanation}")
elseif(WANT STREQUAL "failure")
  string(FIND "${report}" "${REASON}" position)
  if(status STREQUAL "failed" AND NOT position EQUAL -1)
    message("It fails, as it should. ${report}")
  elseif(abilities STREQUAL "partial" AND NOT REASON MATCHES "^wrong-result")
    message("Skipped: this build does not check accesses or count them, so it may miss this mistake.")
  else()
    message("The verdict is '${status}'. ${report}")
    message(FATAL_ERROR "It should have failed with '${REASON}'.")
  endif()
elseif(status STREQUAL "failed")
  message("Failed. ${report}")
  message(FATAL_ERROR "Failed.")
elseif(status STREQUAL "incomplete" AND WANT STREQUAL "pass")
  message("Skipped: ${explanation}")
else()
  message("Passed. ${explanation}")
endif()
