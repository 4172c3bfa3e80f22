# The driver `workbook_nvcc`, the file that tells it of this machine, and workbook_emulate().
include("${CMAKE_CURRENT_LIST_DIR}/clang.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/cccl.cmake")

option(WORKBOOK_EMULATOR_PLAIN "Run optimized kernels with bounds checks alone, as --fast does" OFF)

# The user's C++ compiler with the options that CMake would give it in any configuration.
function(emulator_compiler_command result)
  separate_arguments(flags NATIVE_COMMAND "${CMAKE_CXX_COMPILER_ARG1} ${CMAKE_CXX_FLAGS}")
  if(CMAKE_CXX_COMPILER_TARGET AND CMAKE_CXX_COMPILER_ID MATCHES "Clang")
    list(APPEND flags "--target=${CMAKE_CXX_COMPILER_TARGET}")
  endif()
  if(CMAKE_SYSROOT)
    list(APPEND flags "--sysroot=${CMAKE_SYSROOT}")
  endif()
  if(APPLE AND CMAKE_OSX_SYSROOT)
    list(APPEND flags -isysroot "${CMAKE_OSX_SYSROOT}")
  endif()
  if(MSVC)
    list(APPEND flags /nologo /utf-8 /Zc:__cplusplus "/MD$<$<CONFIG:Debug>:d>")
  endif()
  set(${result} "${CMAKE_CXX_COMPILER}" ${flags} PARENT_SCOPE)
endfunction()

# Clang's objects must agree with that compiler's: the same system, and the same C++ library.
function(emulator_clang_options clang_path result includes_result)
  emulator_clang_own_options("${clang_path}" command)
  set(includes "")
  # A macro such as _GLIBCXX_DEBUG changes the layout of the library's types.
  separate_arguments(macros NATIVE_COMMAND "${CMAKE_CXX_FLAGS}")
  list(FILTER macros INCLUDE REGEX "^-D.")
  list(APPEND command ${macros})
  if(MSVC)
    string(REPLACE "x64" "x86_64" processor "${CMAKE_CXX_COMPILER_ARCHITECTURE_ID}")
    string(REPLACE "ARM64" "aarch64" processor "${processor}")
    list(APPEND command --target=${processor}-pc-windows-msvc -D_MT -D_DLL "$<$<CONFIG:Debug>:-D_DEBUG>"
      -D_ALLOW_COMPILER_AND_STL_VERSION_MISMATCH -D_CRT_SECURE_NO_WARNINGS)
  else()
    execute_process(COMMAND "${CMAKE_CXX_COMPILER}" -dumpmachine
      OUTPUT_VARIABLE machine OUTPUT_STRIP_TRAILING_WHITESPACE)
    if(CMAKE_CXX_COMPILER_TARGET)
      set(machine ${CMAKE_CXX_COMPILER_TARGET})
    endif()
    list(APPEND command --target=${machine})
    if(CMAKE_SYSROOT)
      list(APPEND command "--sysroot=${CMAKE_SYSROOT}")
    elseif(APPLE AND CMAKE_OSX_SYSROOT)
      list(APPEND command -isysroot "${CMAKE_OSX_SYSROOT}")
    endif()
    set(cxx_library "/c\\+\\+(/|$)|/libcxx(abi)?/include$")
    set(includes ${CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES})
    list(FILTER includes INCLUDE REGEX "${cxx_library}")
    if(includes)
      list(APPEND command -nostdinc++)
    endif()
    # A compiler in a prefix of its own, such as MinGW or conda's, has its C library there too.
    foreach(folder IN LISTS CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES)
      if(EXISTS "${folder}/stdio.h" AND NOT folder MATCHES "^/usr/include$|${cxx_library}|include-fixed")
        list(APPEND command -idirafter "${folder}")
      endif()
    endforeach()
  endif()
  set(${result} "${command}" PARENT_SCOPE)
  set(${includes_result} "${includes}" PARENT_SCOPE)
endfunction()

# Sets `result` to the text of workbook_nvcc.cfg, which driver/toolchain.h describes.
function(emulator_driver_settings result include cccl emulator_library)
  get_property(clang_path GLOBAL PROPERTY EMULATOR_CLANG)
  emulator_clang_program("${clang_path}" clang)
  emulator_clang_options("${clang_path}" clang_option system_include)
  list(PREPEND system_include ${cccl})
  emulator_compiler_command(compiler)
  separate_arguments(library NATIVE_COMMAND "${CMAKE_EXE_LINKER_FLAGS}")
  list(PREPEND library "${emulator_library}")
  if(MSVC)
    set(system msvc)
    list(APPEND library dbghelp.lib)
  elseif(WIN32)
    set(system mingw)
    list(APPEND library -static -pthread)
  else()
    set(system posix)
    list(APPEND library -pthread)
  endif()
  set(fast $<BOOL:${WORKBOOK_EMULATOR_PLAIN}>)
  set(text "")
  foreach(key clang clang_option include system_include compiler library system fast)
    foreach(value IN LISTS ${key})
      string(APPEND text "${key}=${value}\n")
    endforeach()
  endforeach()
  set(${result} "${text}" PARENT_SCOPE)
endfunction()

function(emulator_add_driver)
  cmake_path(GET CMAKE_CURRENT_FUNCTION_LIST_DIR PARENT_PATH root)
  emulator_require_clang(clang version)
  set_property(GLOBAL PROPERTY EMULATOR_CLANG "${clang}")
  message(STATUS "Emulator: Clang ${version} (${clang})")
  emulator_find_cccl(cccl)
  set_property(GLOBAL PROPERTY EMULATOR_SYSTEM_INCLUDES ${cccl})

  file(GLOB sources CONFIGURE_DEPENDS "${root}/driver/*.cpp")
  file(GLOB headers CONFIGURE_DEPENDS "${root}/driver/*.h")
  set(folder "${CMAKE_BINARY_DIR}/emulator/$<CONFIG>")
  if(CMAKE_HOST_WIN32)
    set(platform "${root}/driver/platform/windows.cpp")
    set(driver "${folder}/workbook_nvcc.exe")
  else()
    set(platform "${root}/driver/platform/posix.cpp")
    set(driver "${folder}/workbook_nvcc")
  endif()
  # Every .cu file waits for the driver, and it builds quickest as one piece.
  list(TRANSFORM sources REPLACE "(.+)" "#include \"\\1\"\n" OUTPUT_VARIABLE lines)
  list(JOIN lines "" lines)
  set(whole "${CMAKE_CURRENT_BINARY_DIR}/driver_in_one_piece.cpp")
  file(CONFIGURE OUTPUT "${whole}" CONTENT "${lines}")
  if(CMAKE_CROSSCOMPILING)
    # It runs on this machine, so it needs this machine's compiler.
    find_program(native_compiler NAMES c++ g++ clang++ NO_CMAKE_FIND_ROOT_PATH NO_CACHE REQUIRED)
    add_custom_command(OUTPUT "${driver}"
      COMMAND "${native_compiler}" -std=c++17 -O1 "${whole}" "${platform}" -o "${driver}"
      DEPENDS ${sources} ${headers} "${platform}" COMMENT "Building the emulator's driver" VERBATIM)
    add_custom_target(workbook_nvcc DEPENDS "${driver}")
  else()
    add_executable(workbook_nvcc "${whole}" "${platform}" ${headers})
    set_target_properties(workbook_nvcc PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${folder}")
    target_compile_options(workbook_nvcc PRIVATE $<$<NOT:$<BOOL:${MSVC}>>:-O1>)
    workbook_warnings(workbook_nvcc)
  endif()
  set_target_properties(workbook_nvcc PROPERTIES
    EMULATOR_DRIVER "${driver}" EMULATOR_SETTINGS "${folder}/workbook_nvcc.cfg")

  emulator_driver_settings(settings "${root}/include" "${cccl}" "$<TARGET_FILE:workbook_emulator>")
  file(GENERATE OUTPUT "${folder}/workbook_nvcc.cfg" CONTENT "${settings}")
  # Building an empty file precompiles the prelude, which a sandbox could not do for itself.
  set(empty "${CMAKE_CURRENT_BINARY_DIR}/empty.cu")
  file(CONFIGURE OUTPUT "${empty}" CONTENT "")
  add_custom_command(OUTPUT "${folder}/empty.o"
    COMMAND "${driver}" --emulator-both -MD -c "${empty}" -o "${folder}/empty.o"
    DEPENDS workbook_nvcc "${driver}" "${folder}/workbook_nvcc.cfg" DEPFILE "${folder}/empty.d"
    COMMENT "Precompiling CUDA's headers" VERBATIM)
  add_custom_target(workbook_prelude DEPENDS "${folder}/empty.o")

  # The scripts build single files with no CMake run. They take Release where there is a choice.
  set(native $<IF:$<BOOL:${CMAKE_CROSSCOMPILING}>,false,true>)
  get_property(multi_config GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
  file(GENERATE OUTPUT "${CMAKE_BINARY_DIR}/emulator-recipe.json"
    CONTENT "{\"format\": 1, \"driver\": \"${driver}\", \"api\": \"${root}/api\", \"native\": ${native}}\n"
    CONDITION "$<OR:$<NOT:$<BOOL:${multi_config}>>,$<CONFIG:Release>>")
endfunction()

emulator_add_driver()
add_dependencies(workbook_emulator workbook_prelude)
# `nvcc -shared` puts the runtime into a shared library, such as Python loads.
set_property(TARGET workbook_emulator PROPERTY POSITION_INDEPENDENT_CODE ON)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  target_compile_options(workbook_emulator PRIVATE -fno-semantic-interposition)
  target_sources(workbook_emulator PRIVATE "${CMAKE_CURRENT_LIST_DIR}/../driver/support/openmp.cpp")
endif()

# Compiles .cu files into a target of this directory, with its include paths and definitions. The
# property EMULATOR_OPTIONS, of the target or of a file, holds more options in nvcc's spelling.
function(workbook_emulate target)
  get_target_property(driver workbook_nvcc EMULATOR_DRIVER)
  get_target_property(settings workbook_nvcc EMULATOR_SETTINGS)
  set(includes "$<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>")
  set(definitions "$<TARGET_PROPERTY:${target},COMPILE_DEFINITIONS>")
  target_link_libraries(${target} PRIVATE workbook_emulator)
  set_property(TARGET ${target} PROPERTY LINKER_LANGUAGE CXX)

  foreach(source IN LISTS ARGN)
    cmake_path(ABSOLUTE_PATH source NORMALIZE)
    cmake_path(GET source FILENAME name)
    get_property(options SOURCE "${source}" PROPERTY EMULATOR_OPTIONS)
    # Files of one name may come from several folders.
    string(MD5 hash "${source}")
    string(SUBSTRING "${hash}" 0 6 hash)
    set(folder "${CMAKE_CURRENT_BINARY_DIR}/emulated/${target}")
    file(MAKE_DIRECTORY "${folder}")
    set(object "${folder}/${hash}_${name}.$<CONFIG>${CMAKE_CXX_OUTPUT_EXTENSION}")
    add_custom_command(OUTPUT "${object}"
      COMMAND "${driver}" "$<$<BOOL:${includes}>:-I$<JOIN:${includes},;-I>>"
        "$<$<BOOL:${definitions}>:-D$<JOIN:${definitions},;-D>>" "$<$<CONFIG:Debug>:-g>"
        "$<TARGET_PROPERTY:${target},EMULATOR_OPTIONS>" ${options}
        -MD -MF "${object}.d" -c "${source}" -o "${object}"
      DEPENDS "${source}" workbook_prelude "${driver}" "${settings}"
      DEPFILE "${object}.d"
      COMMENT "Building ${name} for the emulator"
      COMMAND_EXPAND_LISTS VERBATIM)
    target_sources(${target} PRIVATE "${object}" "${source}")
    set_source_files_properties("${source}" TARGET_DIRECTORY ${target} PROPERTIES HEADER_FILE_ONLY ON)
  endforeach()
endfunction()
