/* SPDX-License-Identifier: MIT */
/*
 * Keeps the runtime out of the program's code.
 *
 * A program may define its own strlen, open or cds_lfht_lookup, and the loader
 * then binds everyone's imports to those. Calling them would add calls to the
 * counts and run the program's code at moments that it cannot expect. So we
 * point our own imports straight at libc and liburcu, once. After that, the
 * rest of the runtime is ordinary C.
 */
#include "sys/imports.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <sys/syscall.h>

#include "sys/image.h"

#define LIBC "libc.so."
#define LIBURCU "liburcu-cds.so."
#define MAX_URCU_IMPORTS 256

struct providers {
	const struct link_map *urcu, *libc;
};

struct isolation {
	struct providers providers;
	struct {
		void **slot;
		void *target;
	} saved[MAX_URCU_IMPORTS];
	size_t saved_count;
	bool has_calloc;
};

extern const ElfW(Ehdr) __ehdr_start HIDDEN;
int __getpagesize(void); /* a reserved name, so not the program's */

static void *(*program_calloc)(size_t count, size_t size);
static THREAD_LOCAL void *(*table_allocator)(size_t size);

long imports_syscall(long number, long a, long b, long c, long d)
{
	static long (*libc_syscall)(long, ...);

	if (!load(&libc_syscall))
		store(&libc_syscall,
		      (long (*)(long, ...))loaded_function(loaded_library(LIBC), "syscall"));
	return libc_syscall ? checked(libc_syscall(number, a, b, c, d)) : -ENOSYS;
}

void *imports_next(const char *name)
{
	const struct link_map *map = loaded_self();
	void *function = NULL;

	while (map && !function) {
		map = map->l_next;
		function = loaded_function(map, name);
	}
	return function ? function : loaded_function(loaded_library(LIBC), name);
}

/* libc's variables are left alone: the program may hold the live copy of one. */
static void *direct_target(const struct providers *providers, const char *name)
{
	void *target = loaded_function(providers->libc, name);

	if (!target)
		target = loaded_function(providers->urcu, name);
	return target ? target : loaded_variable(providers->urcu, name);
}

int imports_protect(const struct image *image, int protection)
{
	const ElfW(Phdr) *relro = image_segment(image, PT_GNU_RELRO);
	uintptr_t page_mask = -(uintptr_t)__getpagesize();
	uintptr_t start, end;

	if (!relro)
		return 0;
	start = (image->base + relro->p_vaddr) & page_mask;
	end = (image->base + relro->p_vaddr + relro->p_memsz) & page_mask;
	return (int)imports_syscall(SYS_mprotect, (long)start, (long)(end - start), protection, 0);
}

static void bind_import(const struct import *import, void *providers)
{
	void *target = direct_target(providers, import->name);

	if (target)
		store(import->slot, target);
}

int imports_bind(void)
{
	static bool bound;
	struct providers providers;
	struct image self;
	int err;

	if (bound)
		return 0;
	providers = (struct providers){ loaded_library(LIBURCU), loaded_library(LIBC) };
	if (!providers.urcu || !providers.libc ||
	    !image_from_header(&self, loaded_self(), &__ehdr_start))
		return -ENOEXEC;
	if (!program_calloc)
		store(&program_calloc, calloc);
	err = imports_protect(&self, PROT_READ | PROT_WRITE);
	if (err)
		return err;
	image_visit_imports(&self, bind_import, &providers);
	imports_protect(&self, PROT_READ);
	bound = true;
	return 0;
}

/* Other threads may be using liburcu for the program's own tables. */
static void *urcu_calloc(size_t count, size_t size)
{
	return table_allocator ? table_allocator(count * size) : program_calloc(count, size);
}

static bool is_allocator(const char *name)
{
	return text_equal(name, "malloc") || text_equal(name, "realloc") ||
	       text_equal(name, "free") || text_equal(name, "posix_memalign");
}

static void isolate_import(const struct import *import, void *context)
{
	struct isolation *isolation = context;
	bool is_calloc = text_equal(import->name, "calloc");
	void *target = is_calloc ? (void *)urcu_calloc :
				   direct_target(&isolation->providers, import->name);

	if (!target || is_allocator(import->name) || isolation->saved_count == MAX_URCU_IMPORTS)
		return;
	/* Look-up and insertion call these, long after the table was made. */
	if (!text_starts_with(import->name, "cds_lfht_") ||
	    !loaded_function(isolation->providers.urcu, import->name)) {
		isolation->saved[isolation->saved_count].slot = import->slot;
		isolation->saved[isolation->saved_count++].target = *import->slot;
	}
	store(import->slot, target);
	isolation->has_calloc |= is_calloc;
}

/*
 * Runs work() with liburcu bound to libc and to itself, and with its calloc
 * served by allocate(). liburcu 0.13 has no other way to take an allocator.
 */
int imports_isolate_urcu(void (*work)(void *), void *context, void *(*allocate)(size_t size))
{
	struct isolation isolation = { .providers = { loaded_library(LIBURCU),
						      loaded_library(LIBC) } };
	const struct link_map *map = isolation.providers.urcu;
	struct image urcu;
	int err;

	if (!image_from_header(&urcu, map, (const void *)map->l_addr))
		return -ENOEXEC;
	err = imports_protect(&urcu, PROT_READ | PROT_WRITE);
	if (err)
		return err;
	image_visit_imports(&urcu, isolate_import, &isolation);
	if (isolation.has_calloc) {
		table_allocator = allocate;
		work(context);
		table_allocator = NULL;
	}
	for (size_t i = 0; i < isolation.saved_count; i++)
		store(isolation.saved[i].slot, isolation.saved[i].target);
	imports_protect(&urcu, PROT_READ);
	return isolation.has_calloc ? 0 : -ENOEXEC;
}
