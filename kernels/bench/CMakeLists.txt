add_library(fused_bridge MODULE bridge.cpp)
target_link_libraries(fused_bridge PRIVATE kernels)
# PyTorch's process has a CUDA runtime of its own.
target_link_options(fused_bridge PRIVATE LINKER:--exclude-libs,ALL)
if(TARGET blas)
  target_link_libraries(fused_bridge PRIVATE blas)
  target_compile_definitions(fused_bridge PRIVATE FUSED_BRIDGE_BLAS)
endif()
