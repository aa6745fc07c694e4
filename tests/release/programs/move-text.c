/* SPDX-License-Identifier: MIT */
/* Puts a copy of some code in its own place, as programs do that want huge pages. */
#include "check.h"

void move_text(char *from, const char *to, const char *how);

void move_text(char *from, const char *to, const char *how)
{
	const int access = PROT_READ | PROT_EXEC;
	int fd = strcmp(how, "anonymous") ? memfd_create("text", 0) : -1;
	size_t size;
	char *copy;

	from -= (size_t)from % 4096;
	size = ((size_t)(to - from) + 4095) & -(size_t)4096;
	CHECK(fd < 0 || !ftruncate(fd, (off_t)size));
	copy = mmap(NULL, size, PROT_READ | PROT_WRITE,
		    fd < 0 ? MAP_PRIVATE | MAP_ANONYMOUS : MAP_SHARED, fd, 0);
	memcpy(copy, from, size);
	if (fd < 0)
		CHECK(!mprotect(copy, size, access) &&
		      mremap(copy, size, size, MREMAP_MAYMOVE | MREMAP_FIXED, from) == from);
	else
		CHECK(mmap(from, size, access,
			   MAP_FIXED | (strcmp(how, "shared") ? MAP_PRIVATE : MAP_SHARED), fd,
			   0) == from);
}
