/* SPDX-License-Identifier: MIT */
/*
 * Forks give up new privileges while another thread keeps taking the loader's lock.
 *
 * expect: main=1 child=20
 */
#include <link.h>
#include <sys/prctl.h>

#include "common.h"

LEAF(child)

UNTRACED static int linger(struct dl_phdr_info *info, size_t size, void *unused)
{
	return usleep(100);
}

UNTRACED static void *look_at_modules(void *unused)
{
	for (;;)
		dl_iterate_phdr(linger, unused);
}

int main(void)
{
	int status = 0;

	start_thread(look_at_modules);
	for (int i = 0; i < 20 && !status; i++) {
		if (!fork()) {
			status = prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
			child();
			_exit(status);
		}
		wait(&status);
	}
	_exit(status != 0);
}
