include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/tallygrind)
install(EXPORT tallygrind NAMESPACE tallygrind:: FILE tallygrind-targets.cmake
  DESTINATION ${package_dir})
# Every release keeps what earlier ones offered.
write_basic_package_version_file(tallygrind-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/tallygrind-config.cmake cmake/tallygrind-add-suite.cmake cmake/tallygrind-libraries.cmake
  cmake/tallygrind-tool-folder.cmake ${PROJECT_BINARY_DIR}/tallygrind-config-version.cmake DESTINATION ${package_dir})
install(FILES README.md LICENSE TYPE DOC)
install(DIRECTORY docs examples TYPE DOC)
