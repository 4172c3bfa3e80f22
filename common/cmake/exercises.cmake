# The targets and tests of an exercise. With ID for a name such as 02_vector_add_1_saxpy:
#
#   check_ID     the check, compiled once       checks_CHAPTER, checks   several of those
#   learner_ID   the learner's answer           answers_ID               solution and wrong answers
#                                               exercises_CHAPTER        those of a whole chapter
#
# Nothing in the default build depends on the learner's files, which may be broken or missing.
include("${CMAKE_CURRENT_LIST_DIR}/source_edits.cmake")

option(WORKBOOK_TEST_STARTERS "Test that every file in exercises/ compiles and fails" OFF)

# Links one answer with the check of the caller's exercise.
function(_workbook_add_answer target source)
  add_executable(${target})
  workbook_add_sources(${target} "${source}")
  target_link_libraries(${target} PRIVATE check_${id} exercise_harness)
endfunction()

# Further arguments are settings of run_exercise.cmake.
function(_workbook_add_answer_test name label target)
  add_test(NAME ${name} COMMAND "${CMAKE_COMMAND}" "-DPROGRAM=$<TARGET_FILE:${target}>" ${ARGN}
    "-DLAUNCHER=${CMAKE_CROSSCOMPILING_EMULATOR}"
    -P "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/run_exercise.cmake")
  set_tests_properties(${name} PROPERTIES LABELS ${label} SKIP_REGULAR_EXPRESSION "^Skipped:")
endfunction()

function(_workbook_add_learner)
  set(test learner.${chapter}.${name})
  set(path chapters/${chapter}/exercises/${name}.cu)
  # A glob, so that CMake runs again when the file goes or comes back.
  file(GLOB source CONFIGURE_DEPENDS LIST_DIRECTORIES false "${WORKBOOK_ROOT}/${path}")
  if(NOT source)
    add_test(NAME ${test} COMMAND "${CMAKE_COMMAND}" -E echo "${path} is missing")
    set_tests_properties(${test} PROPERTIES LABELS learner WILL_FAIL TRUE)
    return()
  endif()

  _workbook_add_answer(learner_${id} "${source}")
  workbook_warnings(learner_${id})
  if(NOT MSVC) # A gap that is still empty uses none of its function's parameters.
    workbook_host_options(unused -Wno-unused-parameter)
    target_compile_options(learner_${id} PRIVATE ${unused})
  endif()
  # The test builds its own target, so that an answer which does not compile fails alone.
  _workbook_add_answer_test(${test} learner learner_${id} -DWANT=pass -DTARGET_NAME=learner_${id}
    "-DBUILD_FOLDER=${CMAKE_BINARY_DIR}" "-DCONFIG=$<CONFIG>")
  set_tests_properties(${test} PROPERTIES RESOURCE_LOCK build_folder)

  if(NOT WORKBOOK_TEST_STARTERS)
    set_target_properties(learner_${id} PROPERTIES
      EXCLUDE_FROM_ALL TRUE EXCLUDE_FROM_DEFAULT_BUILD TRUE)
  elseif(WORKBOOK_EMULATED) # A faulty kernel can hang a GPU, so there they are only compiled.
    _workbook_add_answer_test(exercise.${chapter}.${name}.starter starter learner_${id} -DWANT=failure)
  endif()
endfunction()

function(_workbook_add_solution solution)
  workbook_skip_without_library("${solution}" exercise.${chapter}.${name}.solution exercise skipped)
  if(skipped)
    return()
  endif()
  _workbook_add_answer(solution_${id} "${solution}")
  workbook_warnings(solution_${id})
  add_dependencies(answers_${id} solution_${id})
  if(WORKBOOK_EMULATED)
    _workbook_add_answer_test(exercise.${chapter}.${name}.solution exercise solution_${id} -DWANT=pass)
  else()
    _workbook_add_answer_test(exercise.${chapter}.${name}.solution_results exercise solution_${id}
      -DWANT=right-results)
  endif()
endfunction()

function(_workbook_add_wrong_answers solution edits)
  set(generated "${CMAKE_CURRENT_BINARY_DIR}/wrong/${id}")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${solution}" "${edits}")
  workbook_write_wrong_answers("${solution}" "${edits}" "${generated}" mistakes)
  set(number 0)
  foreach(mistake IN LISTS mistakes)
    # Numbered, since a target's name is in its files' paths, which Windows limits in length.
    math(EXPR number "${number} + 1")
    set(target wrong${number}_${id})
    _workbook_add_answer(${target} "${generated}/${mistake}.cu")
    add_dependencies(answers_${id} ${target})
    _workbook_add_answer_test(exercise.${chapter}.${name}.wrong.${mistake} exercise ${target}
      -DWANT=failure "-DREASON=${expected_${mistake}}")
  endforeach()
endfunction()

# `folder` is tests/exercises/CHAPTER/NAME.
function(workbook_add_exercise folder)
  cmake_path(GET folder FILENAME name)
  cmake_path(GET folder PARENT_PATH chapter)
  cmake_path(GET chapter FILENAME chapter)
  set(id ${chapter}_${name})

  set(CMAKE_FOLDER exercises/${chapter})
  add_library(check_${id} OBJECT "${folder}/check.cpp")
  target_link_libraries(check_${id} PUBLIC exercise_harness)
  workbook_warnings(check_${id})
  workbook_skip_optimizing("${folder}/check.cpp")
  _workbook_add_learner()

  # Where `check` and `grade` find the compiled check.
  file(GENERATE OUTPUT "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/${id}.txt"
    CONTENT "$<TARGET_OBJECTS:check_${id}>\n")

  if(NOT TARGET checks_${chapter})
    add_custom_target(checks_${chapter})
    add_custom_target(exercises_${chapter})
    add_dependencies(checks_${chapter} check_support)
    add_dependencies(checks checks_${chapter})
  endif()
  add_custom_target(answers_${id})
  add_dependencies(checks_${chapter} check_${id})
  add_dependencies(exercises_${chapter} answers_${id})

  # The student edition has neither solutions nor wrong answers.
  file(GLOB solution CONFIGURE_DEPENDS "${WORKBOOK_ROOT}/chapters/${chapter}/solutions/${name}.cu")
  file(GLOB edits CONFIGURE_DEPENDS "${folder}/wrong_answers.txt")
  if(solution)
    _workbook_add_solution("${solution}")
    if(edits AND WORKBOOK_EMULATED)
      _workbook_add_wrong_answers("${solution}" "${edits}")
    endif()
  endif()
endfunction()
