# SPDX-License-Identifier: MIT
# The CMake helper, with LTO, and with source that was edited after training.
# shellcheck source=tests/integration/common.bash
. "$TOP_SRCDIR/tests/integration/common.bash"

need cmake
exits 0 cmake -B plain -DCMAKE_DISABLE_FIND_PACKAGE_hotorder=ON
contains out 'hotorder is not installed'
cmake --build plain
works plain/calc plain/libsteps.so.1

cmake -B 'the build' -DCMAKE_BUILD_TYPE=RelWithDebInfo -DCMAKE_INTERPROCEDURAL_OPTIMIZATION=ON
exits 0 cmake --build 'the build'
contains err 'calc is not ordered: there is no profile'
cmake --build 'the build' --target hotorder-train
trained_by_default
unordered 'the build/calc' 'the build/libsteps.so.1'
cmake --build 'the build'
ordered 'the build/calc' 'the build/libsteps.so.1'

# Lines move, a function grows, and new ones come between the old.
sed -i 's/^static long halve/\nlong triple(long number) { return 3 * number; }\n\n&/
	s/return -number;/return number ? -number : strlen(getenv("PATH"));/
	s/#include <string.h>/&\n#include <stdlib.h>/' steps.c
sed -i 's/^static void print_hex/static void print_char(long number) { putchar(number); }\n&/
	s/{ "hex", print_hex },/& { "char", print_char },/' calc.c
cmake --build 'the build'
equal "$('the build/calc' 8 square char)" @
ordered 'the build/calc' 'the build/libsteps.so.1'
exits 0 cmake --build 'the build'
lacks out Linking

change_profile
cmake --build 'the build'
cmake --install 'the build' --prefix installed
ordered installed/bin/calc installed/lib*/libsteps.so.1
