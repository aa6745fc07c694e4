# SPDX-License-Identifier: MIT
AC_INIT([calc], [1.0])
AC_CONFIG_MACRO_DIRS([m4])
AM_INIT_AUTOMAKE([foreign])
AC_PROG_CC
LT_INIT([disable-static])

m4_ifdef([HOTORDER_INIT], [HOTORDER_INIT([hotorder.profile], [calc libsteps.la])],
	[AC_MSG_NOTICE([hotorder is not installed, so the functions will not be ordered])])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
