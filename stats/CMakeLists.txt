tallygrind_add_layer(tallygrind_stats causes compare counts gate history io profile report report/html result sass text time)
# CI builds and lints all of it once, which is quickest in few units.
if(TALLYGRIND_TESTS AND NOT DEFINED ENV{CI})
  tallygrind_limit_units(tallygrind_stats 14000)
endif()
target_link_libraries(tallygrind_stats
  PUBLIC fmt::fmt
  PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json> simdjson::simdjson Threads::Threads ZLIB::ZLIB tallygrind::utf8proc)
# toml++ and xxHash as headers alone, so that programs need neither at run time.
target_include_directories(tallygrind_stats SYSTEM PRIVATE ${UTF8PROC_INCLUDE_DIR} ${XXHASH_INCLUDE_DIR}
  $<TARGET_PROPERTY:tomlplusplus::tomlplusplus,INTERFACE_INCLUDE_DIRECTORIES>)

set(page ${CMAKE_CURRENT_SOURCE_DIR}/report/html/page)
file(GLOB page_files CONFIGURE_DEPENDS ${page}/*)
set_source_files_properties(report/html/page.cpp PROPERTIES
  OBJECT_DEPENDS "${page_files}" COMPILE_DEFINITIONS "PAGE_FOLDER=\"${page}\"" COMPILE_OPTIONS -fno-lto)

# In a larger unit g++ stops inlining the reader's small steps, which costs it a tenth more.
set_source_files_properties(profile/callgrind_reader.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
