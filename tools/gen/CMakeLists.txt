pkg_check_modules(brotli_encoder REQUIRED IMPORTED_TARGET libbrotlienc)

add_executable(orcplan-gen columns.c compress.c layout.c main.c placement.c tail.c write.c)
target_link_libraries(orcplan-gen PRIVATE orcplan_core PkgConfig::brotli_encoder)
install(TARGETS orcplan-gen)
