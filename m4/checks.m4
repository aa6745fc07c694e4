# SPDX-License-Identifier: MIT
# Checks for configure.ac. All that is missing is reported at once, by package.

# HO_MISSING(WHAT, DEBIAN-PACKAGE, FEDORA-PACKAGE)
AC_DEFUN([HO_MISSING], [
	ho_missing="${ho_missing:+$ho_missing, }$1"
	ho_debian="$ho_debian $2"
	ho_fedora="$ho_fedora $3"
])

AC_DEFUN([HO_REPORT_MISSING], [
	AS_IF([test -z "$PKG_CONFIG"], [HO_MISSING([pkg-config], [pkgconf], [pkgconf-pkg-config])])
	AS_IF([test -n "$ho_missing"], [AC_MSG_ERROR([missing: $ho_missing
  Debian, Ubuntu: apt install$ho_debian
  Fedora:         dnf install$ho_fedora])])
])

# HO_NEED_MODULE(PREFIX, MODULE, DEBIAN-PACKAGE, FEDORA-PACKAGE)
AC_DEFUN([HO_NEED_MODULE], [PKG_CHECK_MODULES([$1], [$2], [], [HO_MISSING([$2], [$3], [$4])])])

# HO_NEED_LIBRARY(PREFIX, LIBRARY, FUNCTION, DEBIAN-PACKAGE, FEDORA-PACKAGE)
AC_DEFUN([HO_NEED_LIBRARY],
	[AC_CHECK_LIB([$2], [$3], [AC_SUBST([$1_LIBS], [-l$2])], [HO_MISSING([lib$2], [$4], [$5])])])

# HO_KEEP_FLAGS(VARIABLE, FLAGS): sets VARIABLE to those of FLAGS that the compiler takes.
AC_DEFUN([HO_KEEP_FLAGS], [
	ho_saved_cflags=$CFLAGS
	for ho_flag in m4_normalize([$2]); do
		AC_MSG_CHECKING([whether $CC takes $ho_flag])
		CFLAGS="$ho_saved_cflags -Werror $ho_flag"
		AC_COMPILE_IFELSE([AC_LANG_SOURCE([extern int nothing;])],
			[$1="$$1 $ho_flag"; AC_MSG_RESULT([yes])], [AC_MSG_RESULT([no])])
	done
	CFLAGS=$ho_saved_cflags
	AC_SUBST([$1])
])
