/* SPDX-License-Identifier: MIT */
/*
 * The reference list of the functions that a release binary runs.
 *
 *   FIRSTCALLS=file LD_PRELOAD=./firstcalls.so PROGRAM...
 *
 * The file holds pairs of 64-bit words: a function's link-time address, in rising
 * order, and a zero. Each function gets a trap, and the zero becomes its rank by
 * first call. The program must have one thread, and leave SIGTRAP alone.
 */
#include <fcntl.h>
#include <link.h>
#include <signal.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <ucontext.h>
#include <unistd.h>

enum { PAGE = 4096, TRAP = 0xcc };

static struct entry {
	uint64_t address, rank;
} * entries;
static size_t count;
static uint8_t *saved, *load_base;

static int find_base(struct dl_phdr_info *info, size_t size, void *unused)
{
	(void)size;
	(void)unused;
	load_base = (uint8_t *)info->dlpi_addr;
	return 1; /* the first object is the executable */
}

static int compare(const void *key, const void *element)
{
	uint64_t a = *(const uint64_t *)key, b = ((const struct entry *)element)->address;

	return (a > b) - (a < b);
}

static void on_trap(int number, siginfo_t *info, void *context)
{
	static uint64_t rank;
	greg_t *next = &((ucontext_t *)context)->uc_mcontext.gregs[REG_RIP];
	uint64_t address = (uint64_t)(--*next) - (uintptr_t)load_base;
	struct entry *entry = bsearch(&address, entries, count, sizeof(*entries), compare);

	(void)number;
	(void)info;
	if (!entry)
		abort();
	entry->rank = ++rank;
	load_base[address] = saved[entry - entries];
}

__attribute__((constructor)) static void start(void)
{
	struct sigaction action = { .sa_flags = SA_SIGINFO, .sa_sigaction = on_trap };
	const char *path = getenv("FIRSTCALLS");
	int fd = path ? open(path, O_RDWR) : -1;
	size_t bytes;

	if (fd < 0)
		abort();
	bytes = (size_t)lseek(fd, 0, SEEK_END);
	count = bytes / sizeof(*entries);
	entries = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
	saved = malloc(count);
	if (entries == MAP_FAILED || !saved)
		abort();
	close(fd);
	unsetenv("LD_PRELOAD");
	dl_iterate_phdr(find_base, NULL);
	sigaction(SIGTRAP, &action, NULL);
	for (size_t i = 0; i < count; i++) {
		uint8_t *code = load_base + entries[i].address;

		if (mprotect(code - (uintptr_t)code % PAGE, 1, PROT_READ | PROT_WRITE | PROT_EXEC))
			abort();
		saved[i] = *code;
		*code = TRAP;
	}
}
