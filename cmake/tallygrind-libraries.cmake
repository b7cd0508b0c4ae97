# Two libraries that come with no CMake package. Both the build and the installed package read this.
foreach(library elf utf8proc)
  if(NOT TARGET tallygrind::${library})
    find_library(TALLYGRIND_${library}_LIBRARY ${library} REQUIRED)
    add_library(tallygrind::${library} UNKNOWN IMPORTED GLOBAL)
    set_target_properties(tallygrind::${library} PROPERTIES
      IMPORTED_LOCATION ${TALLYGRIND_${library}_LIBRARY})
  endif()
endforeach()
