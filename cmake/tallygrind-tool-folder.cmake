# The library starts its counting engine, which is a program of its own. This tells whatever links
# `target` the folder that it is in.
function(tallygrind_point_at_tool target folder)
  set(source ${CMAKE_BINARY_DIR}/tallygrind_tool_folder.cpp)
  file(GENERATE OUTPUT ${source} CONTENT
    "extern \"C\" [[gnu::weak]] const char* const tallygrind_tool_folder = R\"path(${folder})path\";\n")
  set_property(TARGET ${target} PROPERTY INTERFACE_SOURCES $<BUILD_INTERFACE:${source}>)
endfunction()
