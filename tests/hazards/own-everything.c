/* SPDX-License-Identifier: MIT */
/*
 * It replaces the libc and liburcu functions that creating a table uses. Any call of one is
 * ours.
 *
 * build: $CC $SRC -o t -rdynamic
 * expect: main=1 many=1 leaf=4096
 */
#include "common.h"

#define TRAP(name)                             \
	void trap_##name(void) __asm__(#name); \
	void trap_##name(void)                 \
	{                                      \
		__builtin_trap();              \
	}
TRAP(open)
TRAP(read)
TRAP(close)
TRAP(mmap)
TRAP(mprotect)
TRAP(syscall)
TRAP(memset)
TRAP(memcpy)
TRAP(strtoul)
TRAP(snprintf)
TRAP(getpagesize)
TRAP(pthread_mutex_init)
TRAP(dl_iterate_phdr)
TRAP(cds_lfht_add_unique)
TRAP(cds_lfht_next_duplicate)
TRAP(cds_lfht_fls_ulong)
TRAP(cds_lfht_mm_chunk)
TRAP(_cds_lfht_new)
MANY_CALLERS(many)

int main(void)
{
	many();
	return 0;
}
