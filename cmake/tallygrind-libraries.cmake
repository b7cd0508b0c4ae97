# Libraries that come with no CMake package. Both the build and the installed package read this;
# the build sets tallygrind_need to REQUIRED.
foreach(library capstone dw elf utf8proc)
  if(NOT TARGET tallygrind::${library})
    find_library(TALLYGRIND_${library}_LIBRARY ${library} ${tallygrind_need})
  endif()
  if(TALLYGRIND_${library}_LIBRARY AND NOT TARGET tallygrind::${library})
    add_library(tallygrind::${library} UNKNOWN IMPORTED GLOBAL)
    set_target_properties(tallygrind::${library} PROPERTIES
      IMPORTED_LOCATION ${TALLYGRIND_${library}_LIBRARY})
  endif()
endforeach()
