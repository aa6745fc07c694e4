# SPDX-License-Identifier: MIT

# HO_REPRODUCIBLE_TARBALL: makes `make dist` give the same bytes, whoever runs it, where and when.
# Every file gets one time: SOURCE_DATE_EPOCH, the last commit's, or that of the tarball itself.
AC_DEFUN([HO_REPRODUCIBLE_TARBALL], [
	am__tar='m4_normalize([tar --format=ustar --sort=name --owner=0 --group=0 --numeric-owner
		--mode=u+w,go-w,a+rX --mtime=@$${SOURCE_DATE_EPOCH:-$$(cd "$(srcdir)" &&
		test -e .git && git log -1 --format=%ct || stat -c %Y configure.ac)}
		-chf - "$$tardir"])'
])
