file(GLOB_RECURSE sources CONFIGURE_DEPENDS cli/*.cpp)
add_executable(tallygrind_cli ${sources})
add_executable(tallygrind::cli ALIAS tallygrind_cli)
tallygrind_configure(tallygrind_cli)
tallygrind_unify(tallygrind_cli)
target_link_libraries(tallygrind_cli PRIVATE tallygrind CLI11::CLI11 Threads::Threads)
set_source_files_properties(cli/main.cpp PROPERTIES
  COMPILE_DEFINITIONS "TALLYGRIND_VERSION=\"${PROJECT_VERSION}\"")
set(recipes ${tallygrind_SOURCE_DIR}/examples/ci)
set_source_files_properties(cli/init/files.cpp PROPERTIES COMPILE_OPTIONS -fno-lto
  COMPILE_DEFINITIONS "RECIPES_FOLDER=\"${recipes}\""
  OBJECT_DEPENDS "${recipes}/github.yml;${recipes}/gitlab.yml")
# Parsing a few arguments is not worth the time that optimising CLI11 takes.
set_source_files_properties(cli/parser.cpp PROPERTIES COMPILE_OPTIONS -O1)
set_target_properties(tallygrind_cli PROPERTIES
  OUTPUT_NAME tallygrind EXPORT_NAME cli RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin
  # The tarball keeps its shared libraries there.
  INSTALL_RPATH "$ORIGIN/../lib/tallygrind;${CMAKE_INSTALL_RPATH}"
  INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS tallygrind_cli EXPORT tallygrind)

if(NOT CMAKE_CROSSCOMPILING)
  add_custom_command(TARGET tallygrind_cli POST_BUILD
    COMMAND tallygrind_cli completion > ${CMAKE_CURRENT_BINARY_DIR}/completion.bash)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/completion.bash RENAME tallygrind
    DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
endif()
