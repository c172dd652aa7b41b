find_program(PROTOC_C NAMES protoc-c protoc NAMES_PER_DIR REQUIRED) # protobuf-c 1.5 is only a plugin

# Compiles .proto files into a target. ROOT/orc/tail.proto is then included as "orc/tail.pb-c.h".
function(orcplan_add_schemas target root)
  set(output ${CMAKE_CURRENT_BINARY_DIR}/generated)
  file(MAKE_DIRECTORY ${output})
  foreach(schema IN LISTS ARGN)
    file(RELATIVE_PATH name ${root} ${schema})
    string(REGEX REPLACE "\\.proto$" ".pb-c" stem ${output}/${name})
    add_custom_command(OUTPUT ${stem}.c ${stem}.h
                       COMMAND ${PROTOC_C} --proto_path=${root} --c_out=${output} ${schema}
                       DEPENDS ${schema} VERBATIM)
    target_sources(${target} PRIVATE ${stem}.c)
  endforeach()
  target_include_directories(${target} SYSTEM PUBLIC ${output})
endfunction()
