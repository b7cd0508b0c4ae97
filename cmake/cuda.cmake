# Sets TALLYGRIND_HAS_CUDA. Only the kernels and their tests need a toolkit at build time.
option(TALLYGRIND_CUDA "Build the CUDA kernels if there is a toolkit" ON)

set(TALLYGRIND_HAS_CUDA OFF)
if(TALLYGRIND_CUDA)
  find_package(CUDAToolkit 12 QUIET)
endif()
if(NOT CUDAToolkit_FOUND)
  message(STATUS "The kernels are built for the CPU alone; CUDA needs Toolkit 12.")
  return()
endif()

set(TALLYGRIND_HAS_CUDA ON)
if(NOT CMAKE_CUDA_COMPILER)
  set(CMAKE_CUDA_COMPILER ${CUDAToolkit_NVCC_EXECUTABLE})
endif()
if(NOT CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  execute_process(COMMAND ${CUDAToolkit_BIN_DIR}/__nvcc_device_query RESULT_VARIABLE lacks_gpu
    OUTPUT_VARIABLE cards OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  if(lacks_gpu)
    set(cards 90)
  endif()
  string(REPLACE "," ";" CMAKE_CUDA_ARCHITECTURES "${cards}")
endif()
enable_language(CUDA)
# CMake knows this flag of nvcc only from 3.25.2 on.
string(APPEND CMAKE_CUDA_FLAGS " -std=c++20")
