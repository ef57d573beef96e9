# The preloaded libraries go into the programs of a user's build, whatever glibc those have. So they link to no
# versioned symbol and no C++ library, and are never sanitized or left to link-time optimisation.
string(REGEX REPLACE "-f(no-)?sanitize[^ ]*|--coverage|-fprofile-[^ ]*" "" CMAKE_CXX_FLAGS "${CMAKE_CXX_FLAGS}")
# A distro's own flags come after a target's. An old loader cannot read packed relocations.
string(REGEX REPLACE "-Wl,-z,pack-relative-relocs( |$)|,-z,pack-relative-relocs|-Wl,--no-undefined" ""
  CMAKE_MODULE_LINKER_FLAGS "${CMAKE_MODULE_LINKER_FLAGS} -Wl,-z,undefs,-z,lazy,--no-as-needed")

function(add_preloaded_library name)
  add_library(${name} MODULE ${ARGN})
  set_target_properties(${name} PROPERTIES CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON UNITY_BUILD OFF)
  target_include_directories(${name} PRIVATE ..)
  target_compile_options(${name} PRIVATE -O2 -g0 -fno-lto -fno-exceptions -fno-rtti -fno-threadsafe-statics
    -fno-delete-null-pointer-checks)
  target_link_options(${name} PRIVATE -nostdlib -s)
endfunction()

add_preloaded_library(intercept exec.cpp existence.cpp redirect.cpp)
target_link_libraries(intercept PRIVATE -l:libdl.so.2)
add_preloaded_library(huge_pages huge_pages.cpp)
