/* SPDX-License-Identifier: MIT */
/*
 * It closes every descriptor and reuses the numbers. It exits 3 if we write to its file.
 *
 * expect: main=1 before=3 after=100000
 */
#include "common.h"

LEAF(before)

LEAF(after)

int main(void)
{
	CALL(3, before);
	close_range(3, ~0U, 0);
	int fd = open("own.txt", O_RDWR | O_CREAT | O_TRUNC, 0600);
	for (int i = 0; i < 30; i++)
		if (dup(fd) < 0)
			return 1;
	CALL(100000, after);
	return lseek(fd, 0, SEEK_END) ? 3 : 0;
}
