# Each chapter's tests are the files here that begin with its name.
get_property(chapters GLOBAL PROPERTY WORKBOOK_CHAPTERS)
foreach(chapter IN LISTS chapters)
  file(GLOB sources CONFIGURE_DEPENDS ${chapter}*.cpp ${chapter}*.cu)
  if(sources)
    workbook_add_test(${chapter} ${sources})
    target_link_libraries(${chapter}_test PRIVATE ${chapter}_core)
  endif()

  add_test(NAME ${chapter}.program COMMAND ${chapter})
  set_tests_properties(${chapter}.program PROPERTIES LABELS ${chapter} SKIP_RETURN_CODE 3)
endforeach()
