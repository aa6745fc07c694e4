/* SPDX-License-Identifier: MIT */
/*
 * The map has for each function its version and features; then stretches of code, each with its
 * address and its blocks. A block is its ID, the gap before it, its size and its flags, as ULEB128
 * numbers. LLVM defines this in docs/Extensions.rst. Later versions add to it:
 *
 *   2  clang 19 and 20
 *   3  clang 21: a block may list its calls, and its size then counts from the last of them
 *   4  a block may have a hash
 *   5  clang 22 and 23: the features take two bytes, and there may be counts from an earlier run
 */
#include "elf/block-map.h"

#include "base/text.h"
#include "elf/compression.h"
#include "record-format.h"

#define SECTION_NAME ".llvm_bb_addr_map"
#define FIRST_VERSION 2
#define LAST_VERSION 5
#define FIRST_WIDE_VERSION 5
#define KNOWN_CLANGS "clang 19 to 23"
#define BLOCK_RETURNS 1
#define BLOCK_HAS_TAIL_CALL 2
#define BLOCK_FALLS_THROUGH 8

enum feature {
	HAS_ENTRY_COUNT = 1,
	HAS_FREQUENCIES = 2,
	HAS_PROBABILITIES = 4,
	HAS_STRETCHES = 8,
	OMITS_BLOCKS = 16,
	HAS_CALLS = 32,
	HAS_HASHES = 64,
	HAS_EARLIER_COUNTS = 128,
};

static const uint64_t known_features[LAST_VERSION + 1] = {
	[2] = 2 * OMITS_BLOCKS - 1,
	[3] = 2 * HAS_CALLS - 1,
	[4] = 2 * HAS_HASHES - 1,
	[5] = 2 * HAS_EARLIER_COUNTS - 1,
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

static uint64_t take_size(struct cursor *cursor, uint64_t features)
{
	uint64_t calls = features & HAS_CALLS ? take_number(cursor, UINT32_MAX) : 0, size = 0;

	for (uint64_t i = 0; i <= calls && !cursor->is_damaged; i++)
		size += take_number(cursor, UINT32_MAX);
	return size;
}

static void take_stretch(struct cursor *cursor, uint64_t features, GArray *blocks)
{
	uint64_t end = take_bytes(cursor, cursor->address_size);

	for (uint64_t left = take_number(cursor, UINT32_MAX); left && !cursor->is_damaged; left--) {
		struct mapped_block block = { .id = (uint32_t)take_number(cursor, UINT32_MAX) };

		block.address = end + take_number(cursor, UINT32_MAX);
		block.size = take_size(cursor, features);
		block.flags = (uint32_t)take_number(cursor, UINT32_MAX);
		if (features & HAS_HASHES)
			take_bytes(cursor, sizeof(uint64_t));
		end = block.address + block.size;
		g_array_append_val(blocks, block);
	}
}

/* What -mllvm -pgo-analysis-map adds. */
static void skip_estimates(struct cursor *cursor, uint64_t features, uint32_t block_count)
{
	const uint64_t successor_numbers = features & HAS_EARLIER_COUNTS ? 3 : 2;

	if (features & HAS_ENTRY_COUNT)
		take_number(cursor, UINT64_MAX);
	if (!(features & (HAS_FREQUENCIES | HAS_PROBABILITIES)))
		return;
	for (uint32_t i = 0; i < block_count; i++) {
		uint64_t successors;

		if (features & HAS_FREQUENCIES)
			take_number(cursor, UINT64_MAX);
		if (features & HAS_EARLIER_COUNTS)
			take_number(cursor, UINT64_MAX);
		successors = features & HAS_PROBABILITIES ? take_number(cursor, UINT32_MAX) : 0;
		for (uint64_t j = 0; j < successor_numbers * successors && !cursor->is_damaged; j++)
			take_number(cursor, UINT64_MAX);
	}
}

static bool take_features(struct cursor *cursor, uint64_t *features, GError **error)
{
	const uint64_t version = take_bytes(cursor, 1);

	if (version < FIRST_VERSION || version > LAST_VERSION)
		return fail(error,
			    "the block map has version %" PRIu64
			    ", and this hotorder knows versions %d to %d; build with " KNOWN_CLANGS,
			    version, FIRST_VERSION, LAST_VERSION);
	*features = take_bytes(cursor, version < FIRST_WIDE_VERSION ? 1 : 2);
	if (*features & ~known_features[version])
		return fail(error,
			    "the block map has features (%#" PRIx64
			    ") that this hotorder does not know in version %" PRIu64
			    "; build with " KNOWN_CLANGS,
			    *features & ~known_features[version], version);
	return !(*features & OMITS_BLOCKS) ||
	       fail(error, "the block map leaves out the blocks; "
			   "build without -basic-block-address-map-skip-bb-entries");
}

static bool take_function(struct cursor *cursor, struct block_map *map, GError **error)
{
	struct mapped_function function = { .first_block = map->blocks->len };
	uint64_t features;

	if (!take_features(cursor, &features, error))
		return false;
	for (uint64_t left = features & HAS_STRETCHES ? take_number(cursor, UINT32_MAX) : 1;
	     left && !cursor->is_damaged; left--)
		take_stretch(cursor, features, map->blocks);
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
static bool append_sections(GByteArray *bytes, const struct elf_file *file, GError **error)
{
	for (Elf_Scn *section = NULL;
	     (section = elf_file_next_section(file, section, SECTION_NAME));) {
		const Elf_Data *data;

		if (!section_expand(file, section, error))
			return false;
		data = elf_getdata(section, NULL);
		if (data && data->d_buf && data->d_size < (size_t)G_MAXINT - bytes->len)
			g_byte_array_append(bytes, data->d_buf, (guint)data->d_size);
	}
	return true;
}

struct block_map *block_map_read(const GPtrArray *files, GError **error)
{
	g_autoptr(GByteArray) bytes = g_byte_array_new();

	for (guint i = 0; i < files->len; i++) {
		const struct elf_file *file = files->pdata[i];

		if (!append_sections(bytes, file, error))
			return NULL;
		if (bytes->len)
			return block_map_parse(bytes->data, bytes->len,
					       gelf_getclass(file->elf) == ELFCLASS64 ? 8 : 4,
					       error);
	}
	g_set_error(error, HOTORDER_ERROR, ERROR_NOT_FOUND,
		    "no block map; build with clang 19 or later and -fbasic-block-address-map");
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
