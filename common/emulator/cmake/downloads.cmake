# Fetches the emulator's pinned archives: a Clang for each kind of machine, and CCCL.
include_guard(GLOBAL)
include("${CMAKE_CURRENT_LIST_DIR}/../../cmake/archives.cmake")

# Sets `result` to the entry of the Clang for this machine, such as clang-linux-x86_64.
function(emulator_clang_download result)
  cmake_host_system_information(RESULT processor QUERY OS_PLATFORM)
  string(TOLOWER "${CMAKE_HOST_SYSTEM_NAME}-${processor}" machine)
  string(REPLACE "darwin" "macos" machine "${machine}")
  string(REPLACE "amd64" "x86_64" machine "${machine}")
  string(REPLACE "aarch64" "arm64" machine "${machine}")
  set(${result} clang-${machine} PARENT_SCOPE)
endfunction()

# Unpacks the paths that follow, which may have wildcards, from inside an archive's top folder.
# `folder` appears whole, or not at all. Sets `failure` to why not, or to "".
function(emulator_unpack name folder failure)
  workbook_gathered_archive(${name} archive)
  if(EXISTS "${archive}")
    workbook_archive_is_whole(${name} "${archive}" whole)
    if(NOT whole)
      message(FATAL_ERROR
        "This archive is damaged: its checksum is wrong. Copy or gather it again.\n  ${archive}\n")
    endif()
  else()
    set(archive "${folder}.archive")
  endif()
  workbook_download(${name} "${archive}" why)
  set(${failure} "${why}" PARENT_SCOPE)
  if(why)
    return()
  endif()
  file(REMOVE_RECURSE "${folder}" "${folder}.part")
  list(TRANSFORM ARGN PREPEND "*/" OUTPUT_VARIABLE patterns)
  file(ARCHIVE_EXTRACT INPUT "${archive}" DESTINATION "${folder}.part" PATTERNS ${patterns})
  file(GLOB top "${folder}.part/*")
  file(RENAME "${top}" "${folder}")
  file(REMOVE_RECURSE "${folder}.part" "${folder}.archive")
endfunction()

# A campus or a company may reach its own mirror of a package manager, and not the makers' sites.
# Runs the command that follows, which installs into `folder`.part. If that works, its subfolder
# `inner` becomes `folder`, and the variable that `failure_variable` names is cleared.
function(emulator_install_package folder inner failure_variable)
  list(JOIN ARGN " " command)
  message(STATUS "The download failed (${${failure_variable}}). Trying: ${command}")
  file(REMOVE_RECURSE "${folder}" "${folder}.part")
  execute_process(COMMAND ${ARGN} RESULT_VARIABLE status OUTPUT_QUIET ERROR_QUIET TIMEOUT 600)
  if(status EQUAL 0)
    file(RENAME "${folder}.part${inner}" "${folder}")
    set(${failure_variable} "" PARENT_SCOPE)
  endif()
  file(REMOVE_RECURSE "${folder}.part")
endfunction()

# Sets `result` to the entries that gather_dependencies.cmake takes. WORKBOOK_CLANG_FOR names
# another kind of machine than this one, such as linux-x86_64, or is `none`.
function(emulator_archives_to_gather result)
  emulator_clang_download(clang)
  if(WORKBOOK_CLANG_FOR)
    set(clang clang-${WORKBOOK_CLANG_FOR})
  endif()
  set(names cccl ${clang})
  list(REMOVE_ITEM names clang-none)
  if(WORKBOOK_CCCL STREQUAL "OFF")
    list(REMOVE_ITEM names cccl)
  endif()
  set(${result} ${names} PARENT_SCOPE)
endfunction()
