# orcplan_embed(TARGET NAME FILE...) joins text files into `const char NAME[]`, compiled into a target.
# The build runs this same file as a script to write that source.
if(CMAKE_SCRIPT_MODE_FILE)
  set(bytes "")
  foreach(input IN LISTS INPUTS)
    file(READ ${input} digits HEX)
    string(REGEX REPLACE ".." "'\\\\x\\0'," part "${digits}")
    string(APPEND bytes "${part}\n")
  endforeach()
  file(WRITE ${OUTPUT} "const char ${NAME}[] = {\n${bytes}0 };\n")
  return()
endif()

function(orcplan_embed target name)
  set(output ${CMAKE_CURRENT_BINARY_DIR}/generated/${name}.c)
  add_custom_command(OUTPUT ${output}
                     COMMAND ${CMAKE_COMMAND} -DNAME=${name} -DOUTPUT=${output} "-DINPUTS=${ARGN}"
                             -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
                     DEPENDS ${ARGN} ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
                     WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR} VERBATIM)
  target_sources(${target} PRIVATE ${output})
endfunction()
