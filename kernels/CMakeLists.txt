set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/kernels/bin)

add_library(kernels STATIC common/buffer.cpp)
foreach(study copy sum gather)
  target_sources(kernels PRIVATE
    ${study}/avx2.cpp ${study}/cpu.cpp ${study}/reference.cpp ${study}/verify.cpp)
endforeach()
target_link_libraries(kernels PUBLIC tallygrind::main)
tallygrind_configure(kernels)
# Source lines for the reports, in a form that Valgrind 3.19 can read.
target_compile_options(kernels PUBLIC "$<$<COMPILE_LANGUAGE:CXX>:-gdwarf-4;-g1>")

if(TALLYGRIND_HAS_CUDA)
  target_sources(kernels PRIVATE
    common/gpu.cu common/measure.cu common/presence.cu
    copy/gpu.cu gather/gpu.cu sum/cub.cu sum/gpu.cu)
  target_compile_definitions(kernels PUBLIC KERNELS_HAVE_CUDA)
endif()

function(add_kernels_program name source)
  add_executable(kernels_${name} ${source})
  set_target_properties(kernels_${name} PROPERTIES OUTPUT_NAME ${name})
  tallygrind_configure(kernels_${name})
  target_link_libraries(kernels_${name} PRIVATE kernels)
  target_compile_definitions(kernels_${name} PRIVATE ${ARGN})
  add_dependencies(kernels_all kernels_${name})
endfunction()

add_custom_target(kernels_all)
add_kernels_program(copy copy/suite.cpp)
add_kernels_program(sum sum/suite.cpp)
add_kernels_program(gather gather/suite.cpp KERNELS_GATHER_VARIANT=tuned)
add_kernels_program(gather_simple gather/suite.cpp KERNELS_GATHER_VARIANT=simple)
add_kernels_program(verify verify.cpp)
if(TALLYGRIND_HAS_CUDA)
  add_kernels_program(timer timer.cu)
endif()
