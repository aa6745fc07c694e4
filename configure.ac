# SPDX-License-Identifier: MIT
AC_PREREQ([2.69])
AC_INIT([hotorder], [0.1.0])
AC_CONFIG_SRCDIR([libtrace/hotorder.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIRS([m4])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([1.16 foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])
HO_REPRODUCIBLE_TARBALL

AC_PROG_CC
AC_USE_SYSTEM_EXTENSIONS
AC_SYS_LARGEFILE
AM_PROG_AS
AC_PROG_LN_S
AC_PROG_SED
AM_PROG_AR
AC_PROG_RANLIB
m4_ifndef([PKG_PROG_PKG_CONFIG],
	[m4_fatal([pkg.m4 is missing: install pkgconf, and run autoreconf again])])
PKG_PROG_PKG_CONFIG

HO_NEED_MODULE([URCU], [liburcu-cds >= 0.13], [liburcu-dev], [userspace-rcu-devel])
HO_NEED_MODULE([ELF], [libelf], [libelf-dev], [elfutils-libelf-devel])
HO_NEED_MODULE([DW], [libdw >= 0.176], [libdw-dev], [elfutils-devel])
HO_NEED_MODULE([GLIB], [glib-2.0 >= 2.70], [libglib2.0-dev], [glib2-devel])
HO_NEED_MODULE([JSON], [json-c >= 0.14], [libjson-c-dev], [json-c-devel])
HO_NEED_MODULE([ZLIB], [zlib], [zlib1g-dev], [zlib-devel])
HO_NEED_MODULE([ZSTD], [libzstd >= 1.4], [libzstd-dev], [libzstd-devel])
HO_NEED_MODULE([LZMA], [liblzma], [liblzma-dev], [xz-devel])
HO_NEED_LIBRARY([ZYDIS], [Zydis], [ZydisDecoderDecodeInstruction], [libzydis-dev], [zydis-devel])
HO_NEED_LIBRARY([IBERTY], [iberty], [cplus_demangle], [libiberty-dev], [binutils-devel])
AC_CHECK_FUNC([_dl_find_object], [], [HO_MISSING([glibc 2.35], [libc6-dev], [glibc-devel])])
HO_REPORT_MISSING

PKG_CHECK_MODULES([CMOCKA], [cmocka], [have_cmocka=yes], [have_cmocka=no
	AC_MSG_WARN([the unit tests will be skipped: install libcmocka-dev (Fedora: libcmocka-devel)])])
AM_CONDITIONAL([HAVE_CMOCKA], [test "$have_cmocka" = yes])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat warnings as errors])])
HO_KEEP_FLAGS([WARNING_CFLAGS], [-Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes
	-Wformat=2 -Wno-format-nonliteral -Wundef -Wvla -Wpointer-arith])
AS_IF([test "$enable_werror" = yes], [WARNING_CFLAGS="$WARNING_CFLAGS -Werror"])

# The runtime's first steps come before it may call anything, so the compiler must add no calls.
HO_KEEP_FLAGS([RUNTIME_CFLAGS], [-fno-builtin -fno-tree-loop-distribute-patterns
	-fno-stack-protector -fno-sanitize=all -fno-lto -ftrivial-auto-var-init=uninitialized])

HO_ARCHITECTURE
AS_CASE([$ho_architecture],
	[x86_64 | i386], [RUNTIME_CFLAGS="$RUNTIME_CFLAGS -mgeneral-regs-only -fcf-protection"],
	[AC_MSG_NOTICE([this is not x86, so the assembly stubs and the .NET module are left out])])
AM_CONDITIONAL([HOST_X86_64], [test "$ho_architecture" = x86_64])
AM_CONDITIONAL([HOST_I386], [test "$ho_architecture" = i386])
HO_RUNTIME_32

AC_ARG_WITH([zshcompletiondir], [AS_HELP_STRING([--with-zshcompletiondir=DIR],
	[where zsh's completion goes @<:@DATADIR/zsh/site-functions@:>@])])
AC_SUBST([zshcompletiondir], [${with_zshcompletiondir:-'${datadir}/zsh/site-functions'}])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
