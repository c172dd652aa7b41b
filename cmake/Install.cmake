# What `cmake --install` gives. Nothing installed names its prefix, so the tree can be moved.
include(CMakePackageConfigHelpers)

install(TARGETS orcplan)
install(TARGETS orcplan_shared EXPORT orcplan INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/orcplan TYPE INCLUDE)
install(FILES README.md TYPE DOC)
install(DIRECTORY docs TYPE DOC)
install(DIRECTORY tools/metastore tools/spark DESTINATION ${CMAKE_INSTALL_DATADIR}/orcplan USE_SOURCE_PERMISSIONS
        PATTERN __pycache__ EXCLUDE)

set(package_directory ${CMAKE_INSTALL_LIBDIR}/cmake/orcplan)
set_property(TARGET orcplan_shared PROPERTY EXPORT_NAME orcplan)
install(EXPORT orcplan NAMESPACE orcplan:: FILE orcplanConfig.cmake DESTINATION ${package_directory})
write_basic_package_version_file(orcplanConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/orcplanConfigVersion.cmake DESTINATION ${package_directory})

file(RELATIVE_PATH lib_to_include ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/orcplan.pc.in orcplan.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/orcplan.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

# The inside of the Python package.
install(DIRECTORY python/orcplan/ DESTINATION . COMPONENT python EXCLUDE_FROM_ALL PATTERN __pycache__ EXCLUDE)
install(TARGETS orcplan DESTINATION bin COMPONENT python EXCLUDE_FROM_ALL)
install(PROGRAMS $<TARGET_FILE:orcplan_shared> DESTINATION lib RENAME liborcplan.so COMPONENT python EXCLUDE_FROM_ALL)
