add_library(stand_in_runtime SHARED stand_in_runtime.cpp)
tallygrind_configure(stand_in_runtime)
target_include_directories(stand_in_runtime SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
set_target_properties(stand_in_runtime PROPERTIES
  OUTPUT_NAME cudart SOVERSION ${CUDAToolkit_VERSION_MAJOR})
# It is loaded by programs built without sanitizers. Its symbols get its own name as their version.
target_compile_options(stand_in_runtime PRIVATE -fno-sanitize=all)
target_link_options(stand_in_runtime PRIVATE -fno-sanitize=all -Wl,--default-symver)

# The tests build the emulator, with sanitizers. This only shows clang-tidy its flags.
add_library(emulator OBJECT EXCLUDE_FROM_ALL emulator/main.cpp emulator/memory.cpp emulator/threads.cpp)
tallygrind_configure(emulator)
target_compile_definitions(emulator PRIVATE STUDY=verify_sum)
target_include_directories(emulator SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
