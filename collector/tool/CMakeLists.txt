# The tool is a static program that holds Valgrind's core. It is under the GPL, and so stays a file
# of its own, where our other helpers travel inside the library.
set(tool_folder ${tallygrind_BINARY_DIR}/libexec/tallygrind)
if(CMAKE_LIBRARY_ARCHITECTURE MATCHES "^aarch64" OR CMAKE_SYSTEM_PROCESSOR STREQUAL aarch64)
  set(arch arm64)
else()
  set(arch amd64)
endif()
set(preload vgpreload_core-${arch}-linux.so)
find_library(VALGRIND_CORE_LIBRARY coregrind-${arch}-linux PATH_SUFFIXES valgrind)
cmake_path(GET VALGRIND_CORE_LIBRARY PARENT_PATH libraries)
find_file(VALGRIND_PRELOAD ${preload} NO_DEFAULT_PATH
  PATHS ${libraries}/../../libexec/valgrind ${libraries}/../../../libexec/valgrind ${libraries})
set(description ${libraries}/../pkgconfig/valgrind.pc)
if(NOT VALGRIND_CORE_LIBRARY OR NOT VALGRIND_PRELOAD OR NOT EXISTS ${description}
    OR NOT EXISTS ${VALGRIND_INCLUDE_DIR}/valgrind/pub_tool_tooliface.h)
  message(WARNING "Valgrind's static libraries and tool headers were not found (some systems have "
    "them in valgrind-tools-devel), so the engine tally is not built. Callgrind will count, "
    "several times more slowly, and --memory and --cycles will not work.")
  return()
endif()
file(STRINGS ${description} facts)
string(REGEX MATCH "Version: ([^;]+)" ignored "${facts}")
set(valgrind_release ${CMAKE_MATCH_1})
string(REGEX MATCH "valt_load_address=([^;]+)" ignored "${facts}")
set(load_address ${CMAKE_MATCH_1})

file(GLOB sources CONFIGURE_DEPENDS *.cpp ../cycles/*.cpp)
add_executable(tallygrind_tool ${sources})
tallygrind_configure_runtime(tallygrind_tool)
if(arch STREQUAL arm64)
  target_compile_options(tallygrind_tool PRIVATE -ffixed-x21)
endif()
# One unit, so that the work at each call and return is inlined across the files.
tallygrind_unify(tallygrind_tool)
set_source_files_properties(${sources} PROPERTIES UNITY_GROUP UnifiedSource_tool)
# clang-tidy looks for its settings above that unit.
configure_file(.clang-tidy .clang-tidy COPYONLY)
set_target_properties(tallygrind_tool PROPERTIES OUTPUT_NAME tally DEBUG_POSTFIX ""
  RUNTIME_OUTPUT_DIRECTORY $<1:${tool_folder}> POSITION_INDEPENDENT_CODE OFF SKIP_BUILD_RPATH ON
  INSTALL_RPATH "" INSTALL_RPATH_USE_LINK_PATH OFF)
target_include_directories(tallygrind_tool SYSTEM PRIVATE ${VALGRIND_INCLUDE_DIR}/valgrind)
target_compile_definitions(tallygrind_tool PRIVATE VGA_${arch}=1 VGO_linux=1 VGP_${arch}_linux=1
  VGPV_${arch}_linux_vanilla=1 VALGRIND_RELEASE="${valgrind_release}")
target_compile_options(tallygrind_tool PRIVATE
  -fno-pie -fno-builtin -fno-strict-aliasing -fno-tree-vectorize -fno-threadsafe-statics)
target_link_options(tallygrind_tool PRIVATE -static -no-pie -nodefaultlibs -nostartfiles
  -fno-sanitize=all -fuse-ld=bfd LINKER:-u,_start,--build-id=none,-Ttext-segment=${load_address}
  LINKER:--wrap=h_generic_calc_GetMSBs8x16
  LINKER:--wrap=sanityCheckIRSB,--wrap=vgModuleLocal_read_debuginfo_dwarf3
  LINKER:--wrap=vgModuleLocal_read_callframe_info_dwarf3,-u,vgModuleLocal_read_callframe_info_dwarf3)
target_link_libraries(tallygrind_tool PRIVATE ${VALGRIND_CORE_LIBRARY}
  ${libraries}/libvex-${arch}-linux.a gcc ${libraries}/libgcc-sup-${arch}-linux.a)

add_dependencies(tallygrind_collector tallygrind_tool)
file(REAL_PATH ${VALGRIND_PRELOAD} installed_preload)
cmake_path(GET installed_preload PARENT_PATH valgrind_folder)
set_source_files_properties(../tally/installation.cpp TARGET_DIRECTORY tallygrind_collector
  PROPERTIES COMPILE_DEFINITIONS
  "VALGRIND_FOLDER=\"${valgrind_folder}\";CORE_PRELOAD=\"${preload}\"")

configure_file(${VALGRIND_PRELOAD} ${tool_folder}/${preload} COPYONLY)
configure_file(NOTICE.in ${tool_folder}/NOTICE)
file(GLOB licences /usr/share/common-licenses/GPL-[23])
install(TARGETS tallygrind_tool DESTINATION libexec/tallygrind)
install(FILES ${tool_folder}/${preload} ${tool_folder}/NOTICE ${licences}
  DESTINATION libexec/tallygrind)
