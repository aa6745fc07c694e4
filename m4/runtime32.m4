# SPDX-License-Identifier: MIT

# HO_ARCHITECTURE: sets ho_architecture to what the compiler targets: x86_64, i386 or other.
AC_DEFUN([HO_ARCHITECTURE], [
	AC_CHECK_DECL([__x86_64__], [ho_architecture=x86_64],
		[AC_CHECK_DECL([__i386__], [ho_architecture=i386], [ho_architecture=other])])
])

# HO_LOADER_LIB(VARIABLE, LOADER): sets VARIABLE to what that loader makes of $LIB.
AC_DEFUN([HO_LOADER_LIB], [
	$1=$($2 --list-diagnostics 2>/dev/null | sed -n 's/^dl_dst_lib="\(.*\)"$/\1/p')
	AC_SUBST([$1])
])

# HO_RUNTIME_32: decides whether to build a second runtime, for 32-bit programs.
AC_DEFUN([HO_RUNTIME_32], [
	AC_ARG_ENABLE([32bit], [AS_HELP_STRING([--enable-32bit],
		[also build the runtime for i386 @<:@default: if possible@:>@])])
	ho_runtime_32=no
	AS_IF([test "$enable_32bit" != no && test "$ho_architecture" = x86_64], [
		AC_MSG_CHECKING([whether the 32-bit runtime can be built])
		HO_LOADER_LIB([LOADER_LIB], [/lib64/ld-linux-x86-64.so.2])
		HO_LOADER_LIB([LOADER_LIB_32], [/lib/ld-linux.so.2])
		ho_saved_cflags=$CFLAGS ho_saved_libs=$LIBS
		CFLAGS="$CFLAGS $RUNTIME_CFLAGS -m32" LIBS=-lurcu-cds
		AC_LINK_IFELSE([AC_LANG_PROGRAM([#include <urcu/rculfhash.h>],
				[return cds_lfht_is_node_deleted(0);])],
			[test -z "$LOADER_LIB" || test -z "$LOADER_LIB_32" || ho_runtime_32=yes])
		CFLAGS=$ho_saved_cflags LIBS=$ho_saved_libs
		AC_MSG_RESULT([$ho_runtime_32])
		AS_IF([test $ho_runtime_32 = no],
			[AC_MSG_NOTICE([to record 32-bit programs, install gcc-multilib and liburcu-dev:i386])])
	])
	AS_IF([test "$enable_32bit" = yes && test $ho_runtime_32 = no],
		[AC_MSG_ERROR([the 32-bit runtime cannot be built])])
	AM_CONDITIONAL([RUNTIME_32], [test $ho_runtime_32 = yes])
])
