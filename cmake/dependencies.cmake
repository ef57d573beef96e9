# Looks for every library before anything requires one, so that a fresh machine is told of them all at once.
# Sets NVCC_SHIM_STATIC to ON or OFF, and BUILT_IN_FILES to one file of each library whose code gets into the program.
function(check_dependencies)
  find_package(PkgConfig QUIET)
  if(NOT PKG_CONFIG_FOUND)
    list(APPEND missing pkg-config)
  endif()

  set(modules libarchive liblz4 libzstd yaml-cpp zlib)
  set(headers archive.h lz4.h zstd.h yaml-cpp/yaml.h zlib.h)
  set(libraries c gcc stdc++)
  foreach(module header IN ZIP_LISTS modules headers)
    if(PKG_CONFIG_FOUND)
      pkg_check_modules(${module} QUIET ${module})
    else()
      find_path(${module}_FOUND ${header} NO_CACHE)
    endif()
    if(NOT ${module}_FOUND)
      list(APPEND missing ${module})
    endif()
    list(APPEND libraries ${${module}_STATIC_LIBRARIES})
    list(APPEND directories ${${module}_STATIC_LIBRARY_DIRS})
  endforeach()

  list(REMOVE_DUPLICATES libraries)
  foreach(library IN LISTS libraries)
    find_library(${library}_archive lib${library}.a HINTS ${directories} ${CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES} NO_CACHE)
    if(${library}_archive)
      list(APPEND archives ${${library}_archive})
    else()
      list(APPEND missing_archives lib${library}.a)
    endif()
  endforeach()

  set(static ${NVCC_SHIM_STATIC})
  if(static STREQUAL "AUTO" AND missing_archives)
    set(static OFF)
    list(JOIN missing_archives ", " names)
    message(STATUS "Linking shared libraries, for want of ${names}")
  elseif(static)
    set(static ON)
    list(APPEND missing ${missing_archives})
  endif()

  set(Boost_USE_STATIC_LIBS ${static})
  find_package(Boost 1.74 CONFIG QUIET COMPONENTS program_options)
  if(NOT Boost_FOUND)
    list(APPEND missing "Boost.Program_options 1.74")
  endif()
  find_package(nlohmann_json 3.9 QUIET)
  if(NOT nlohmann_json_FOUND)
    list(APPEND missing "nlohmann/json 3.9")
  endif()
  find_path(XXHASH_INCLUDE_DIR xxhash.h)
  if(NOT XXHASH_INCLUDE_DIR)
    list(APPEND missing xxHash)
  endif()

  if(missing)
    list(JOIN missing ", " names)
    # CMake leaves an indented line unwrapped, so it can be pasted.
    message(FATAL_ERROR
      "nvcc-shim cannot be built without these:\n"
      "  ${names}\n"
      "On Debian or Ubuntu:\n"
      "  sudo apt install pkgconf libarchive-dev libboost-program-options-dev liblz4-dev libxxhash-dev libyaml-cpp-dev "
      "libzstd-dev nlohmann-json3-dev libacl1-dev libbz2-dev liblzma-dev libxml2-dev nettle-dev zlib1g-dev\n"
      "On Fedora:\n"
      "  sudo dnf install pkgconf boost-devel json-devel libarchive-devel libzstd-devel lz4-devel xxhash-devel "
      "yaml-cpp-devel zlib-devel\n"
      "On Arch:\n"
      "  sudo pacman -S --needed pkgconf boost libarchive lz4 nlohmann-json xxhash yaml-cpp zlib zstd\n"
      "Fedora and Arch lack some of the static libraries, so do not set NVCC_SHIM_STATIC=ON there.")
  endif()

  set(files ${Boost_CONFIG} ${nlohmann_json_CONFIG} ${XXHASH_INCLUDE_DIR}/xxhash.h)
  if(static)
    list(APPEND files ${archives})
  endif()
  set(BUILT_IN_FILES ${files} PARENT_SCOPE)
  set(NVCC_SHIM_STATIC ${static} PARENT_SCOPE)
endfunction()
