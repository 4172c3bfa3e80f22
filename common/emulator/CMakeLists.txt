# The library `workbook_emulator`, the driver, and the function workbook_emulate().
set(CMAKE_FOLDER common/emulator)
workbook_require(nlohmann_json)
find_package(Threads REQUIRED GLOBAL)

set(rooms platform ptx memory machine checks debugger profile report runtime libraries)
list(TRANSFORM rooms APPEND "/*.cpp" OUTPUT_VARIABLE patterns)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${patterns})
list(TRANSFORM rooms APPEND "/*.h" OUTPUT_VARIABLE patterns)
file(GLOB_RECURSE headers CONFIGURE_DEPENDS api/*.h include/*.h ${patterns})
if(WIN32)
  list(FILTER sources EXCLUDE REGEX "platform/(posix|linux|macos).cpp$")
elseif(APPLE)
  list(FILTER sources EXCLUDE REGEX "platform/(windows|linux).cpp$")
else()
  list(FILTER sources EXCLUDE REGEX "platform/(windows|macos).cpp$")
endif()

# Most of the time to compile a small file goes into the headers, so each folder is compiled in two
# pieces: its hot files, which run for each instruction, and the rest. Names in unnamed namespaces
# must therefore differ within a folder. The files that stay apart must be linkable by themselves,
# or bring a large header of their own.
set(apart runtime/operator_new.cpp report/json_report.cpp)
set(pieces "")
foreach(source IN LISTS sources)
  cmake_path(RELATIVE_PATH source OUTPUT_VARIABLE name)
  if(name IN_LIST apart OR name MATCHES "^platform/")
    continue()
  endif()
  cmake_path(GET name PARENT_PATH piece)
  string(MAKE_C_IDENTIFIER "${piece}" piece)
  file(STRINGS "${source}" is_hot LIMIT_COUNT 1 REGEX "^// This file is hot")
  if(is_hot)
    string(APPEND piece _hot)
  endif()
  list(APPEND pieces ${piece})
  string(APPEND text_of_${piece} "#include \"${name}\"\n")
  set_property(SOURCE "${source}" PROPERTY HEADER_FILE_ONLY ON)
endforeach()
list(REMOVE_DUPLICATES pieces)
foreach(piece IN LISTS pieces)
  file(CONFIGURE OUTPUT pieces/${piece}.cpp CONTENT "${text_of_${piece}}")
  list(APPEND sources "${CMAKE_CURRENT_BINARY_DIR}/pieces/${piece}.cpp")
endforeach()

add_library(workbook_emulator STATIC ${sources} ${headers})
target_include_directories(workbook_emulator PUBLIC api include PRIVATE .)
target_link_libraries(workbook_emulator
  PRIVATE nlohmann_json::nlohmann_json Threads::Threads $<$<BOOL:${MSVC}>:dbghelp>)
if(NOT CMAKE_ADDR2LINE OR CMAKE_CROSSCOMPILING)
  set(CMAKE_ADDR2LINE addr2line)
endif()
set_property(SOURCE platform/symbolizer.cpp PROPERTY COMPILE_DEFINITIONS
  EMULATOR_ADDR2LINE="${CMAKE_ADDR2LINE}")
workbook_warnings(workbook_emulator)

# Findings name the line of an API call, so the programs that make such calls need line tables.
# The emulator itself is optimized in every configuration: fully where it runs for each
# instruction, and lightly elsewhere, which shortens the first build.
if(MSVC)
  target_compile_options(workbook_emulator INTERFACE $<$<CONFIG:Release,MinSizeRel>:/Z7>)
  target_link_options(workbook_emulator INTERFACE /DEBUG)
else()
  target_compile_options(workbook_emulator
    PRIVATE -O1 $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage> -ffp-contract=off -fno-math-errno -fno-trapping-math
    INTERFACE $<$<NOT:$<CONFIG:Debug,RelWithDebInfo>>:-g1>)
  list(FILTER sources INCLUDE REGEX "_hot\\.cpp$")
  set_property(SOURCE ${sources} PROPERTY COMPILE_OPTIONS -O2 -ftree-vectorize
    $<$<CXX_COMPILER_ID:GNU>:-fpeel-loops>)
  set_property(SOURCE report/json_report.cpp PROPERTY COMPILE_OPTIONS -O0)
endif()

include(cmake/driver.cmake)
