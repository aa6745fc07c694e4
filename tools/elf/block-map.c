/* SPDX-License-Identifier: MIT */
/*
 * Version 2, which clang 19 writes, has for each function: the version and a byte of
 * features; then stretches of code, each with its address and its blocks. A block
 * is its ID, the gap before it, its size and its flags, as ULEB128 numbers.
 */
#include "elf/block-map.h"

#include "base/text.h"
#include "record-format.h"

#define SECTION_NAME ".llvm_bb_addr_map"
#define KNOWN_VERSION 2
#define BLOCK_RETURNS 1
#define BLOCK_HAS_TAIL_CALL 2
#define BLOCK_FALLS_THROUGH 8

enum feature {
	HAS_ENTRY_COUNT = 1,
	HAS_FREQUENCIES = 2,
	HAS_PROBABILITIES = 4,
	HAS_STRETCHES = 8,
	KNOWN_FEATURES = 15,
};

struct cursor {
	const uint8_t *at, *end;
	size_t address_size;
	bool is_damaged; /* all that is read from then on is 0 */
};

static uint64_t take_bytes(struct cursor *cursor, size_t count)
{
	uint64_t value = 0;

	cursor->is_damaged |= (size_t)(cursor->end - cursor->at) < count;
	for (size_t i = 0; !cursor->is_damaged && i < count; i++)
		value |= (uint64_t)*cursor->at++ << 8 * i;
	return value;
}

static uint64_t take_number(struct cursor *cursor, uint64_t most)
{
	uint64_t value = 0, byte = 0x80;

	for (int shift = 0; byte & 0x80 && shift < 64; shift += 7) {
		byte = take_bytes(cursor, 1);
		value |= (byte & 0x7f) << shift;
	}
	cursor->is_damaged |= byte & 0x80 || value > most;
	return cursor->is_damaged ? 0 : value;
}

static void take_stretch(struct cursor *cursor, GArray *blocks)
{
	uint64_t end = take_bytes(cursor, cursor->address_size);

	for (uint64_t left = take_number(cursor, UINT32_MAX); left && !cursor->is_damaged; left--) {
		struct mapped_block block = { .id = (uint32_t)take_number(cursor, UINT32_MAX) };

		block.address = end + take_number(cursor, UINT32_MAX);
		block.size = take_number(cursor, UINT32_MAX);
		block.flags = (uint32_t)take_number(cursor, UINT32_MAX);
		end = block.address + block.size;
		g_array_append_val(blocks, block);
	}
}

/* What -mllvm -pgo-analysis-map adds. */
static void skip_estimates(struct cursor *cursor, uint64_t features, uint32_t block_count)
{
	if (features & HAS_ENTRY_COUNT)
		take_number(cursor, UINT64_MAX);
	for (uint32_t i = 0; i < block_count; i++) {
		uint64_t successors;

		if (features & HAS_FREQUENCIES)
			take_number(cursor, UINT64_MAX);
		successors = features & HAS_PROBABILITIES ? take_number(cursor, UINT32_MAX) : 0;
		for (uint64_t j = 0; j < 2 * successors && !cursor->is_damaged; j++)
			take_number(cursor, UINT32_MAX);
	}
}

static bool take_function(struct cursor *cursor, struct block_map *map, GError **error)
{
	uint64_t version = take_bytes(cursor, 1), features = take_bytes(cursor, 1);
	struct mapped_function function = { .first_block = map->blocks->len };

	if (version != KNOWN_VERSION)
		return fail(error,
			    "the block map has version %" PRIu64
			    ", and this hotorder knows only version %d; build with clang 19",
			    version, KNOWN_VERSION);
	if (features & ~(uint64_t)KNOWN_FEATURES)
		return fail(error,
			    "the block map has features (%#" PRIx64
			    ") that this hotorder does not know; build with clang 19",
			    features);
	for (uint64_t left = features & HAS_STRETCHES ? take_number(cursor, UINT32_MAX) : 1;
	     left && !cursor->is_damaged; left--)
		take_stretch(cursor, map->blocks);
	function.block_count = map->blocks->len - function.first_block;
	skip_estimates(cursor, features, function.block_count);
	if (cursor->is_damaged)
		return fail(error, "the block map is damaged or cut short");
	if (function.block_count) {
		function.address = block_map_block(map, &function, 0)->address;
		g_array_append_val(map->functions, function);
	}
	return true;
}

static int compare_functions(const void *a, const void *b)
{
	return COMPARE(((const struct mapped_function *)a)->address,
		       ((const struct mapped_function *)b)->address);
}

struct block_map *block_map_parse(const uint8_t *bytes, size_t size, size_t address_size,
				  GError **error)
{
	g_autoptr(BlockMap) map = g_new(struct block_map, 1);
	struct cursor cursor = { bytes, bytes + size, address_size, false };

	map->functions = g_array_new(false, false, sizeof(struct mapped_function));
	map->blocks = g_array_new(false, false, sizeof(struct mapped_block));
	while (cursor.at < cursor.end)
		if (!take_function(&cursor, map, error))
			return NULL;
	g_array_sort(map->functions, compare_functions);
	return g_steal_pointer(&map);
}

/* A linker may leave several, one for each output section with code. */
static void append_sections(GByteArray *bytes, const struct elf_file *file)
{
	for (Elf_Scn *section = NULL;
	     (section = elf_file_next_section(file, section, SECTION_NAME));) {
		const Elf_Data *data = elf_rawdata(section, NULL);

		if (data && data->d_buf && data->d_size < (size_t)G_MAXINT - bytes->len)
			g_byte_array_append(bytes, data->d_buf, (guint)data->d_size);
	}
}

struct block_map *block_map_read(const GPtrArray *files, GError **error)
{
	g_autoptr(GByteArray) bytes = g_byte_array_new();

	for (guint i = 0; i < files->len; i++) {
		const struct elf_file *file = files->pdata[i];

		append_sections(bytes, file);
		if (bytes->len)
			return block_map_parse(bytes->data, bytes->len,
					       gelf_getclass(file->elf) == ELFCLASS64 ? 8 : 4,
					       error);
	}
	g_set_error(error, HOTORDER_ERROR, ERROR_NOT_FOUND,
		    "no block map; build with clang 19 and -fbasic-block-address-map");
	return NULL;
}

void block_map_free(struct block_map *map)
{
	if (!map)
		return;
	g_array_unref(map->functions);
	g_array_unref(map->blocks);
	g_free(map);
}

const struct mapped_function *block_map_function_at(const struct block_map *map, uint64_t address)
{
	guint index;

	return map && g_array_binary_search(map->functions,
					    &(struct mapped_function){ .address = address },
					    compare_functions, &index) ?
		       &g_array_index(map->functions, struct mapped_function, index) :
		       NULL;
}

/* A block that falls through may get a jump when it is moved, which hides a conditional tail call.
 */
static uint32_t lasting_flags(uint32_t flags)
{
	const uint32_t passing = BLOCK_FALLS_THROUGH | BLOCK_RETURNS | BLOCK_HAS_TAIL_CALL;

	return flags & BLOCK_FALLS_THROUGH ? flags & ~passing : flags;
}

uint64_t block_map_shape(const struct block_map *map, const struct mapped_function *function)
{
	uint64_t shape = 0;

	for (uint32_t i = 0; i < function->block_count; i++) {
		const struct mapped_block *block = block_map_block(map, function, i);

		shape += record_mix(record_mix(1, block->id), lasting_flags(block->flags));
	}
	return shape;
}
