# Packs a tree that is already built, for tools/package, in a form that RHEL 7's rpm reads.
%define _binary_payload w9.gzdio
%define _build_id_links none
%define __os_install_post %{nil}

Name: orcplan
Version: %{orcplan_version}
Release: 1
Summary: Predicts and explains Hive's mapper count
# rpmbuild needs this field, and the owner has not chosen a licence.
License: Unspecified
AutoReqProv: no
Provides: liborcplan.so.0()(64bit)
Requires: glibc >= 2.17, libcurl.so.4()(64bit), openssl-libs, cyrus-sasl-lib, cyrus-sasl-gssapi, cyrus-sasl-md5

%description
orcplan reads a table's listing and ORC tails, and tells how many mappers Hive
will launch on Tez or MapReduce, why, and what would change it. This package
holds the command, the C library and its header.

%install
cp -a "%{orcplan_tree}" "%{buildroot}/usr"

%post -p /sbin/ldconfig
%postun -p /sbin/ldconfig

%files
/usr/bin/*
/usr/include/orcplan
/usr/lib64/liborcplan.so*
/usr/lib64/orcplan
/usr/lib64/cmake/orcplan
/usr/lib64/pkgconfig/orcplan.pc
/usr/share/bash-completion/completions/*
/usr/share/orcplan
%doc /usr/share/doc/orcplan
%doc /usr/share/man/man1/*
