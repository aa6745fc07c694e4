/* SPDX-License-Identifier: MIT */
/* Which pages of each module's code some processes have executed. */
#pragma once

#include <sys/types.h>

#include "elf/code-layout.h"

struct counted_module {
	char *path;
	int fd; /* -1 unless it is an ELF file with code that we can read */
	struct code_layout code;
	uint64_t first_page, total_pages; /* its code's stretch of the file */
	uint64_t *executed; /* a bitset of those pages */
	uint64_t mapped_at; /* where the first of them lay in some process */
	const char *problem; /* why it has no count, or NULL */
};

struct page_count {
	GPtrArray *modules; /* the executable, then by first appearance */
	GHashTable *by_file;
	GTree *addresses; /* at which any process has had code start */
	struct counted_module *executable; /* the last that the command itself ran */
	unsigned int unread; /* how often a process could not be looked into */
};

struct module_figures {
	uint64_t pages, windows, total_pages, rss_kib; /* ABSENT if unknown */
};

void page_count_init(struct page_count *count);
void page_count_clear(struct page_count *count);
typedef struct page_count PageCount;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(PageCount, page_count_clear)

/* Gets newly mapped code ready to be counted. status is as for tracee_call(). */
void page_count_prepare(struct page_count *count, pid_t thread, bool is_32_bit, int *status);
void page_count_note_executable(struct page_count *count, pid_t process);

/* Adds what a thread's process has executed so far. It need not be stopped. */
void page_count_collect(struct page_count *count, pid_t thread);

bool page_count_may_have_code_in(const struct page_count *count, uint64_t start, uint64_t size);

struct module_figures counted_module_figures(const struct counted_module *module);
