# Each NAME.c is one libFuzzer program, fuzz_NAME.
file(GLOB programs CONFIGURE_DEPENDS *.c)
add_custom_target(fuzzers)
foreach(source IN LISTS programs)
  get_filename_component(name ${source} NAME_WE)
  add_executable(fuzz_${name} ${source})
  target_link_libraries(fuzz_${name} PRIVATE orcplan_core -fsanitize=fuzzer)
  add_dependencies(fuzzers fuzz_${name})
endforeach()
