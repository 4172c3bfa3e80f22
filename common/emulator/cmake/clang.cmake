# Finds a Clang that can compile CUDA's device code to PTX, or else fetches one. The one that it
# fetches is the Clang 19 inside the Zig compiler: a single program, which needs no library.
include_guard(GLOBAL)
include("${CMAKE_CURRENT_LIST_DIR}/downloads.cmake")

set(WORKBOOK_CLANG "" CACHE STRING "The emulator's clang++; empty to find one, or `fetch`")

# Sets `result` to the words that start this Clang.
function(emulator_clang_program clang result)
  cmake_path(GET clang STEM name)
  if(name STREQUAL "zig")
    list(APPEND clang clang)
  endif()
  set(${result} "${clang}" PARENT_SCOPE)
endfunction()

# Sets `result` to the options with which it finds its own headers.
function(emulator_clang_own_options clang result)
  cmake_path(GET clang STEM name)
  cmake_path(GET clang PARENT_PATH folder)
  set(${result} "" PARENT_SCOPE)
  if(name STREQUAL "zig")
    set(${result} -resource-dir "${folder}/lib" PARENT_SCOPE)
  endif()
endfunction()

# Sets `result` to the major version of a Clang that will do, else to 0. Apple's has no NVPTX target.
function(emulator_clang_version clang result)
  set(${result} 0 PARENT_SCOPE)
  emulator_clang_program("${clang}" program)
  execute_process(COMMAND ${program} --version OUTPUT_VARIABLE about ERROR_QUIET TIMEOUT 60)
  execute_process(COMMAND ${program} --print-targets OUTPUT_VARIABLE targets ERROR_QUIET TIMEOUT 60)
  if(targets MATCHES "nvptx64" AND about MATCHES "clang version ([0-9]+)")
    if(CMAKE_MATCH_1 GREATER_EQUAL 14)
      set(${result} ${CMAKE_MATCH_1} PARENT_SCOPE)
    endif()
  endif()
endfunction()

function(emulator_accept_clang result candidate)
  emulator_clang_version("${candidate}" version)
  if(NOT version)
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()

# Sets `result` to the newest that is installed, or to a false value.
function(emulator_find_clang result)
  set(names "")
  foreach(version RANGE 14 30)
    list(PREPEND names clang++-${version})
  endforeach()
  find_program(installed_clang NAMES ${names} clang++ VALIDATOR emulator_accept_clang NO_CACHE
    NO_CMAKE_FIND_ROOT_PATH
    PATHS /opt/homebrew/opt/llvm/bin /usr/local/opt/llvm/bin "$ENV{ProgramFiles}/LLVM/bin")
  set(${result} "${installed_clang}" PARENT_SCOPE)
endfunction()

# Sets `result` to whether a Clang can be had with no network.
function(emulator_clang_is_at_hand result)
  emulator_find_clang(found)
  emulator_clang_download(name)
  workbook_gathered_archive(${name} archive)
  if(found OR WORKBOOK_CLANG OR EXISTS "${archive}")
    set(${result} TRUE PARENT_SCOPE)
  else()
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()

function(emulator_fetch_clang result)
  set(folder "${CMAKE_BINARY_DIR}/emulator/zig-0.14.1")
  set(program zig)
  if(CMAKE_HOST_WIN32)
    set(program zig.exe)
  endif()
  if(NOT EXISTS "${folder}/${program}")
    emulator_clang_download(name)
    emulator_unpack(${name} "${folder}" failure ${program} LICENSE lib/include)
  endif()
  find_program(python NAMES python3 python NO_CACHE NO_CMAKE_FIND_ROOT_PATH)
  if(failure AND python)
    emulator_install_package("${folder}" /ziglang failure "${python}" -m pip install --quiet
      --retries 1 --no-deps --no-compile --target "${folder}.part" ziglang==0.14.1)
  endif()
  if(failure)
    message(FATAL_ERROR
      "The emulator needs Clang 14 or later with its NVPTX target. None is installed, and "
      "downloading one failed (${failure}). Do one of these:\n"
      "  Debian, Ubuntu:  sudo apt install clang\n"
      "  macOS:           brew install llvm\n"
      "  Windows:         install LLVM 20 or later\n"
      "  no network:      run `cmake -P common/cmake/gather_dependencies.cmake` on a connected\n"
      "                   machine, and copy the folder dependencies/ into this workbook\n"
      "  your own copy:   name it with -DWORKBOOK_CLANG=PATH\n")
  endif()
  file(CHMOD "${folder}/${program}" PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ
    GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
  set(${result} "${folder}/${program}" PARENT_SCOPE)
endfunction()

# Sets `clang_result` to the Clang to use, and `version_result` to its version.
function(emulator_require_clang clang_result version_result)
  set(clang "${WORKBOOK_CLANG}")
  if(NOT clang)
    emulator_find_clang(clang)
  elseif(NOT clang STREQUAL "fetch" AND NOT IS_ABSOLUTE "${clang}")
    find_program(named_clang NAMES "${clang}" NO_CMAKE_FIND_ROOT_PATH NO_CACHE REQUIRED)
    set(clang "${named_clang}")
  endif()
  if(NOT clang OR clang STREQUAL "fetch")
    emulator_fetch_clang(clang)
  endif()
  emulator_clang_version("${clang}" version)
  if(NOT version)
    message(FATAL_ERROR "${clang} is not a Clang of version 14 or later with the NVPTX target. "
      "Name another with -DWORKBOOK_CLANG=PATH, or give -DWORKBOOK_CLANG= to have one found.")
  endif()
  set(${clang_result} "${clang}" PARENT_SCOPE)
  set(${version_result} ${version} PARENT_SCOPE)
endfunction()
