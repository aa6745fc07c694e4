/* SPDX-License-Identifier: MIT */
/*
 * GNU ld and gold put a section's name first, and break the line after a long one:
 *
 *    .text.main     0x0000000000001040       0x2b main.o
 *
 * lld and mold put it last, after the address, load address (lld), size and alignment:
 *
 *       1040     1040       2b    16         main.o:(.text.main)
 *
 * In each, a section's symbols follow it, on lines that go from an address to a name.
 */
#include "elf/link-map.h"

#include <string.h>

#include "base/file.h"
#include "base/sorted.h"
#include "base/text.h"

struct parser {
	struct link_map *map;
	GArray *labels;
	struct input_section last;
	char *pending_name; /* it stood alone on the line before */
	bool has_load_address; /* the columns are lld's */
};

static bool take_number(char **text, unsigned int base, uint64_t *number)
{
	char *start = *text + strspn(*text, " \t"), *end;

	if (!g_ascii_isxdigit(*start))
		return false;
	*number = g_ascii_strtoull(start, &end, base);
	if (*end != ' ' && *end != '\t')
		return false;
	*text = end + strspn(end, " \t");
	return true;
}

/* What a linker discarded is listed at address 0. */
static void add_section(struct parser *parser, struct input_section section)
{
	struct link_map *map = parser->map;

	if (!section.address || section.size > UINT64_MAX - section.address || !*section.object ||
	    !section_is_text(section.name))
		return;
	section.name = string_pool_add(&map->pool, section.name);
	section.object = g_strcmp0(section.object, parser->last.object) ?
				 string_pool_share(&map->pool, section.object) :
				 parser->last.object;
	g_array_append_val(section.size ? map->sections : map->empty_sections, section);
	parser->last = section;
}

static void parse_after_name(struct parser *parser, const char *name, char *rest)
{
	struct input_section section = { .name = name };

	if (!take_number(&rest, 16, &section.address) || !take_number(&rest, 16, &section.size))
		return;
	section.object = rest;
	add_section(parser, section);
}

static void parse_name_first(struct parser *parser, char *name)
{
	char *rest = strstr(name, " 0x");

	if (!rest) {
		parser->pending_name = g_strdup(name);
		return;
	}
	*rest = '\0';
	parse_after_name(parser, g_strchomp(name), rest + 1);
}

static void parse_name_last(struct parser *parser, char *line, char *mark)
{
	struct input_section section = { .name = mark + strlen(":(") };
	uint64_t unused;

	line[strlen(line) - 1] = '\0';
	*mark = '\0';
	if (!take_number(&line, 16, &section.address) ||
	    (parser->has_load_address && !take_number(&line, 16, &unused)) ||
	    !take_number(&line, parser->has_load_address ? 16 : 0, &section.size) ||
	    !take_number(&line, 10, &unused))
		return;
	section.object = line;
	add_section(parser, section);
}

static void parse_symbol(struct parser *parser, char *text)
{
	uint64_t address;

	if (!take_number(&text, 16, &address) || address - parser->last.address > parser->last.size)
		return;
	for (guint i = COUNT_UP_TO(parser->labels, struct map_label, address); i--;) {
		struct map_label *label = &g_array_index(parser->labels, struct map_label, i);
		const char *name;

		if (label->address != address)
			break;
		name = strrchr(text, ' ');
		if (!strcmp(label->name, name ? name + 1 : text) && !strchr(text, '='))
			label->owner = parser->last;
	}
}

static char *find_name_last(char *text)
{
	char *mark = g_str_has_suffix(text, ")") ? strstr(text, ":(.") : NULL;

	while (mark && !section_is_text(mark + strlen(":(")))
		mark = strstr(mark + 1, ":(.");
	return mark;
}

static void parse_line(struct parser *parser, char *line)
{
	g_autofree char *pending_name = g_steal_pointer(&parser->pending_name);
	char *text = line + strspn(line, " \t"), *mark;

	if (*line == ' ' && section_is_text(line + 1))
		parse_name_first(parser, text);
	else if (pending_name)
		parse_after_name(parser, pending_name, text);
	else if (g_str_has_prefix(text, "VMA "))
		parser->has_load_address = strstr(text, " LMA ");
	else if ((mark = find_name_last(text)))
		parse_name_last(parser, text, mark);
	else if (parser->labels && parser->labels->len)
		parse_symbol(parser, text);
}

static int compare_sections(const void *a, const void *b)
{
	return COMPARE(((const struct input_section *)a)->address,
		       ((const struct input_section *)b)->address);
}

/* A line at a time: a large program's map is larger than the program. */
static bool parse_stream(struct parser *parser, FILE *stream, const char *path, GError **error)
{
	g_autofree char *buffer = NULL;
	size_t room = 0, total = 0;

	for (ssize_t length; (length = getline(&buffer, &room, stream)) > 0;
	     total += (size_t)length) {
		char *rest = total ? buffer : text_after_mark(buffer);

		if (total > MAX_LINK_MAP_BYTES)
			return fail(error, "%s is larger than the limit of %s", path,
				    COUNTED(MAX_LINK_MAP_BYTES, "byte"));
		for (char *line; (line = strsep(&rest, "\r"));)
			if (*g_strchomp(line))
				parse_line(parser, line);
	}
	return !ferror(stream) || fail_errno(error, "cannot read %s", path);
}

struct link_map *link_map_parse(FILE *stream, const char *path, GArray *labels, GError **error)
{
	struct link_map *map = g_new(struct link_map, 1);
	struct parser parser = { .map = map, .labels = labels };
	bool is_read;

	map->sections = g_array_new(false, false, sizeof(struct input_section));
	map->empty_sections = g_array_new(false, false, sizeof(struct input_section));
	string_pool_init(&map->pool);
	is_read = parse_stream(&parser, stream, path, error);
	g_free(parser.pending_name);
	g_array_sort(map->sections, compare_sections);
	g_array_sort(map->empty_sections, compare_sections);
	if (is_read && map->sections->len)
		return map;
	if (is_read)
		g_set_error(error, HOTORDER_ERROR, ERROR_FAILED,
			    "%s lists no sections of code; make it by linking with -Wl,-Map,FILE",
			    path);
	link_map_free(map);
	return NULL;
}

struct link_map *link_map_read(const char *path, GArray *labels, GError **error)
{
	FILE *stream = fopen(path, "re");
	struct link_map *map = NULL;
	struct stat status;

	if (!stream || fstat(fileno(stream), &status))
		error_set_errno(error, "cannot open %s", path);
	else if (S_ISCHR(status.st_mode) || status.st_size > MAX_LINK_MAP_BYTES)
		g_set_error(error, HOTORDER_ERROR, ERROR_FAILED,
			    "%s is not a link map of at most %s", path,
			    COUNTED(MAX_LINK_MAP_BYTES, "byte"));
	else
		map = link_map_parse(stream, path, labels, error);
	if (stream)
		fclose(stream);
	return map;
}

void link_map_free(struct link_map *map)
{
	if (!map)
		return;
	g_array_unref(map->sections);
	g_array_unref(map->empty_sections);
	string_pool_clear(&map->pool);
	g_free(map);
}

const struct input_section *link_map_section_at(const struct link_map *map, uint64_t address)
{
	guint count = map ? COUNT_UP_TO(map->sections, struct input_section, address) : 0;
	const struct input_section *section =
		count ? link_map_section(map->sections, count - 1) : NULL;

	return section && address - section->address < section->size ? section : NULL;
}

char *object_split(const char *object, char **member)
{
	const char *bracket = g_str_has_suffix(object, ")") ? strrchr(object, '(') : NULL;

	*member = bracket ? g_strndup(bracket + 1, strlen(bracket) - strlen("()")) : NULL;
	return bracket ? g_strndup(object, (size_t)(bracket - object)) : g_strdup(object);
}

bool object_exists(const char *object)
{
	g_autofree char *member = NULL;
	g_autofree char *path = object_split(object, &member);

	return g_file_test(path, G_FILE_TEST_EXISTS);
}

bool object_is_lasting(const char *object)
{
	g_autofree char *base = g_path_get_basename(object);

	return !strstr(object, ".ltrans") && !g_str_has_prefix(base, "lto-llvm-") &&
	       !(g_str_has_prefix(object, g_get_tmp_dir()) &&
		 g_regex_match_simple("^(cc\\w{6}|.*-[0-9a-f]{6})\\.o$", base, G_REGEX_RAW, 0));
}
