/* SPDX-License-Identifier: MIT */
#include "elf/search.h"

#include <elfutils/libdwelf.h>
#include <fts.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "base/file.h"

#define SYSTEM_DEBUG_DIRECTORY "/usr/lib/debug"
#define MAX_FILES_PER_BUILD 16

struct symbol_sources {
	char **paths;
	GHashTable *files_by_id; /* of GPtrArray of paths; NULL until needed */
};

struct symbol_sources *symbol_sources_new(char *const *paths, GError **error)
{
	struct symbol_sources *sources;

	for (char *const *path = paths; path && *path; path++) {
		g_autoptr(ElfFile) file = NULL;

		if (g_file_test(*path, G_FILE_TEST_IS_DIR))
			continue;
		file = elf_file_open(*path, error);
		if (!file) {
			g_prefix_error(error, "--symbols: ");
			return NULL;
		}
	}
	sources = g_new0(struct symbol_sources, 1);
	sources->paths = g_strdupv((char **)paths);
	return sources;
}

void symbol_sources_free(struct symbol_sources *sources)
{
	g_strfreev(sources->paths);
	g_clear_pointer(&sources->files_by_id, g_hash_table_unref);
	g_free(sources);
}

static void index_file(GHashTable *files_by_id, const char *path)
{
	g_autoptr(ElfFile) file = elf_file_open(path, NULL);
	g_autofree char *id =
		file && file->header.e_type != ET_REL ? elf_file_build(file).id : NULL;

	if (!id)
		return;
	if (!g_hash_table_contains(files_by_id, id))
		g_hash_table_insert(files_by_id, g_strdup(id),
				    g_ptr_array_new_with_free_func(g_free));
	g_ptr_array_add(g_hash_table_lookup(files_by_id, id), g_strdup(path));
}

static int compare_entries(const FTSENT **a, const FTSENT **b)
{
	return strcmp((*a)->fts_name, (*b)->fts_name);
}

static GPtrArray *sources_with_id(struct symbol_sources *sources, const char *id)
{
	if (!sources || !sources->paths)
		return NULL;
	if (!sources->files_by_id) {
		FTS *walk = fts_open(sources->paths, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR,
				     compare_entries);

		sources->files_by_id = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
							     (GDestroyNotify)g_ptr_array_unref);
		for (FTSENT *entry; walk && (entry = fts_read(walk));)
			if (entry->fts_info == FTS_F || entry->fts_info == FTS_SL)
				index_file(sources->files_by_id, entry->fts_path);
		g_clear_pointer(&walk, fts_close);
	}
	return g_hash_table_lookup(sources->files_by_id, id);
}

static bool has_id(const struct elf_file *file, const struct build *build)
{
	g_autofree char *id =
		build->id_is_code_hash ? elf_file_code_hash(file) : elf_file_build_id(file);

	return !g_strcmp0(id, build->id);
}

/* The same code can be rebuilt under other names, which a code hash would not show. */
static bool has_time(const struct elf_file *file, const struct build *build)
{
	struct stat status;

	return !build->id_is_code_hash || !build->modified_ns ||
	       (!fstat(file->fd, &status) &&
		(uint64_t)status.st_mtim.tv_sec * 1000000000 + (uint64_t)status.st_mtim.tv_nsec ==
			build->modified_ns);
}

static bool has_checksum(const struct elf_file *file, GElf_Word checksum)
{
	size_t size;
	const char *bytes = elf_rawfile(file->elf, &size);

	return bytes && crc32_z(0, (const Bytef *)bytes, size) == checksum;
}

static void add_if_same_build(GPtrArray *files, const char *path, const struct build *build)
{
	g_autoptr(ElfFile) file =
		files->len < MAX_FILES_PER_BUILD ? elf_file_open(path, NULL) : NULL;

	if (file && has_id(file, build))
		g_ptr_array_add(files, g_steal_pointer(&file));
}

static void add_debuglink(GPtrArray *files, const struct elf_file *module,
			  const struct build *build)
{
	GElf_Word checksum;
	const char *name = dwelf_elf_gnu_debuglink(module->elf, &checksum);
	g_autofree char *absolute = g_canonicalize_filename(module->path, NULL);
	g_autofree char *directory = g_path_get_dirname(absolute);
	const char *const places[][2] = { { directory, "." },
					  { directory, ".debug" },
					  { SYSTEM_DEBUG_DIRECTORY, directory } };

	for (size_t i = 0; name && i < G_N_ELEMENTS(places); i++) {
		g_autofree char *path = g_build_filename(places[i][0], places[i][1], name, NULL);
		g_autoptr(ElfFile) file = elf_file_open(path, NULL);

		if (file &&
		    (build->id_is_code_hash ? has_checksum(file, checksum) : has_id(file, build)))
			g_ptr_array_add(files, g_steal_pointer(&file));
	}
}

GPtrArray *search_build(const struct build *build, struct symbol_sources *sources, GError **why)
{
	GPtrArray *files = g_ptr_array_new_with_free_func((GDestroyNotify)elf_file_free);
	g_autoptr(ElfFile) module = elf_file_open(build->path, why);
	const GPtrArray *supplied = sources_with_id(sources, build->id);
	g_autofree char *by_id = g_strdup_printf(SYSTEM_DEBUG_DIRECTORY "/.build-id/%.2s/%s.debug",
						 build->id, build->id + MIN(2, strlen(build->id)));

	if (module && has_id(module, build) && has_time(module, build))
		g_ptr_array_add(files, g_steal_pointer(&module));
	else if (module)
		g_set_error(why, HOTORDER_ERROR, ERROR_FAILED, "%s was rebuilt since the run",
			    build->path);
	for (guint i = 0; supplied && i < supplied->len; i++)
		add_if_same_build(files, supplied->pdata[i], build);
	for (guint i = 0, modules = files->len; i < modules; i++)
		add_debuglink(files, files->pdata[i], build);
	if (!build->id_is_code_hash)
		add_if_same_build(files, by_id, build);
	return files;
}
