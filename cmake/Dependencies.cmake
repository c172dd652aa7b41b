# Defines orcplan_dependencies: every library that the product links.
find_package(OpenMP REQUIRED COMPONENTS C)
find_package(PkgConfig REQUIRED)

set(modules liburing>=2.3 libprotobuf-c zlib libdeflate libzstd liblz4 libbrotlidec
            expat jansson libcurl libcrypto libsasl2 libisal sqlite3)
if(ORCPLAN_WITH_LZO)
  list(APPEND modules lzo2)
endif()
pkg_check_modules(libraries REQUIRED IMPORTED_TARGET ${modules})
# Only some distributions give snappy a pkg-config file.
find_path(SNAPPY_INCLUDES snappy-c.h REQUIRED)
find_library(SNAPPY_LIBRARY snappy REQUIRED)

add_library(orcplan_dependencies INTERFACE)
target_include_directories(orcplan_dependencies SYSTEM INTERFACE ${SNAPPY_INCLUDES})
target_link_libraries(orcplan_dependencies INTERFACE PkgConfig::libraries ${SNAPPY_LIBRARY} OpenMP::OpenMP_C m ${CMAKE_DL_LIBS})
# Jansson keeps pointers to our allocator, so the library must stay loaded.
target_link_options(orcplan_dependencies INTERFACE -Wl,-z,nodelete)
