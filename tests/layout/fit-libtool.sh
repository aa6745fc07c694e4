# SPDX-License-Identifier: MIT
# A libtool library is trained by `make check`, also through a test that links it statically.
# shellcheck source=tests/layout/common.bash
. "$TOP_SRCDIR/tests/layout/common.bash"

need autoreconf libtoolize make
mkdir source
cd source || exit
write_functions 20 >work.c
echo 'void run_hot(void); int main(void) { run_hot(); }' >dynamic.c
echo 'void cold_7(void); static __attribute__((noinline)) void cold_9(void) { cold_7(); }
int main(void) { cold_9(); }' >inner.c
cat >configure.ac <<'END'
AC_INIT([work], [1])
AM_INIT_AUTOMAKE([foreign no-dependencies])
LT_INIT
AC_CONFIG_FILES([Makefile])
AC_OUTPUT
END
cat >Makefile.am <<'END'
lib_LTLIBRARIES = libwork.la
libwork_la_SOURCES = work.c
check_PROGRAMS = dynamic inner
TESTS = $(check_PROGRAMS)
LDADD = libwork.la
inner_LDFLAGS = -static
END
unset MAKEFLAGS MAKELEVEL
autoreconf -i
mkdir ../build
cd ../build || exit
../source/configure -q
make -s CFLAGS='-O2 -g -finstrument-functions' all dynamic inner
hotorder record -o ../data -- make -s check
make -s clean
make -s CFLAGS='-O2 -g -ffunction-sections'

exits 0 hotorder order -i ../data --binary .libs/libwork.so -o order
contains err 'Modules: +libwork.so.0 \(21 functions\), inner \(1 function\)'
rm libwork.la
make -s CFLAGS='-O2 -g -ffunction-sections' LDFLAGS=-Wl,-T,order
equal "$(layout_of .libs/libwork.so | xargs -n1 | sed -n 1,21p | grep cold)" cold_7
listed -i ../data --binary .libs/libwork.so >names
lacks names cold_9
exits 0 hotorder verify -i ../data .libs/libwork.so
listed -i ../data --binary .libs/libwork.so --only-modules >names
lacks names cold
