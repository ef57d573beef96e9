set(Boost_USE_STATIC_LIBS ${NVCC_SHIM_STATIC})
find_package(Boost 1.74 CONFIG REQUIRED COMPONENTS program_options)
find_package(Threads REQUIRED)
find_package(nlohmann_json 3.9 REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

# These libraries' own CMake packages, where they have one, offer only shared libraries.
find_package(PkgConfig REQUIRED)
pkg_check_modules(DEPENDENCIES REQUIRED libarchive liblz4 libzstd yaml-cpp zlib)
add_library(dependencies INTERFACE)
target_include_directories(dependencies SYSTEM INTERFACE ${DEPENDENCIES_INCLUDE_DIRS})
if(NVCC_SHIM_STATIC)
  target_link_libraries(dependencies INTERFACE ${DEPENDENCIES_STATIC_LDFLAGS})
else()
  target_link_libraries(dependencies INTERFACE ${DEPENDENCIES_LINK_LIBRARIES})
endif()

# Sets `rows` to the name and the text of each of the files, which are built into the program.
function(embed rows folder)
  foreach(name IN LISTS ARGN)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${folder}/${name})
    file(READ ${folder}/${name} text)
    string(APPEND all "      {\"${name}\", R\"embedded(${text})embedded\"sv},\n")
  endforeach()
  set(${rows} "${all}" PARENT_SCOPE)
endfunction()

set(policy ${PROJECT_SOURCE_DIR}/policy)
file(GLOB presets CONFIGURE_DEPENDS RELATIVE ${policy} ${policy}/*.yaml)
file(GLOB_RECURSE compat_files CONFIGURE_DEPENDS RELATIVE ${policy}/compat ${policy}/compat/*)
embed(PRESET_ROWS ${policy} ${presets})
embed(COMPAT_ROWS ${policy}/compat ${compat_files})
string(REPLACE ".yaml\", R" "\", R" PRESET_ROWS "${PRESET_ROWS}")
configure_file(policy/presets.cpp.in presets.cpp @ONLY)

# So is the script that drives the engine, which is the release that the wheel depends on.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS store/engine.py ${PROJECT_SOURCE_DIR}/pyproject.toml)
file(READ store/engine.py ENGINE_SOURCE)
configure_file(store/engine_source.cpp.in engine_source.cpp @ONLY)
file(READ ${PROJECT_SOURCE_DIR}/pyproject.toml pyproject)
string(REGEX MATCH "py-rattler==[0-9.]+" engine "${pyproject}")

# So are the preloaded libraries, so that one copied program is enough.
add_subdirectory(hook)
foreach(library intercept huge_pages)
  add_custom_command(OUTPUT ${library}_library.cpp DEPENDS ${library} hook/embed.cmake
    COMMAND ${CMAKE_COMMAND} -DLIBRARY=$<TARGET_FILE:${library}> -DNAME=${library}_library
      -P ${CMAKE_CURRENT_SOURCE_DIR}/hook/embed.cmake)
  set_source_files_properties(${library}_library.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endforeach()

file(GLOB sources CONFIGURE_DEPENDS */*.cpp)
list(FILTER sources EXCLUDE REGEX "/hook/[^/]*$")
add_library(shim OBJECT ${sources} intercept_library.cpp huge_pages_library.cpp
  ${CMAKE_CURRENT_BINARY_DIR}/presets.cpp ${CMAKE_CURRENT_BINARY_DIR}/engine_source.cpp)
group_by_folder(shim ${sources})
target_include_directories(shim PUBLIC .)
precompile_common_headers(shim)
target_compile_definitions(shim PRIVATE NVCC_SHIM_VERSION="${PROJECT_VERSION}" NVCC_SHIM_ENGINE="${engine}"
  NVCC_SHIM_PROCESSOR="${CMAKE_SYSTEM_PROCESSOR}")
target_compile_options(shim PRIVATE -ffunction-sections -fdata-sections)
target_link_libraries(shim PUBLIC
  Boost::program_options dependencies nlohmann_json::nlohmann_json
  Threads::Threads)
target_include_directories(shim SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})

add_executable(nvcc-shim main.cpp)
target_link_libraries(nvcc-shim PRIVATE shim)
target_link_options(nvcc-shim PRIVATE LINKER:--gc-sections $<$<BOOL:${NVCC_SHIM_STATIC}>:-static>)
