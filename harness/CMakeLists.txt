# These travel inside the library, so that it needs no file beside it.
add_library(tallygrind_snippet_runtime STATIC snippet/child/snippet_main.cpp)
add_executable(tallygrind_loader snippet/child/loader_main.cpp)
file(GLOB hooks CONFIGURE_DEPENDS ../collector/runtime/hooking/*.cpp */preload/*.cpp)
add_library(tallygrind_preload MODULE ../collector/runtime/preload/main.cpp ${hooks})
add_library(tallygrind_frame_hook MODULE python/child/frame_hook.cpp)
set(embedded_targets tallygrind_snippet_runtime tallygrind_loader tallygrind_preload
  tallygrind_frame_hook)

set(built ${CMAKE_CURRENT_BINARY_DIR})
foreach(target ${embedded_targets})
  tallygrind_configure_runtime(${target})
  target_link_options(${target} PRIVATE -fno-sanitize=all -Wl,--as-needed)
  # The generator expression stops multi-configuration generators from adding a subfolder.
  set_target_properties(${target} PROPERTIES DEBUG_POSTFIX "" SKIP_BUILD_RPATH ON
    ARCHIVE_OUTPUT_DIRECTORY $<1:${built}> LIBRARY_OUTPUT_DIRECTORY $<1:${built}>
    RUNTIME_OUTPUT_DIRECTORY $<1:${built}>)
endforeach()
target_link_libraries(tallygrind_snippet_runtime PRIVATE tallygrind_runtime)
target_link_libraries(tallygrind_loader PRIVATE tallygrind_runtime ${CMAKE_DL_LIBS})
target_link_libraries(tallygrind_preload PRIVATE tallygrind_runtime Threads::Threads ${CMAKE_DL_LIBS})
# Bound at once and to itself, so that the loader never runs within a counted region for our sake.
target_link_options(tallygrind_preload PRIVATE -Wl,-z,now -Wl,-Bsymbolic)
target_link_options(tallygrind_preload PRIVATE -fuse-ld=bfd -T${tallygrind_SOURCE_DIR}/cmake/preload-size.ld)

target_link_options(tallygrind_frame_hook PRIVATE -Wl,-z,now)

file(GLOB python_drivers CONFIGURE_DEPENDS python/child/*.py)
set(embedded_files
  ${built}/libtallygrind_snippet_runtime.a ${built}/tallygrind_loader
  ${built}/libtallygrind_preload.so
  ${CMAKE_CURRENT_SOURCE_DIR}/include/tallygrind/keep.hpp
  ${tallygrind_SOURCE_DIR}/collector/include/tallygrind/loop.h
  ${tallygrind_SOURCE_DIR}/collector/include/tallygrind/gpu_hooks.h
  ${CMAKE_CURRENT_SOURCE_DIR}/include/tallygrind/gpu_timer.cuh
  ${built}/libtallygrind_frame_hook.so ${python_drivers})
set_source_files_properties(workloads/embedded.cpp PROPERTIES
  OBJECT_DEPENDS "${embedded_files}"
  COMPILE_DEFINITIONS "BUILT_FOLDER=\"${built}\";SOURCE_FOLDER=\"${CMAKE_CURRENT_SOURCE_DIR}\""
  COMPILE_OPTIONS -fno-lto)

tallygrind_add_layer(tallygrind *)
add_library(tallygrind::tallygrind ALIAS tallygrind)
add_dependencies(tallygrind ${embedded_targets})
target_link_libraries(tallygrind PUBLIC tallygrind_collector
  PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)

add_library(tallygrind_main STATIC suite/child/grid.cpp suite/child/main.cpp
  $<TARGET_OBJECTS:tallygrind_runtime>)
add_library(tallygrind::main ALIAS tallygrind_main)
tallygrind_configure(tallygrind_main)
target_compile_options(tallygrind_main PRIVATE -fno-sanitize=all)
target_include_directories(tallygrind_main PUBLIC
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
  $<BUILD_INTERFACE:${tallygrind_SOURCE_DIR}/collector/include>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
# Suites have always been raised to C++20, and may rely on it. So staying at 17 is asked for.
set_target_properties(tallygrind_main PROPERTIES EXPORT_NAME main INTERFACE_COMPILE_FEATURES
  "$<IF:$<BOOL:$<TARGET_PROPERTY:TALLYGRIND_CXX_17>>,cxx_std_17,cxx_std_20>")
install(TARGETS tallygrind_main EXPORT tallygrind)

# The build folder has the layout of an installation, so the package finds the command in either.
set(python_folder ${CMAKE_INSTALL_DATADIR}/tallygrind/python)
file(GLOB package_files CONFIGURE_DEPENDS python/package/tallygrind/*.py python/package/tallygrind/py.typed)
file(MAKE_DIRECTORY ${tallygrind_BINARY_DIR}/${python_folder}/tallygrind)
foreach(file ${package_files})
  configure_file(${file} ${tallygrind_BINARY_DIR}/${python_folder}/tallygrind/ COPYONLY)
endforeach()
install(FILES ${package_files} DESTINATION ${python_folder}/tallygrind)
