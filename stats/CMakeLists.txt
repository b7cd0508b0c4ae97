tallygrind_add_layer(tallygrind_stats counts io profile report result text time)
target_link_libraries(tallygrind_stats
  PUBLIC fmt::fmt
  PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
