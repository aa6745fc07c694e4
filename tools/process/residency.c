/* SPDX-License-Identifier: MIT */
#include "process/residency.h"

#include <string.h>
#include <unistd.h>

#include "base/bitset.h"
#include "base/file.h"
#include "layout/workload.h"

#define PAGE_IS_MAPPED (UINT64_C(3) << 62) /* present, or swapped */

static struct region region_of(char *line, GStringChunk *paths)
{
	struct region region = { .is_stack = g_str_has_suffix(line, " [stack]") };
	const char *access = code_mapping_parse(&region.mapping, line);

	region.is_code = access && access[2] == 'x';
	region.mapping.path =
		access ? g_string_chunk_insert_const(paths, region.mapping.path) : NULL;
	region.mapping.file =
		access ? g_string_chunk_insert_const(paths, region.mapping.file) : NULL;
	return region;
}

static void read_figure(const char *line, const char *title, uint64_t *kib)
{
	if (g_str_has_prefix(line, title))
		*kib = g_ascii_strtoull(line + strlen(title), NULL, 10);
}

GArray *residency_regions(pid_t thread, GStringChunk *paths, GError **error)
{
	g_autofree char *path = g_strdup_printf("/proc/%d/smaps", thread), *text = NULL;
	GArray *regions;
	char *rest;

	if (!g_file_get_contents(path, &text, NULL, error))
		return NULL;
	regions = g_array_new(false, false, sizeof(struct region));
	for (char *line = strtok_r(text, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
		struct region *last =
			regions->len ? &g_array_index(regions, struct region, regions->len - 1) :
				       NULL;

		if (!g_ascii_isupper(*line)) {
			struct region region = region_of(line, paths);

			g_array_append_val(regions, region);
		} else if (last) {
			read_figure(line, "Rss:", &last->rss_kib);
			read_figure(line, "Pss:", &last->pss_kib);
			read_figure(line, "Anonymous:", &last->written_kib);
		}
	}
	return regions;
}

int residency_open(pid_t thread)
{
	g_autofree char *path = g_strdup_printf("/proc/%d/pagemap", thread);

	return open(path, O_RDONLY | O_CLOEXEC);
}

uint64_t *residency_pages(int opened, uint64_t address, uint64_t pages)
{
	g_autofree uint64_t *entries = g_new0(uint64_t, pages + 1);
	uint64_t *mapped;

	if (pread(opened, entries, pages * sizeof(*entries),
		  (off_t)(address / PAGE_BYTES * sizeof(*entries))) < 0)
		return NULL;
	mapped = bitset_new(pages);
	for (uint64_t page = 0; page < pages; page++)
		if (entries[page] & PAGE_IS_MAPPED)
			bitset_add(mapped, page);
	return mapped;
}
