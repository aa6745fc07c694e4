/* SPDX-License-Identifier: MIT */
#include "elf/search.h"

#include <elfutils/libdwelf.h>
#include <fts.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "base/file.h"
#include "elf/compression.h"
#include "elf/debuginfod.h"
#include "elf/likeness.h"

#define SYSTEM_DEBUG_DIRECTORY "/usr/lib/debug"
#define MAX_FILES_PER_BUILD 16
#define NO_ID "" /* of a separate debug file with no build ID, which has no code to hash either */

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

/* Of the files that are not linked, only a supplement from dwz has a build ID. */
static char *indexed_id(const struct elf_file *file)
{
	char *build_id = elf_file_build_id(file);

	if (build_id || file->header.e_type == ET_REL)
		return build_id;
	return is_separate_debug_file(file) ? g_strdup(NO_ID) : elf_file_code_hash(file);
}

static void index_file(GHashTable *files_by_id, const char *path)
{
	g_autoptr(ElfFile) file = elf_file_open(path, NULL);
	g_autofree char *id = file ? indexed_id(file) : NULL;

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
	if (!symbol_sources_are_given(sources))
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

/* Returns -1 if it cannot be read. After elf_rawfile(), libelf would leak what it had read. */
static int64_t checksum_of(const struct elf_file *file)
{
	Bytef piece[1 << 16];
	uLong checksum = 0;
	ssize_t size;

	for (off_t at = 0; (size = pread(file->fd, piece, sizeof(piece), at)) > 0; at += size)
		checksum = crc32_z(checksum, piece, (size_t)size);
	return size ? -1 : (int64_t)checksum;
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
		    (build->id_is_code_hash ? checksum_of(file) == checksum : has_id(file, build)))
			g_ptr_array_add(files, g_steal_pointer(&file));
	}
}

static bool any_has_section(const GPtrArray *files, const char *name)
{
	for (guint i = 0; i < files->len; i++)
		if (elf_file_next_section(files->pdata[i], NULL, name))
			return true;
	return false;
}

/* If the module has a debug link, its checksum decides. If not, a likeness has to do. */
static void add_without_id(GPtrArray *files, const struct elf_file *module, const GPtrArray *paths)
{
	GElf_Word checksum;
	const bool is_linked = dwelf_elf_gnu_debuglink(module->elf, &checksum);
	g_autoptr(ElfFile) found = NULL;

	for (guint i = 0; paths && i < paths->len; i++) {
		g_autoptr(ElfFile) file = elf_file_open(paths->pdata[i], NULL);

		if (!file ||
		    !(is_linked ? checksum_of(file) == checksum : debug_file_fits(file, module)))
			continue;
		if (found && checksum_of(found) != checksum_of(file)) {
			say_once("warning: %s has no build ID, and both %s and %s may be its "
				 "debug file; pass only one to --symbols",
				 module->path, found->path, file->path);
			return;
		}
		if (!found)
			found = g_steal_pointer(&file);
	}
	if (found && !is_linked)
		say_once("warning: %s has no build ID, so %s is taken for its debug file only "
			 "because their code lies alike; to be sure, link with -Wl,--build-id",
			 module->path, found->path);
	if (found)
		g_ptr_array_add(files, g_steal_pointer(&found));
}

/* A module with symbols and no debug link was most likely built with no debug information. */
static bool is_worth_a_download(const GPtrArray *files)
{
	return !any_has_section(files, ".debug_info") &&
	       (!any_has_section(files, ".symtab") || any_has_section(files, ".gnu_debuglink"));
}

static void add_last_resorts(GPtrArray *files, const struct build *build)
{
	g_autoptr(ElfFile) fetched = !build->id_is_code_hash && is_worth_a_download(files) ?
					     debuginfod_open(build->id, build->path) :
					     NULL;
	struct elf_file *embedded;

	if (fetched && has_id(fetched, build))
		g_ptr_array_add(files, g_steal_pointer(&fetched));
	if (files->len && !any_has_section(files, ".symtab") &&
	    (embedded = embedded_symbols_open(files->pdata[0])))
		g_ptr_array_add(files, embedded);
}

GPtrArray *search_build(const struct build *build, struct symbol_sources *sources,
			enum search_effort effort, GError **why)
{
	GPtrArray *files = g_ptr_array_new_with_free_func((GDestroyNotify)elf_file_free);
	g_autoptr(ElfFile) module = elf_file_open(build->path, why);
	const struct elf_file *same_code = module && has_id(module, build) ? module : NULL;
	const GPtrArray *supplied = sources_with_id(sources, build->id);
	g_autofree char *by_id = g_strdup_printf(SYSTEM_DEBUG_DIRECTORY "/.build-id/%.2s/%s.debug",
						 build->id, build->id + MIN(2, strlen(build->id)));

	if (same_code && has_time(module, build))
		g_ptr_array_add(files, g_steal_pointer(&module));
	else if (module)
		g_set_error(why, HOTORDER_ERROR, ERROR_FAILED, "%s was rebuilt since the run",
			    build->path);
	for (guint i = 0; supplied && i < supplied->len; i++)
		add_if_same_build(files, supplied->pdata[i], build);
	for (guint i = 0, modules = files->len; i < modules; i++)
		add_debuglink(files, files->pdata[i], build);
	if (files->len)
		same_code = files->pdata[0];
	if (!build->id_is_code_hash)
		add_if_same_build(files, by_id, build);
	else if (same_code && !any_has_section(files, ".debug_info"))
		add_without_id(files, same_code, sources_with_id(sources, NO_ID));
	if (effort == SEARCH_EVERYWHERE)
		add_last_resorts(files, build);
	return files;
}

struct elf_file *search_supplement(const struct elf_file *file, const char *name, const char *id,
				   struct symbol_sources *sources)
{
	g_autofree char *real = realpath(file->path, NULL);
	g_autofree char *directory = g_path_get_dirname(real ? real : file->path);
	g_autofree char *path = g_canonicalize_filename(name, *directory == '/' ? directory : NULL);
	g_autoptr(GPtrArray) files = search_build(&(struct build){ .path = path, .id = (char *)id },
						  sources, SEARCH_AT_HAND, NULL);

	return files->len ? g_ptr_array_steal_index(files, 0) : debuginfod_open(id, path);
}

bool symbol_sources_are_given(const struct symbol_sources *sources)
{
	return sources && sources->paths;
}
