tallygrind_add_layer(tallygrind_collector callgrind child clock compile cuda git runner system)
target_link_libraries(tallygrind_collector
  PUBLIC tallygrind_stats
  PRIVATE Boost::filesystem Threads::Threads tallygrind::dw tallygrind::elf)
target_include_directories(tallygrind_collector SYSTEM PRIVATE ${ELF_INCLUDE_DIR})

add_library(tallygrind_runtime OBJECT
  runtime/blocks.cpp runtime/job.cpp runtime/other_threads.cpp runtime/pinning.cpp
  runtime/server.cpp)
tallygrind_configure_runtime(tallygrind_runtime)
