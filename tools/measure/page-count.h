/* SPDX-License-Identifier: MIT */
/* Which pages of each module's code some processes have executed. */
#pragma once

#include <sys/types.h>

#include "elf/code-layout.h"

struct counted_module {
	char *path;
	int fd; /* -1 unless it is an ELF file with code that we can read */
	struct code_layout code;
	uint64_t first_page, page_count; /* its code's stretch of the file */
	uint64_t *executed; /* a bitset of those pages */
	uint64_t mapped_at; /* where the first of them lay in some process */
	const char *problem; /* why it has no count, or NULL */
};

struct census {
	GPtrArray *modules; /* by first appearance */
	GHashTable *by_file;
	GTree *addresses; /* at which any process has had code start */
	struct counted_module *executable; /* the last that the command itself ran */
	unsigned int unread; /* how often a process could not be looked into */
};

struct module_figures {
	uint64_t pages, windows, total_pages, rss_kib; /* ABSENT if unknown */
};

void census_init(struct census *census);
void census_clear(struct census *census);
typedef struct census Census;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Census, census_clear)

/* Gets newly mapped code ready to be counted. status is as for tracee_call(). */
void census_prepare(struct census *census, pid_t thread, bool is_32_bit, int *status);
void census_note_executable(struct census *census, pid_t process);

/* Adds what a thread's process has executed so far. It need not be stopped. */
void census_collect(struct census *census, pid_t thread);

bool census_may_have_code_in(const struct census *census, uint64_t start, uint64_t size);

struct module_figures counted_module_figures(const struct counted_module *module);
