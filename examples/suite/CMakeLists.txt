cmake_minimum_required(VERSION 3.22)
project(sorting CXX)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
find_package(tallygrind REQUIRED)
enable_testing()

# Build the target sorting-accept once, and commit sorting.baseline.json. Then ctest is the gate.
tallygrind_add_suite(sorting SOURCES sorting.cpp RUN_OPTIONS --tag short)
