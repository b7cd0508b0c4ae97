file(GLOB_RECURSE sources CONFIGURE_DEPENDS cli/*.cpp)
add_executable(tallygrind_cli ${sources})
add_executable(tallygrind::cli ALIAS tallygrind_cli)
tallygrind_configure(tallygrind_cli)
tallygrind_unify(tallygrind_cli)
target_link_libraries(tallygrind_cli PRIVATE tallygrind CLI11::CLI11 Threads::Threads)
string(TIMESTAMP date %Y-%m-01 UTC) # Of the man page. It follows SOURCE_DATE_EPOCH.
set_source_files_properties(cli/main.cpp PROPERTIES
  COMPILE_DEFINITIONS "TALLYGRIND_VERSION=\"${PROJECT_VERSION}\";TALLYGRIND_DATE=\"${date}\"")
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

# Installs what the command prints for the further arguments as `path`, under share/.
function(tallygrind_install_output path)
  cmake_path(GET path FILENAME name)
  cmake_path(GET path PARENT_PATH folder)
  set(file ${CMAKE_CURRENT_BINARY_DIR}/${name})
  add_custom_command(TARGET tallygrind_cli POST_BUILD COMMAND tallygrind_cli ${ARGN} > ${file})
  install(FILES ${file} DESTINATION ${CMAKE_INSTALL_DATADIR}/${folder})
endfunction()

if(NOT CMAKE_CROSSCOMPILING)
  tallygrind_install_output(bash-completion/completions/tallygrind completion bash)
  tallygrind_install_output(zsh/site-functions/_tallygrind completion zsh)
  # Under /usr, the zsh of Debian looks only here.
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/_tallygrind
    DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions)
  tallygrind_install_output(fish/vendor_completions.d/tallygrind.fish completion fish)
  tallygrind_install_output(man/man1/tallygrind.1 --reference man)
endif()
