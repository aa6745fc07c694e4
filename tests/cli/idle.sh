# SPDX-License-Identifier: MIT
# A process with no instrumented code gets nothing from us, and the library needs little.
# shellcheck source=tests/prelude.sh
. "$TOP_SRCDIR/tests/prelude.sh"

mkdir empty
(cd empty && HOTORDER_INTERVAL=bad preload sh -c 'ls; cat </dev/null') >output 2>&1
equal "$(ls -A empty)$(cat output)" ''

equal "$(readelf -d "$RUNTIME" | sed -n 's/.*NEEDED.*\[\(.*\)\.so.*/\1/p' | grep -v ^ld- | sort | xargs)" \
	'libc liburcu-cds'
nm -D --undefined-only "$RUNTIME" >imports
lacks imports ' (malloc|abort|exit|_exit|pthread_create|printf|__assert_fail|__stack_chk_fail)@'
nm -D --defined-only "$RUNTIME" >exports
contains exports ' __cyg_profile_func_enter$'
