# A tarball or a wheel cannot name what it depends on, so it carries what systems seldom have.
# Those of an earlier installation would be found in place of the system's.
file(REMOVE_RECURSE ${CPACK_TEMPORARY_DIRECTORY}/lib/tallygrind)
file(GET_RUNTIME_DEPENDENCIES EXECUTABLES ${CPACK_TEMPORARY_DIRECTORY}/bin/tallygrind
  RESOLVED_DEPENDENCIES_VAR libraries PRE_INCLUDE_REGEXES "^lib(fmt|boost|capstone|dw|elf|simdjson|utf8proc)" PRE_EXCLUDE_REGEXES ".")
file(COPY ${libraries} DESTINATION ${CPACK_TEMPORARY_DIRECTORY}/lib/tallygrind FOLLOW_SYMLINK_CHAIN)
