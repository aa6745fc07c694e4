# SPDX-License-Identifier: MIT
%bcond_without check

Name:           hotorder
Version:        0.1.0
Release:        1%{?dist}
Summary:        Profiler that orders a program's functions to save memory

# The command has libiberty's demanglers, which come only as a static library.
License:        MIT AND GPL-2.0-or-later AND LGPL-2.0-or-later
Source0:        %{name}-%{version}.tar.gz

BuildRequires:  binutils-devel
BuildRequires:  gcc
BuildRequires:  make
BuildRequires:  pkgconfig(glib-2.0) >= 2.70
BuildRequires:  pkgconfig(json-c) >= 0.14
BuildRequires:  pkgconfig(libdw) >= 0.176
BuildRequires:  pkgconfig(libelf)
BuildRequires:  pkgconfig(liblzma)
BuildRequires:  pkgconfig(liburcu-cds) >= 0.13
BuildRequires:  pkgconfig(libzstd) >= 1.4
BuildRequires:  pkgconfig(zlib)
BuildRequires:  zydis-devel >= 4
%if %{with check}
BuildRequires:  clang
BuildRequires:  gcc-c++
BuildRequires:  glibc-static
BuildRequires:  jq
BuildRequires:  pkgconfig(cmocka)
%endif
Requires:       %{name}-libs%{?_isa} = %{version}-%{release}
Suggests:       elfutils-debuginfod-client
Provides:       bundled(libiberty)

# The .NET module and the agent are loaded by their paths, and are no libraries to link with.
%global __provides_exclude_from ^%{_libdir}/%{name}/
# The agent needs only itself, even where it is 32-bit.
%global __requires_exclude_from ^%{_libdir}/%{name}/agent/

%description
hotorder records which functions a native program runs, and writes the linker
file that puts them next to each other, so that the program needs fewer pages
of code in memory. It records release binaries as they are, running processes,
or basic blocks, and can count calls; an instrumented build also gives logs.

This package has the command, and the helpers for CMake, autoconf and make.

%package libs
Summary:        Library that counts the calls of instrumented programs
License:        MIT
Recommends:     %{name} = %{version}-%{release}

%description libs
The library that hotorder preloads into instrumented programs. It needs the
hotorder package to turn its counts into results.

%package devel
Summary:        Development files for hotorder
License:        MIT
Requires:       %{name}-libs%{?_isa} = %{version}-%{release}

%description devel
The header and pkg-config file for hotorder plugins, and for interpreters and
other programs that call the library themselves.

%prep
%autosetup

%build
# With multilib, the 32-bit runtime is hotorder-libs.i686.
%configure --disable-32bit --disable-silent-rules
%make_build

%install
%make_install
%ifarch x86_64
# Once the first of these leads somewhere, `hotorder record` preloads
# hotorder/$LIB/libhotorder.so.0, which each loader reads as one of the others.
cd %{buildroot}%{_libdir}/%{name}
mkdir i386 lib lib64
ln -s ../../../lib/libhotorder.so.0 i386/
ln -s ../../../lib/libhotorder.so.0 lib/
ln -s ../../libhotorder.so.0 lib64/
%endif

%check
%if %{with check}
%make_build check
%endif

%files
%doc README.md CHANGELOG.md docs examples
%{_bindir}/hotorder
%{_bindir}/hotorder-link
%{_bindir}/hotorder-train
%ifarch x86_64
%{_libdir}/%{name}/
%endif
%{_datadir}/%{name}/
%dir %{_datadir}/aclocal
%{_datadir}/aclocal/hotorder.m4
%dir %{_datadir}/cmake
%{_datadir}/cmake/%{name}/
%{_datadir}/bash-completion/completions/hotorder
%dir %{_datadir}/zsh
%dir %{_datadir}/zsh/site-functions
%{_datadir}/zsh/site-functions/_hotorder
%{_mandir}/man1/hotorder*.1*
%{_mandir}/man5/hotorder*.5*
%{_mandir}/man7/*hotorder*.7*

%files libs
%license LICENSE
%{_libdir}/libhotorder.so.0

%files devel
%{_includedir}/hotorder.h
%{_libdir}/libhotorder.so
%{_libdir}/pkgconfig/hotorder.pc
%{_mandir}/man3/hotorder*.3*

%changelog
* Fri Dec 25 2026 The hotorder developers <hotorder@example.org> - 0.1.0-1
- Initial package
