# Defines orcplan_dependencies: every library that the product links.
find_package(OpenMP REQUIRED COMPONENTS C)
find_package(PkgConfig REQUIRED)
pkg_check_modules(libraries REQUIRED IMPORTED_TARGET liburing>=2.3 libprotobuf-c zlib libdeflate libzstd liblz4
                  libbrotlidec expat jansson libcurl libcrypto libsasl2 libisal sqlite3)

add_library(orcplan_dependencies INTERFACE)
target_link_libraries(orcplan_dependencies INTERFACE PkgConfig::libraries OpenMP::OpenMP_C m ${CMAKE_DL_LIBS})
# Jansson keeps pointers to our allocator, so the library must stay loaded.
target_link_options(orcplan_dependencies INTERFACE -Wl,-z,nodelete)

# For those to which only some distributions give a pkg-config file.
function(depend_on name header)
  find_path(${name}_includes ${header} REQUIRED)
  find_library(${name}_library ${name} REQUIRED)
  target_include_directories(orcplan_dependencies SYSTEM INTERFACE ${${name}_includes})
  target_link_libraries(orcplan_dependencies INTERFACE ${${name}_library})
endfunction()
depend_on(snappy snappy-c.h)
if(ORCPLAN_WITH_LZO)
  depend_on(lzo2 lzo/lzo1x.h)
endif()
