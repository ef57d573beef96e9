# A man page is a page of the manual, converted.
function(add_man_page name section summary page)
  set(source ${PROJECT_SOURCE_DIR}/docs/${page})
  set(output ${CMAKE_CURRENT_BINARY_DIR}/${name}.${section})
  add_custom_command(
    OUTPUT ${output}
    COMMAND ${CMAKE_COMMAND} -DLOWDOWN=${LOWDOWN} -DNAME=${name} -DSECTION=${section} -DSUMMARY=${summary}
            -DVERSION=${PROJECT_VERSION} -DSOURCE=${source} -DOUTPUT=${output}
            -P ${CMAKE_CURRENT_SOURCE_DIR}/convert.cmake
    DEPENDS ${source} convert.cmake
    VERBATIM)
  add_custom_target(${name}.${section}-page ALL DEPENDS ${output})
  add_dependencies(nvcc-shim ${name}.${section}-page) # so that building that target is enough to install
  install(FILES ${output} DESTINATION ${CMAKE_INSTALL_MANDIR}/man${section})
endfunction()

add_man_page(nvcc-shim 1 "a drop-in nvcc that fits each call to the CUDA toolkit" commands.md)
add_man_page(nvcc-shim-policy 5 "the policy files of nvcc-shim" policy.md)
