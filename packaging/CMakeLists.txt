include(GNUInstallDirs)

if(SKBUILD) # a wheel: pip puts these two trees into the environment's bin/ and root
  set(CMAKE_INSTALL_BINDIR ${SKBUILD_SCRIPTS_DIR})
  foreach(kind DATADIR DOCDIR MANDIR)
    set(CMAKE_INSTALL_${kind} ${SKBUILD_DATA_DIR}/${CMAKE_INSTALL_${kind}})
  endforeach()
endif()

install(TARGETS nvcc-shim)

# Not LIBDIR, which differs between distros: scripts put this directory on PATH. A wheel cannot hold a link.
set(NVCC_SHIM_INSTALL_LINKDIR lib/nvcc-shim/bin CACHE STRING "Where the link named nvcc is installed")
if(NOT SKBUILD)
  cmake_path(ABSOLUTE_PATH NVCC_SHIM_INSTALL_LINKDIR BASE_DIRECTORY ${CMAKE_INSTALL_PREFIX}
             OUTPUT_VARIABLE link_directory)
  file(RELATIVE_PATH link_target ${link_directory} ${CMAKE_INSTALL_FULL_BINDIR}/nvcc-shim)
  file(CREATE_LINK ${link_target} ${CMAKE_CURRENT_BINARY_DIR}/nvcc SYMBOLIC)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/nvcc DESTINATION ${NVCC_SHIM_INSTALL_LINKDIR})
endif()

# The program has the presets built in; these are for reading and copying.
install(DIRECTORY ${PROJECT_SOURCE_DIR}/policy/ DESTINATION ${CMAKE_INSTALL_DATADIR}/nvcc-shim/presets
        FILES_MATCHING PATTERN *.yaml PATTERN compat EXCLUDE)
install(FILES ${PROJECT_SOURCE_DIR}/policy/policy.schema.json DESTINATION ${CMAKE_INSTALL_DATADIR}/nvcc-shim)

install(FILES ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/CHANGELOG.md
              ${PROJECT_SOURCE_DIR}/CONTRIBUTING.md TYPE DOC)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs examples TYPE DOC)

set(NVCC_SHIM_INSTALL_ZSHDIR zsh/site-functions CACHE STRING "Where under DATADIR zsh looks for completions")
install(FILES completions/nvcc-shim.bash RENAME nvcc-shim
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(FILES completions/nvcc-shim.zsh RENAME _nvcc-shim
        DESTINATION ${CMAKE_INSTALL_DATADIR}/${NVCC_SHIM_INSTALL_ZSHDIR})
install(FILES completions/nvcc-shim.fish DESTINATION ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d)

find_program(LOWDOWN lowdown)
if(LOWDOWN)
  add_subdirectory(man)
else()
  message(STATUS "Leaving out the man pages: lowdown is not installed")
endif()
