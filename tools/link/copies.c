/* SPDX-License-Identifier: MIT */
#include "link/copies.h"

#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/text.h"
#include "elf/object.h"
#include "link/archive.h"
#include "link/handover.h"

/* Under it, each copy has its original's whole path. */
#define COPIES_DIRECTORY "copies"

struct copier {
	const char *scratch;
	GHashTable *renames; /* arrays of them, by the key of their object */
	GHashTable *archives; /* the keys of those that hold such objects */
	GHashTable *copies; /* their paths, or NULL for none, by the key of the original */
};

/* The map and the command may spell one file differently. Returns NULL if there is no such file. */
static char *key_of(const char *path, const char *member)
{
	g_autofree char *base = member ? g_path_get_basename(member) : NULL;
	struct stat status;

	if (stat(path, &status) || !S_ISREG(status.st_mode))
		return NULL;
	return g_strdup_printf("%ju:%ju:%s", (uintmax_t)status.st_dev, (uintmax_t)status.st_ino,
			       base ? base : "");
}

static const GPtrArray *renames_of(const struct copier *copier, const char *path,
				   const char *member)
{
	g_autofree char *key = key_of(path, member);

	return key ? g_hash_table_lookup(copier->renames, key) : NULL;
}

/* Notes its archive, if it is in one. */
static char *key_of_object(struct copier *copier, const char *object)
{
	g_autofree char *member = NULL;
	g_autofree char *path = object_split(object, &member);
	char *key = key_of(object, NULL), *archive = key ? NULL : key_of(path, NULL);

	if (!archive)
		return key;
	g_hash_table_add(copier->archives, archive);
	return key_of(path, member);
}

static GString *rename_in_file(const char *path, const GPtrArray *renames, bool trust_names)
{
	g_autoptr(GMappedFile) content = renames ? g_mapped_file_new(path, false, NULL) : NULL;

	return content ? object_rename_sections(g_mapped_file_get_contents(content),
						g_mapped_file_get_length(content), renames,
						trust_names) :
			 NULL;
}

/* The map cannot tell two members of one name apart, so there a section must prove itself. */
static bool rename_in_members(const struct copier *copier, const char *path, GArray *members)
{
	g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL),
			      twice = g_hash_table_new(NULL, NULL);
	g_autofree const GPtrArray **renames = g_new0(const GPtrArray *, members->len + 1);
	bool renamed = false;

	for (guint i = 0; i < members->len; i++) {
		const struct archive_member *member =
			&g_array_index(members, struct archive_member, i);

		if (member->path)
			renames[i] = renames_of(copier, member->path, NULL);
		if (member->name && !renames[i])
			renames[i] = renames_of(copier, path, member->name);
		if (!g_hash_table_add(seen, (void *)renames[i]))
			g_hash_table_add(twice, (void *)renames[i]);
	}
	for (guint i = 0; i < members->len; i++) {
		struct archive_member *member = &g_array_index(members, struct archive_member, i);
		bool is_alone = !g_hash_table_contains(twice, renames[i]);

		if (renames[i] && member->path)
			member->replacement = rename_in_file(member->path, renames[i], is_alone);
		else if (renames[i])
			member->replacement = object_rename_sections(member->bytes, member->size,
								     renames[i], is_alone);
		renamed |= member->replacement != NULL;
	}
	return renamed;
}

/* The base name stays, even if it is a link's: --exclude-libs and scripts go by it. */
static char *place_for_copy(const struct copier *copier, const char *path)
{
	g_autofree char *directory = g_path_get_dirname(path), *base = g_path_get_basename(path);
	g_autofree char *real = realpath(directory, NULL);
	g_autofree char *mirror = g_build_filename(copier->scratch, COPIES_DIRECTORY, real, NULL);

	g_mkdir_with_parents(mirror, 0700);
	return g_build_filename(mirror, base, NULL);
}

/* Leaves *copy alone if the file needs none. */
static bool make_copy(const struct copier *copier, const char *path, const char *key, char **copy,
		      GError **error)
{
	g_autoptr(GMappedFile) content = g_mapped_file_new(path, false, NULL);
	const bool may_hold_any = content && (g_hash_table_contains(copier->archives, key) ||
					      archive_is_thin(content));
	g_autoptr(GArray) members = may_hold_any ? archive_read(content, path) : NULL;
	g_autoptr(GString) object =
		members ? NULL : rename_in_file(path, renames_of(copier, path, NULL), true);

	if (members ? !rename_in_members(copier, path, members) : !object)
		return true;
	*copy = place_for_copy(copier, path);
	return members ? archive_write(content, members, *copy, error) :
			 scratch_write(*copy, object, error);
}

/* The first archive of that name. If the linker took a shared library, nothing in this is wanted.
 */
static char *find_library(const struct linker_line *line, const char *name)
{
	g_autofree char *file =
		*name == ':' ? g_strdup(name + 1) : g_strdup_printf("lib%s.a", name);

	return line_find_file(line, file);
}

static bool replace_input(struct copier *copier, struct linker_line *line,
			  struct argument *argument, GError **error)
{
	g_autofree char *path = argument->kind == ARGUMENT_LIBRARY ?
					find_library(line, argument->value) :
				argument->kind == ARGUMENT_INPUT ? g_strdup(argument->value) :
								   NULL;
	g_autofree char *key = path ? key_of(path, NULL) : NULL;
	char *copy = NULL;
	bool done = true;

	if (key && !g_hash_table_lookup_extended(copier->copies, key, NULL, (void **)&copy)) {
		done = make_copy(copier, path, key, &copy, error);
		g_hash_table_insert(copier->copies, g_steal_pointer(&key), copy);
	}
	if (copy)
		line_replace_file(line, argument, copy);
	return done;
}

static void add_rename(struct copier *copier, struct move *move, struct section_rename *rename)
{
	char *key = key_of_object(copier, move->section->object);
	GPtrArray *others = key ? g_hash_table_lookup(copier->renames, key) : NULL;

	rename->name = move->section->name;
	rename->symbol = move->function ? move->function->symbol : move->label;
	rename->aliases = move->function ? move->function->aliases : NULL;
	move->obstacle = key ? OBSTACLE_NO_COPY : OBSTACLE_LTO;
	if (!key)
		return;
	others = others ? g_ptr_array_ref(others) : g_ptr_array_new();
	g_ptr_array_add(others, rename);
	g_hash_table_insert(copier->renames, key, others);
}

bool copies_rename(struct linker_line *line, const GArray *moves, GPtrArray *new_names,
		   enum rename_target target, const char *scratch, GError **error)
{
	g_autoptr(GHashTable) by_object = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
								(GDestroyNotify)g_ptr_array_unref);
	g_autoptr(GHashTable) archives =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	g_autoptr(GHashTable) copies =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
	g_autofree struct section_rename *renames = g_new0(struct section_rename, moves->len + 1);
	struct copier copier = { scratch, by_object, archives, copies };

	for (guint i = 0; i < moves->len; i++) {
		renames[i] = (struct section_rename){ .target = target,
						      .new_name = new_names->pdata[i] };
		if (renames[i].new_name)
			add_rename(&copier, move_at(moves, i), &renames[i]);
	}
	for (guint i = 0; g_hash_table_size(by_object) && i < line->arguments->len; i++)
		if (!replace_input(&copier, line, line_argument(line, i), error))
			return false;
	for (guint i = 0; i < moves->len; i++)
		if (renames[i].is_done)
			move_at(moves, i)->obstacle = OBSTACLE_NONE;
		else
			g_clear_pointer(&new_names->pdata[i], g_free);
	return true;
}

void copies_hide(GString *text, const char *scratch)
{
	g_autofree char *prefix = g_build_filename(scratch, COPIES_DIRECTORY, NULL);

	text_remove_all(text, prefix);
}
