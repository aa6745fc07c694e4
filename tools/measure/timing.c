/* SPDX-License-Identifier: MIT */
#include "measure/timing.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "layout/workload.h"
#include "process/child.h"

bool timing_run(char *const arguments[], struct timed_run *run, GError **error)
{
	struct child child;
	gint64 start;

	if (!child_start_held(&child, arguments, environ, true, error))
		return false;
	start = g_get_monotonic_time();
	child_release(&child);
	while (!child_wait(&child, G_USEC_PER_SEC))
		;
	*run = (struct timed_run){ (double)(child.end_us - start) / 1000, child.peak_kib,
				   child.stop_signal ? 128 + child.stop_signal :
						       child_exit_status(&child) };
	return child_close(&child, arguments[0], error);
}

bool timing_evict(const struct counted_module *module)
{
	size_t bytes = module->total_pages * PAGE_BYTES, cached = 0;
	g_autofree unsigned char *pages = g_malloc0(module->total_pages);
	void *code;
	bool known;

	/* What the linker has just written cannot be dropped until it is on the disk. */
	fdatasync(module->fd);
	posix_fadvise(module->fd, 0, 0, POSIX_FADV_DONTNEED);
	code = mmap(NULL, bytes, PROT_READ, MAP_SHARED, module->fd,
		    (off_t)(module->first_page * PAGE_BYTES));
	if (code == MAP_FAILED)
		return false;
	known = !mincore(code, bytes, pages);
	munmap(code, bytes);
	for (size_t i = 0; i < module->total_pages; i++)
		cached += pages[i] & 1;
	return known && cached * 2 < module->total_pages;
}
