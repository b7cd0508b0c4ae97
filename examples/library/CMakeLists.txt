cmake_minimum_required(VERSION 3.22)
project(push_back CXX)

find_package(tallygrind REQUIRED)
add_executable(push_back push_back.cpp)
target_link_libraries(push_back PRIVATE tallygrind::tallygrind)
