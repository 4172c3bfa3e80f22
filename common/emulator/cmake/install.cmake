# Installs what builds programs for the emulator into `destination`, to work with the sources gone.
function(emulator_install destination)
  cmake_path(GET CMAKE_CURRENT_FUNCTION_LIST_DIR PARENT_PATH root)
  # Findings leave out the places under a folder of this name.
  set(home "${destination}/common/emulator")
  install(DIRECTORY "${root}/include" "${root}/api" DESTINATION "${home}")
  install(TARGETS workbook_nvcc workbook_emulator
    RUNTIME DESTINATION "${home}/bin" ARCHIVE DESTINATION "${home}/lib")

  get_property(folders GLOBAL PROPERTY EMULATOR_SYSTEM_INCLUDES)
  foreach(folder IN LISTS folders)
    foreach(library cub cuda nv thrust)
      if(IS_DIRECTORY "${folder}/${library}")
        install(DIRECTORY "${folder}/${library}" DESTINATION "${home}/cccl")
      endif()
    endforeach()
  endforeach()
  install(FILES "${CMAKE_BINARY_DIR}/emulator/cccl-2.8.5/LICENSE" DESTINATION "${home}/cccl" OPTIONAL)

  emulator_driver_settings(settings "@/../include" "@/../cccl" "@/../lib/$<TARGET_FILE_NAME:workbook_emulator>")
  # A Clang that was fetched would go with the build folder, so the package takes it along.
  get_property(clang GLOBAL PROPERTY EMULATOR_CLANG)
  cmake_path(GET clang PARENT_PATH clang_folder)
  cmake_path(IS_PREFIX CMAKE_BINARY_DIR "${clang}" was_fetched)
  if(was_fetched)
    install(DIRECTORY "${clang_folder}/" DESTINATION "${home}/clang" USE_SOURCE_PERMISSIONS)
    string(REPLACE "=${clang_folder}/" "=@/../clang/" settings "${settings}")
  endif()
  set(staged "${CMAKE_BINARY_DIR}/package/$<CONFIG>")
  file(GENERATE OUTPUT "${staged}/workbook_nvcc.cfg" CONTENT "${settings}")
  install(FILES "${staged}/workbook_nvcc.cfg" DESTINATION "${home}/bin")
  file(GENERATE OUTPUT "${staged}/emulator-recipe.json" CONTENT "{\"format\": 1, \"native\": true, \
\"driver\": \"common/emulator/bin/$<TARGET_FILE_NAME:workbook_nvcc>\", \"api\": \"common/emulator/api\"}\n")
  install(FILES "${staged}/emulator-recipe.json" DESTINATION "${destination}")
endfunction()
