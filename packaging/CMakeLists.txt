# What `cmake --install` and CPack deliver. The wheel is made by clients/python/.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

# The C++ client as one library, whose users need none of the -dev packages behind it.
add_library(edgewise_shared SHARED $<TARGET_OBJECTS:edgewise_client> $<TARGET_OBJECTS:edgewise_graph>)
target_link_libraries(edgewise_shared PRIVATE edgewise::client)
target_compile_features(edgewise_shared INTERFACE cxx_std_20)
target_link_options(edgewise_shared PRIVATE
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map LINKER:--no-undefined)
file(RELATIVE_PATH modules ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_PREFIX}/lib/edgewise)
set_target_properties(edgewise_shared PROPERTIES INSTALL_RPATH $ORIGIN/${modules}
  OUTPUT_NAME edgewise EXPORT_NAME client LINKER_LANGUAGE CXX
  LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})

install(TARGETS edgewise)
install(TARGETS edgewise_shared EXPORT edgewise INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY ../include/ TYPE INCLUDE)
install(FILES ../proto/edgewise/v1/edgewise.proto DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/edgewise/v1)
install(FILES ../README.md ../LICENSE TYPE DOC)
install(DIRECTORY ../docs ../examples ../deploy TYPE DOC)

set(config ${CMAKE_INSTALL_LIBDIR}/cmake/edgewise)
write_basic_package_version_file(edgewise-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(EXPORT edgewise NAMESPACE edgewise:: FILE edgewise-config.cmake DESTINATION ${config})
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/edgewise-config-version.cmake DESTINATION ${config})

add_custom_command(OUTPUT completion.bash completion.fish
  COMMAND edgewise completion bash > completion.bash
  COMMAND edgewise completion fish > completion.fish
  DEPENDS edgewise)
add_custom_target(completions ALL DEPENDS completion.bash completion.fish)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/completion.bash RENAME edgewise
  DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/completion.fish RENAME edgewise.fish
  DESTINATION ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The edgewise developers")
set(CPACK_PACKAGE_DESCRIPTION "The coordinator, the workers, the command line and the C++ client.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
include(CPack)
