# Downloads every library's pinned archive into dependencies/, for a machine with no network:
#
#   cmake -P common/cmake/gather_dependencies.cmake
#
# WORKBOOK_DEPENDENCIES, in the environment or as -D before -P, names another folder.
# It also takes CCCL, and a Clang for the emulator: for this kind of machine, or for the one that
# -DWORKBOOK_CLANG_FOR=linux-x86_64 names, or `none`.
cmake_minimum_required(VERSION 3.25)
include("${CMAKE_CURRENT_LIST_DIR}/archives.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/../emulator/cmake/downloads.cmake")

workbook_library_names(names)
emulator_archives_to_gather(emulator_names)
set(failures "")
foreach(name IN LISTS names emulator_names)
  workbook_gathered_archive(${name} archive)
  workbook_download(${name} "${archive}" failure)
  if(failure)
    workbook_library_field(${name} url url)
    string(APPEND failures "  ${url}\n    failed: ${failure}\n    save it as ${archive}\n")
  endif()
endforeach()
if(failures)
  message(FATAL_ERROR
    "Some archives could not be downloaded. Run this again on a connected machine (behind a proxy, "
    "set https_proxy), or fetch them with a browser:\n${failures}")
endif()
cmake_path(GET archive PARENT_PATH folder)
message(STATUS "All archives are in ${folder}. Copy that folder along with the workbook.")
