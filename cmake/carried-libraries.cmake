# A tarball or a wheel cannot name what it depends on, so it carries what systems seldom have.
file(GET_RUNTIME_DEPENDENCIES EXECUTABLES ${CPACK_TEMPORARY_DIRECTORY}/bin/tallygrind
  RESOLVED_DEPENDENCIES_VAR libraries PRE_INCLUDE_REGEXES "^lib(fmt|boost|capstone|dw|elf|simdjson|utf8proc)" PRE_EXCLUDE_REGEXES ".")
file(COPY ${libraries} DESTINATION ${CPACK_TEMPORARY_DIRECTORY}/lib/tallygrind FOLLOW_SYMLINK_CHAIN)
