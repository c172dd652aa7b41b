# Man pages and bash completion, written from the option tables that the program itself parses with.
add_executable(orcplan-manual completion.c main.c man.c options.c)
target_link_libraries(orcplan-manual PRIVATE orcplan_cli)
set_target_properties(orcplan-manual PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

set(output ${PROJECT_BINARY_DIR}/manual)
add_custom_command(OUTPUT ${output}/man1/orcplan.1
                   COMMAND ${CMAKE_COMMAND} -E rm -rf ${output}
                   COMMAND ${CMAKE_COMMAND} -E make_directory ${output}/man1 ${output}/completions
                   COMMAND orcplan-gen --help > generator-help.txt
                   COMMAND orcplan-manual ${output} generator-help.txt
                   DEPENDS orcplan-manual orcplan-gen COMMENT "Writing man pages and completions" VERBATIM)
add_custom_target(manual ALL DEPENDS ${output}/man1/orcplan.1)
install(DIRECTORY ${output}/man1 TYPE MAN)
install(DIRECTORY ${output}/completions DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion)
