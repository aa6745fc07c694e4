/* SPDX-License-Identifier: MIT */
/*
 * It exports its own cds_lfht_lookup, as a bundled liburcu would.
 *
 * build: $CC $SRC -o t -rdynamic
 * expect: main=1 cds_lfht_lookup=5
 */
#include "common.h"

LEAF(cds_lfht_lookup)

int main(void)
{
	CALL(5, cds_lfht_lookup);
	return 0;
}
