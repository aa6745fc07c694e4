# SPDX-License-Identifier: MIT
# 32-bit and 64-bit programs run under one record, each with its runtime and no loader warning.
# shellcheck source=tests/prelude.sh
. "$TOP_SRCDIR/tests/prelude.sh"

need_32_bits
simple_program
instrument gcc -m32 prog.c -o prog32
gcc -m32 prog.c -o plain32
exits 0 hotorder record -- sh -c './prog 1; ./prog32 2; ./plain32'
lacks err 'ld\.so|ELF'
equal "$(counts --module prog) $(counts --module prog32)" 'main=1 work=1 main=1 work=2'
equal "$(field work line --module prog32)" 3
gcc -m32 -O2 -ffunction-sections prog.c -o release -Wl,-T,hotorder.data/prog32.ld
equal "$(in_address_order release 'work|_start')" 'work _start'

# The 32-bit runtime finds the 64-bit tool by itself, and bears the same hazards.
RUNTIME=${RUNTIME%/*}/hotorder/i386/libhotorder.so.0
HOTORDER_DIR=plain preload ./prog32
contains plain/calls.log '^work : call count = 3$'
for hazard in signal-same:shared=10005000 contention:a=100000 clone-race:both=20000001 ifunc:pick=1; do
	instrument gcc -m32 -w -D_GNU_SOURCE -pthread "$TOP_SRCDIR/tests/hazards/${hazard%:*}.c" -o hazard
	hotorder record -- ./hazard
	counts | tr ' ' '\n' | grep -qx "${hazard#*:}"
done
