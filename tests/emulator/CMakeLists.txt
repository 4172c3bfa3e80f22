if(NOT WORKBOOK_EMULATED)
  return()
endif()

file(GLOB sources CONFIGURE_DEPENDS *.cpp *.cu cases/*.cu)
workbook_add_test(emulator ${sources})
target_include_directories(emulator_test PRIVATE .)
target_link_libraries(emulator_test PRIVATE workbook_translator)
