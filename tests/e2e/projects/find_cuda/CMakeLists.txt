cmake_minimum_required(VERSION 3.10)
project(stale CXX)
set(CUDA_USE_STATIC_CUDA_RUNTIME OFF CACHE BOOL "")
find_package(CUDA REQUIRED)

set(CUDA_SEPARABLE_COMPILATION ON)
list(APPEND CUDA_NVCC_FLAGS -gencode arch=compute_35,code=sm_35)
cuda_add_executable(app ../sources/main.cpp ../sources/kernel.cu ../sources/twice.cu)
install(TARGETS app DESTINATION bin)
