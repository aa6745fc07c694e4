/* SPDX-License-Identifier: MIT */
/*
 * The reference count of the code pages that a run executes.
 *
 *   PAGECOUNT_OUT=log LD_PRELOAD=./pagecount.so PROGRAM...
 *
 * It makes the executable's code unexecutable, and gives back a page at each
 * fault. The log is a 64-bit count, then a link-time address for each page. The
 * program must leave SIGSEGV alone.
 */
#include <fcntl.h>
#include <link.h>
#include <signal.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum { PAGE = 4096, MAX_SEGMENTS = 8, LOG_BYTES = 8 << 20 };

static struct {
	uintptr_t start, end;
} segments[MAX_SEGMENTS];
static int segment_count;
static uintptr_t load_base;
static uint64_t *page_log;

static int find_segments(struct dl_phdr_info *info, size_t size, void *unused)
{
	(void)size;
	(void)unused;
	load_base = info->dlpi_addr;
	for (int i = 0; i < info->dlpi_phnum && segment_count < MAX_SEGMENTS; i++) {
		const ElfW(Phdr) *segment = &info->dlpi_phdr[i];

		if (segment->p_type != PT_LOAD || !(segment->p_flags & PF_X))
			continue;
		segments[segment_count].start = (load_base + segment->p_vaddr) & -(uintptr_t)PAGE;
		segments[segment_count++].end = load_base + segment->p_vaddr + segment->p_memsz;
	}
	return 1; /* the first object is the executable */
}

static void on_fault(int number, siginfo_t *info, void *context)
{
	uintptr_t address = (uintptr_t)info->si_addr;

	(void)context;
	for (int i = 0; i < segment_count; i++) {
		if (address < segments[i].start || address >= segments[i].end)
			continue;
		mprotect((void *)(address & -(uintptr_t)PAGE), PAGE, PROT_READ | PROT_EXEC);
		page_log[++page_log[0]] = address - load_base;
		return;
	}
	signal(number, SIG_DFL);
}

__attribute__((constructor)) static void start(void)
{
	struct sigaction action = { .sa_flags = SA_SIGINFO, .sa_sigaction = on_fault };
	const char *path = getenv("PAGECOUNT_OUT");
	int fd;

	if (!path)
		return;
	fd = open(path, O_RDWR | O_CREAT | O_TRUNC, 0644);
	if (fd < 0 || ftruncate(fd, LOG_BYTES))
		abort();
	page_log = mmap(NULL, LOG_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
	if (page_log == MAP_FAILED)
		abort();
	close(fd);
	unsetenv("LD_PRELOAD");
	dl_iterate_phdr(find_segments, NULL);
	sigaction(SIGSEGV, &action, NULL);
	for (int i = 0; i < segment_count; i++)
		if (mprotect((void *)segments[i].start, segments[i].end - segments[i].start,
			     PROT_READ))
			abort();
}
