if(CPACK_GENERATOR STREQUAL "TGZ")
  include(${CMAKE_CURRENT_LIST_DIR}/carried-libraries.cmake)
else()
  # Where Debian's Python looks for modules.
  set(modules ${CPACK_TEMPORARY_DIRECTORY}/usr/lib/python3/dist-packages)
  file(MAKE_DIRECTORY ${modules})
  file(CREATE_LINK ../../../share/tallygrind/python/tallygrind ${modules}/tallygrind SYMBOLIC)
endif()
