/* SPDX-License-Identifier: MIT */
#include "store/names.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/arena.h"
#include "base/text.h"
#include "elf/resolver.h"
#include "profile/fields.h"
#include "profile/profile.h"

#define NAMES_MAGIC "hotorder-names-1"
#define KEPT_FILES 256
#define MAX_OPEN_RESOLVERS 32

/* One table serves both questions, which differ in the lowest bit of the key. */
#define FUNCTION_KEY(address) ((address) << 1)
#define FRAMES_KEY(address) ((address) << 1 | 1)

/* Questions come mostly by rising address. Neighbours share an entry, which stays cached. */
#define DISTRICT_OF(key) ((key) >> 9)

struct answer {
	uint64_t key;
	const struct answer *previous, *neighbour;
	const struct function_name *names[]; /* ends with NULL */
};

struct build_names {
	struct name_store *store;
	struct build build;
	GHashTable *answers; /* the latest of each district */
	const struct answer *last_answer;
	GPtrArray *names; /* of numbered_name */
	struct arena memory; /* of both */
	GPtrArray *found; /* scratch */
	struct string_pool pool;
	struct resolver *resolver;
	GPtrArray *kept_by_resolved; /* by the resolver's number */
	char *gap; /* set once opening the resolver has been tried */
	bool changed;
	bool is_doubtful; /* so the next command is to look again, and to warn again */
};

struct name_store {
	const struct folder *folder;
	struct symbol_sources *sources;
	GHashTable *builds; /* by ID and path */
	GQueue open; /* the builds that have a resolver, oldest first */
};

static void close_resolver(struct build_names *names)
{
	g_clear_pointer(&names->resolver, resolver_free);
	g_ptr_array_set_size(names->kept_by_resolved, 0);
}

static void build_names_free(void *pointer)
{
	struct build_names *names = pointer;

	close_resolver(names);
	g_ptr_array_unref(names->kept_by_resolved);
	g_hash_table_unref(names->answers);
	g_ptr_array_unref(names->names);
	g_ptr_array_unref(names->found);
	arena_clear(&names->memory);
	string_pool_clear(&names->pool);
	g_free(names->build.path);
	g_free(names->build.id);
	g_free(names->gap);
	g_free(names);
}

struct name_store *name_store_new(const struct folder *folder, struct symbol_sources *sources)
{
	struct name_store *store = g_new0(struct name_store, 1);

	store->folder = folder;
	store->sources = sources;
	store->builds = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, build_names_free);
	return store;
}

void name_store_free(struct name_store *store)
{
	g_hash_table_unref(store->builds);
	g_queue_clear(&store->open);
	g_free(store);
}

static struct numbered_name *keep_name(struct build_names *names, const struct function_name *name)
{
	struct numbered_name *kept = arena_take(&names->memory, sizeof(*kept));

	*kept = (struct numbered_name){ function_name_copy(name, &names->pool), names->names->len };
	g_ptr_array_add(names->names, kept);
	return kept;
}

static guint district_hash(const void *key)
{
	return (guint)DISTRICT_OF(*(const uint64_t *)key);
}

static gboolean district_equal(const void *a, const void *b)
{
	return DISTRICT_OF(*(const uint64_t *)a) == DISTRICT_OF(*(const uint64_t *)b);
}

static const struct answer *find_answer(const struct build_names *names, uint64_t key)
{
	const struct answer *answer = g_hash_table_lookup(names->answers, &key);

	while (answer && answer->key != key)
		answer = answer->neighbour;
	return answer;
}

static struct answer *add_answer(struct build_names *names, uint64_t key, const GPtrArray *kept)
{
	struct answer *answer =
		arena_take(&names->memory, sizeof(*answer) + (kept->len + 1) * sizeof(void *));

	*answer = (struct answer){ key, names->last_answer,
				   g_hash_table_lookup(names->answers, &key) };
	names->last_answer = answer;
	answer->names[kept->len] = NULL;
	for (guint i = 0; i < kept->len; i++)
		answer->names[i] = kept->pdata[i];
	g_hash_table_add(names->answers, answer);
	return answer;
}

static void parse_answer(struct build_names *names, struct reader *reader, GPtrArray *scratch)
{
	uint64_t key = field_number(reader, "the address", UINT64_MAX);

	g_ptr_array_set_size(scratch, 0);
	do {
		uint64_t number = field_number(reader, "a name", UINT32_MAX);

		if (number < names->names->len)
			g_ptr_array_add(scratch, names->names->pdata[number]);
		else
			reader_fail(reader, "a name is not defined");
	} while (reader_has_field(reader));
	if (!find_answer(names, key))
		add_answer(names, key, scratch);
}

void build_names_parse(struct build_names *names, GString *content)
{
	g_autoptr(GPtrArray) scratch = g_ptr_array_new();
	struct reader reader;
	bool ended = false;

	reader_init(&reader, "", content);
	if (!reader_next_line(&reader) || !field_take_word(&reader, NAMES_MAGIC))
		reader_fail(&reader, "it is of another version");
	while (!ended && reader_next_line(&reader)) {
		if (field_take_word(&reader, "at")) {
			parse_answer(names, &reader, scratch);
		} else if (field_take_word(&reader, "name")) {
			struct function_name name = field_name(&reader, scratch);

			keep_name(names, &name);
		} else if (!(ended = field_take_word(&reader, "end"))) {
			reader_fail(&reader, "a line is of an unknown kind");
		}
	}
	if (!reader_finish(&reader, NULL) || !ended) {
		g_hash_table_remove_all(names->answers);
		g_ptr_array_set_size(names->names, 0);
		names->last_answer = NULL;
	}
}

/* A code hash does not cover names, so the file's time goes with it. */
static char *file_name_of(const struct build *build)
{
	if (build->id_is_code_hash)
		return g_strdup_printf("%s-%" PRIu64 NAMES_SUFFIX, build->id, build->modified_ns);
	return g_strconcat(build->id, NAMES_SUFFIX, NULL);
}

struct build_names *name_store_build(struct name_store *store, const struct build *build)
{
	g_autofree char *file = file_name_of(build);
	g_autofree char *key = g_strconcat(file, build->path, NULL);
	struct build_names *names = g_hash_table_lookup(store->builds, key);
	g_autoptr(GString) content = NULL;

	if (names)
		return names;
	names = g_new0(struct build_names, 1);
	names->store = store;
	names->build = *build;
	names->build.path = g_strdup(build->path);
	names->build.id = g_strdup(build->id);
	names->answers = g_hash_table_new(district_hash, district_equal);
	names->names = g_ptr_array_new();
	names->found = g_ptr_array_new();
	names->kept_by_resolved = g_ptr_array_new();
	string_pool_init(&names->pool);
	content = store->folder ? file_read(store->folder, file, MAX_PROFILE_BYTES, NULL) : NULL;
	if (content)
		build_names_parse(names, content);
	g_hash_table_insert(store->builds, g_steal_pointer(&key), names);
	return names;
}

/* A test suite has thousands of programs, and each resolver holds descriptors and DWARF. */
static struct resolver *resolver_of(struct build_names *names)
{
	struct name_store *store = names->store;
	g_autoptr(GError) error = NULL;

	if (names->gap)
		return names->resolver;
	if (store->open.length == MAX_OPEN_RESOLVERS) {
		struct build_names *oldest = g_queue_pop_head(&store->open);

		close_resolver(oldest);
		g_clear_pointer(&oldest->gap, g_free);
	}
	names->resolver = resolver_open(&names->build, store->sources, SEARCH_EVERYWHERE, &error);
	names->gap =
		names->resolver ? resolver_explain_gap(names->resolver) : g_strdup(error->message);
	if (names->resolver)
		g_queue_push_tail(&store->open, names);
	return names->resolver;
}

static const struct function_name *const *answer_for(struct build_names *names, uint64_t key)
{
	static const struct function_name *const nothing[] = { NULL };
	const struct answer *known = find_answer(names, key);
	GPtrArray *found = names->found;
	uint64_t address = key >> 1;

	if (known || !resolver_of(names))
		return known ? known->names : nothing;
	g_ptr_array_set_size(found, 0);
	if (key == FRAMES_KEY(address))
		resolver_frames(names->resolver, address, found);
	else
		g_ptr_array_add(found, (void *)resolver_function(names->resolver, address));
	if (!found->len || !found->pdata[0])
		return nothing;
	for (guint i = 0; i < found->len; i++) {
		void **kept = numbered_name_slot(names->kept_by_resolved, found->pdata[i]);

		if (!*kept)
			*kept = keep_name(names, found->pdata[i]);
		found->pdata[i] = *kept;
	}
	names->changed = true;
	names->is_doubtful |= !resolver_has_read_all(names->resolver);
	return add_answer(names, key, found)->names;
}

const struct function_name *build_names_function(struct build_names *names, uint64_t address)
{
	return answer_for(names, FUNCTION_KEY(address))[0];
}

const struct function_name *const *build_names_frames(struct build_names *names, uint64_t address)
{
	return answer_for(names, FRAMES_KEY(address));
}

const char *build_names_gap(const struct build_names *names)
{
	return names->gap;
}

static void save_build(const struct build_names *names, const struct folder *folder)
{
	g_autoptr(GString) out = g_string_new(NAMES_MAGIC "\n");
	g_autofree char *file = file_name_of(&names->build);

	for (guint i = 0; i < names->names->len; i++) {
		g_string_append(out, "name");
		field_put_name(out, names->names->pdata[i]);
		g_string_append_c(out, '\n');
	}
	for (const struct answer *answer = names->last_answer; answer; answer = answer->previous) {
		g_string_append(out, "at");
		field_put_number(out, answer->key);
		for (const struct function_name *const *name = answer->names; *name; name++)
			field_put_number(out, function_name_number(*name));
		g_string_append_c(out, '\n');
	}
	g_string_append(out, "end\n");
	file_replace(folder, file, out, NULL);
}

struct aged_file {
	const char *name;
	time_t modified;
};

static int compare_ages(const void *a, const void *b)
{
	return COMPARE(((const struct aged_file *)b)->modified,
		       ((const struct aged_file *)a)->modified);
}

static void remove_oldest_files(const struct folder *folder)
{
	g_autoptr(GPtrArray) entries = folder_list(folder, NULL);
	g_autoptr(GArray) files = g_array_new(false, false, sizeof(struct aged_file));
	struct stat status;

	for (guint i = 0; entries && i < entries->len; i++)
		if (g_str_has_suffix(entries->pdata[i], NAMES_SUFFIX) &&
		    !fstatat(folder->fd, entries->pdata[i], &status, AT_SYMLINK_NOFOLLOW))
			g_array_append_vals(
				files, &(struct aged_file){ entries->pdata[i], status.st_mtime },
				1);
	g_array_sort(files, compare_ages);
	for (guint i = KEPT_FILES; i < files->len; i++)
		unlinkat(folder->fd, g_array_index(files, struct aged_file, i).name, 0);
}

void name_store_save(struct name_store *store)
{
	struct build_names *names;
	GHashTableIter builds;
	bool saved = false;

	g_hash_table_iter_init(&builds, store->builds);
	while (g_hash_table_iter_next(&builds, NULL, (void **)&names)) {
		if (names->changed && !names->is_doubtful)
			save_build(names, store->folder);
		saved |= names->changed;
		names->changed = false;
	}
	if (saved)
		remove_oldest_files(store->folder);
}
