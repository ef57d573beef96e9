option(NVCC_SHIM_FUZZER "Build the fuzzer; tests/fuzz/run.sh sets this and the flags that it needs" OFF)

find_package(doctest QUIET)
if(NOT doctest_FOUND)
  message(STATUS "Leaving out the unit tests: doctest is not installed")
  return()
endif()

function(add_test_program name main)
  add_executable(${name} ${main} ${ARGN})
  group_by_folder(${name} ${ARGN})
  target_include_directories(${name} PRIVATE unit)
  precompile_common_headers(${name})
  target_compile_definitions(${name} PRIVATE DOCTEST_CONFIG_SUPER_FAST_ASSERTS)
  target_link_libraries(${name} PRIVATE shim doctest::doctest)
endfunction()

file(GLOB unit_tests CONFIGURE_DEPENDS unit/*/*.cpp)
file(GLOB fuzz_targets CONFIGURE_DEPENDS fuzz/*.cpp)
list(FILTER fuzz_targets EXCLUDE REGEX "libfuzzer_main.cpp$")

# The unit tests replay the fuzz targets' seeds, so that the targets cannot rot.
add_test_program(unit-tests unit/main.cpp ${unit_tests} ${fuzz_targets})
target_compile_options(unit-tests PRIVATE -O0) # they take longer to optimise than to run
add_test(NAME unit-tests COMMAND unit-tests)

if(NVCC_SHIM_FUZZER)
  add_test_program(fuzzer fuzz/libfuzzer_main.cpp ${fuzz_targets})
  target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
endif()
