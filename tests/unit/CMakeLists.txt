pkg_check_modules(cmocka REQUIRED IMPORTED_TARGET cmocka)

# Each test_NAME.c is one cmocka program.
file(GLOB programs CONFIGURE_DEPENDS test_*.c)
foreach(source IN LISTS programs)
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  if(name STREQUAL test_api)
    target_link_libraries(${name} PRIVATE orcplan_shared PkgConfig::cmocka)
  else()
    target_link_libraries(${name} PRIVATE orcplan_core PkgConfig::cmocka)
  endif()
  target_compile_definitions(${name} PRIVATE SHARED_DIR="${PROJECT_SOURCE_DIR}/../shared")
  add_test(NAME ${name} COMMAND ${name})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77)
endforeach()

# A client of the shared library, for tests/cli.
foreach(name replan results vertices)
  add_executable(orcplan-${name} ../api/${name}.c)
  target_link_libraries(orcplan-${name} PRIVATE orcplan_shared)
endforeach()
