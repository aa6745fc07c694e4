/* SPDX-License-Identifier: MIT */
/*
 * It uses the same liburcu as we do, with a table of its own, while ours grow.
 *
 * build: $CC $SRC -o t -lurcu-cds -lurcu-memb
 * expect: main=1 many=1 churn=1
 */
#include <urcu/urcu-memb.h>

#include <urcu/rculfhash.h>

#include "common.h"

MANY_CALLERS(many)

NOINLINE void *churn(void *unused)
{
	urcu_memb_register_thread();
	for (int i = 0; i < 2000; i++)
		if (cds_lfht_destroy(cds_lfht_new_flavor(64, 64, 0, 0, &urcu_memb_flavor, NULL),
				     NULL))
			abort();
	urcu_memb_unregister_thread();
	return unused;
}

int main(void)
{
	pthread_t thread = start_thread(churn);
	many();
	urcu_memb_synchronize_rcu();
	return pthread_join(thread, NULL);
}
