/* SPDX-License-Identifier: MIT */
#include "measure/timing.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/file.h"
#include "layout/workload.h"
#include "process/child.h"

bool timing_run(const struct invocation *invocation, struct timed_run *run, GError **error)
{
	struct child child;
	gint64 start;

	if (!child_start_held(&child, invocation->arguments, invocation->environment, true, error))
		return false;
	start = g_get_monotonic_time();
	child_release(&child);
	while (!child_wait(&child, G_USEC_PER_SEC))
		;
	*run = (struct timed_run){ (double)(child.end_us - start) / 1000,
				   child.stop_signal ? 128 + child.stop_signal :
						       child_exit_status(&child) };
	return child_close(&child, invocation->arguments[0], error);
}

static uint64_t count_cached(int fd, uint64_t first_page, uint64_t page_count)
{
	g_autofree unsigned char *pages = g_malloc0(page_count);
	const size_t bytes = page_count * PAGE_BYTES;
	void *start =
		mmap(NULL, bytes, PROT_READ, MAP_SHARED, fd, (off_t)(first_page * PAGE_BYTES));
	uint64_t cached = 0;
	bool known;

	if (start == MAP_FAILED)
		return ABSENT;
	known = !mincore(start, bytes, pages);
	munmap(start, bytes);
	for (size_t i = 0; i < page_count; i++)
		cached += pages[i] & 1;
	return known ? cached : ABSENT;
}

bool timing_evict(const struct counted_module *module)
{
	/* What the linker has just written cannot be dropped until it is on the disk. */
	fdatasync(module->fd);
	posix_fadvise(module->fd, 0, 0, POSIX_FADV_DONTNEED);
	return count_cached(module->fd, module->first_page, module->total_pages) <
	       (module->total_pages + 1) / 2;
}

uint64_t timing_cached_kib(const struct counted_module *module)
{
	struct stat status;
	const uint64_t pages =
		fstat(module->fd, &status) ?
			ABSENT :
			count_cached(module->fd, 0,
				     round_up((uint64_t)status.st_size, PAGE_BYTES) / PAGE_BYTES);

	return pages == ABSENT ? ABSENT : pages * PAGE_BYTES / 1024;
}
