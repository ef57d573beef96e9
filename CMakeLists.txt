cmake_minimum_required(VERSION 3.22)
project(nvcc-shim VERSION 0.2.0 LANGUAGES CXX)

set(NVCC_SHIM_STATIC AUTO CACHE STRING "Link statically, which halves the cost of a call: ON, OFF or AUTO")
option(NVCC_SHIM_REQUIRE_LICENCES "Refuse to build a wheel that lacks the licence of a library" OFF)
option(NVCC_SHIM_WERROR "Treat warnings as errors" OFF)
option(NVCC_SHIM_TESTS "Build the unit tests, if doctest is installed" ON)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
string(REPLACE -O3 -O2 CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}") # a smaller binary starts sooner
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

add_compile_options(-Wall -Wextra -Wpedantic -Wshadow $<$<BOOL:${NVCC_SHIM_WERROR}>:-Werror>)

# Under CMAKE_UNITY_BUILD a folder is one translation unit, which shares its instances of templates.
function(group_by_folder target)
  if(DEFINED CMAKE_UNITY_BUILD_BATCH_SIZE)
    return()
  endif()
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  foreach(source IN LISTS ARGN)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()

# These are 70,000 lines, which every translation unit would parse.
function(precompile_common_headers target)
  target_precompile_headers(${target} PRIVATE <algorithm> <array> <charconv> <chrono> <filesystem> <functional> <map>
    <memory> <optional> <set> <span> <string> <vector>)
endfunction()

include(cmake/dependencies.cmake)
check_dependencies()

add_subdirectory(shim)
add_subdirectory(packaging)

if(SKBUILD)
  include(cmake/licences.cmake)
  install_licences(${SKBUILD_METADATA_DIR}/licenses ${BUILT_IN_FILES})
endif()

if(NVCC_SHIM_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
