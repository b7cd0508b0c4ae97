cmake_minimum_required(VERSION 3.22)
project(words CXX)

add_library(words words.cpp)
target_compile_features(words PUBLIC cxx_std_17)

find_package(benchmark REQUIRED)
add_executable(words_bench words_bench.cpp)
target_link_libraries(words_bench PRIVATE words benchmark::benchmark_main)
