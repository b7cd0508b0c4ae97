# The language, warnings and include root of all our own code.
function(tallygrind_configure target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_include_directories(${target} PRIVATE ${tallygrind_SOURCE_DIR})
  target_compile_options(${target} PRIVATE
    "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wpedantic;-Wshadow;-Wconversion>"
    "$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-Wall;-Xcompiler=-Wextra>")
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
    # GCC 12 reports plain std::string concatenation as overlapping (its bug 105329).
    target_compile_options(${target} PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-Wno-restrict>)
  endif()
  if(TALLYGRIND_WERROR)
    target_compile_options(${target} PRIVATE
      $<IF:$<COMPILE_LANGUAGE:CUDA>,-Werror=all-warnings,-Werror>)
  endif()
endfunction()

# Compiles the sources of each folder as one unit, which takes a third of the time, for clang-tidy
# too. Its analyser looks into included sources only if the unit's name has "UnifiedSource".
function(tallygrind_unify target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP
    UNITY_BUILD_CODE_BEFORE_INCLUDE "// NOLINTNEXTLINE(bugprone-suspicious-include)")
  get_target_property(sources ${target} SOURCES)
  foreach(source ${sources})
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME folder)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP UnifiedSource_${folder})
  endforeach()
endfunction()

# Cuts the units of a unified target at `bytes` of source, so that an edit recompiles less. Each
# further unit reads the headers again, which costs a full build about 2 s.
function(tallygrind_limit_units target bytes)
  get_target_property(sources ${target} SOURCES)
  set(filled 0)
  foreach(source ${sources})
    get_source_file_property(group ${source} UNITY_GROUP)
    file(SIZE ${source} size)
    math(EXPR filled "${filled} + ${size}")
    if(filled GREATER bytes OR NOT group STREQUAL last_group)
      cmake_path(GET source STEM first)
      set(filled ${size})
    endif()
    set(last_group ${group})
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group}_${first})
  endforeach()
endfunction()

# A layer of the library: the sources in the given subfolders, and the public headers in include/.
function(tallygrind_add_layer target)
  list(TRANSFORM ARGN APPEND /*.cpp OUTPUT_VARIABLE patterns)
  file(GLOB sources CONFIGURE_DEPENDS ${patterns})
  add_library(${target} STATIC ${sources})
  tallygrind_configure(${target})
  tallygrind_unify(${target})
  target_include_directories(${target} PUBLIC
    $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
    $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  install(TARGETS ${target} EXPORT tallygrind)
  install(DIRECTORY include/ TYPE INCLUDE)
endfunction()

# Code for the measured child. It joins programs built with any flags, C ones too, and must be the
# same however tallygrind itself is built.
function(tallygrind_configure_runtime target)
  tallygrind_configure(${target})
  target_include_directories(${target} PRIVATE ${tallygrind_SOURCE_DIR}/collector/include)
  target_include_directories(${target} SYSTEM PRIVATE ${VALGRIND_INCLUDE_DIR})
  target_compile_options(${target} PRIVATE
    -O2 -g0 -fno-exceptions -fno-rtti -fno-lto -fno-sanitize=all -fno-stack-protector
    -U_GLIBCXX_ASSERTIONS)
endfunction()
