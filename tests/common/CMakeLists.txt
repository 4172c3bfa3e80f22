file(GLOB sources CONFIGURE_DEPENDS *.cpp *.cu)
workbook_add_test(common ${sources})
