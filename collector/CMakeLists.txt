tallygrind_add_layer(tallygrind_collector callgrind child clock compile cuda git suite system)
target_link_libraries(tallygrind_collector
  PUBLIC tallygrind_stats
  PRIVATE Boost::filesystem Threads::Threads)
