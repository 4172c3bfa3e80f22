# Each chapters/CHAPTER/program/NAME.cu is a whole program that uses nothing of the workbook's. It
# is built here with no include path or library of ours, and checks its own result.
file(GLOB programs CONFIGURE_DEPENDS "${WORKBOOK_ROOT}/chapters/*/program/*.cu")
foreach(source IN LISTS programs)
  string(REGEX MATCH "([^/]+)/program/([^/]+)\\.cu$" _ "${source}")
  set(chapter ${CMAKE_MATCH_1})
  set(name ${CMAKE_MATCH_2})
  workbook_skip_without_library("${source}" ${chapter}.program.${name} ${chapter} skipped)
  if(skipped)
    continue()
  endif()
  set(target ${chapter}_program_${name})
  add_executable(${target})
  workbook_add_sources(${target} "${source}")
  workbook_warnings(${target})
  if(TARGET ${chapter}_test)
    add_dependencies(${chapter}_test ${target})
  endif()

  add_test(NAME ${chapter}.program.${name} COMMAND ${target})
  set_tests_properties(${chapter}.program.${name} PROPERTIES LABELS ${chapter}
    FAIL_REGULAR_EXPRESSION "FAIL"
    SKIP_REGULAR_EXPRESSION "no CUDA-capable device;CUDA driver version is insufficient")
endforeach()
