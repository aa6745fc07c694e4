/* SPDX-License-Identifier: MIT */
#include "agent/loader.h"

#include "plan-format.h"

enum { AUXILIARY_HEADERS = 3, AUXILIARY_HEADER_BYTES = 4, AUXILIARY_HEADER_COUNT = 5 };
enum { SEGMENT_DYNAMIC = 2, SEGMENT_HEADERS = 6, DYNAMIC_DEBUG = 21 };

#define RETURN_OPCODE 0xc3
#define BRANCH_MARK_BYTES 4 /* endbr64 or endbr32 */
#define FUNCTION_ALIGNMENT 16
#define STATUS_FIELD_STACK 28
#define MAX_LOADER_STACK_BYTES (1u << 20)

/* In either class of ELF, a segment's address is its third word. */
struct segment {
	uint32_t type;
	uintptr_t offset, address;
};

static char **first_stack; /* the count of the arguments, and then those */

/* __libc_stack_end will not do: the program may have a copy of it, not yet filled in. */
bool loader_find_stack(void)
{
	char text[1024];
	int fd = system_open("/proc/self/stat", false);
	long size = fd < 0 ? 0 : system_read(fd, text, sizeof(text)), at = size;
	uintptr_t address = 0;

	system_close(fd);
	while (at > 0 && text[at - 1] != ')') /* which ends the second field, the name */
		at--;
	for (int field = 2; at < size && field <= STATUS_FIELD_STACK; at++)
		if (text[at] == ' ')
			field++;
		else if (field == STATUS_FIELD_STACK)
			address = address * 10 + (uintptr_t)(text[at] - '0');
	first_stack = (char **)address;
	/* An emulator may tell of a stack of its own. */
	return address - (uintptr_t)text < MAX_LOADER_STACK_BYTES;
}

static char **arguments(void)
{
	return first_stack + 1;
}

static char **after_null(char **list)
{
	while (*list)
		list++;
	return list + 1;
}

const char *loader_variable(const char *name_and_sign)
{
	for (char **entry = after_null(arguments()); *entry; entry++)
		if (text_after(*entry, name_and_sign))
			return text_after(*entry, name_and_sign);
	return NULL;
}

/* The kernel lays the arguments end to end. */
uint64_t loader_work(void)
{
	const char *first = *arguments(), *end = first ? after_null(arguments())[-2] : NULL;

	if (!first)
		return 0;
	while (*end++)
		continue;
	return record_work(first, (uint64_t)(end - first));
}

/* In a list of pairs that ends with the key 0. */
static uintptr_t value_of(const uintptr_t *pairs, uintptr_t key)
{
	while (pairs[0] && pairs[0] != key)
		pairs += 2;
	return pairs[0] ? pairs[1] : 0;
}

/* NOLINTNEXTLINE(bugprone-reserved-identifier): the loader's own name */
extern __attribute__((weak)) EXPORT struct link_namespace _r_debug;

/* _r_debug may be such a copy too, and so serves only a program with no DT_DEBUG. */
struct link_namespace *loader_first_namespace(void)
{
	const uintptr_t *auxiliary = (const uintptr_t *)after_null(after_null(arguments()));
	uintptr_t headers = value_of(auxiliary, AUXILIARY_HEADERS), bias = 0, dynamic = 0, debug;

	for (uintptr_t i = 0; headers && i < value_of(auxiliary, AUXILIARY_HEADER_COUNT); i++) {
		const struct segment *segment =
			(const void *)(headers + i * value_of(auxiliary, AUXILIARY_HEADER_BYTES));

		if (segment->type == SEGMENT_HEADERS)
			bias = headers - segment->address;
		if (segment->type == SEGMENT_DYNAMIC)
			dynamic = segment->address;
	}
	/* Without the first of those, a position-independent program cannot be found. */
	if (!dynamic || bias + dynamic < headers)
		return NULL;
	debug = value_of((const uintptr_t *)(bias + dynamic), DYNAMIC_DEBUG);
	if (debug)
		return (struct link_namespace *)debug;
	return &_r_debug && _r_debug.first ? &_r_debug : NULL;
}

/* The first byte of each no-op that assemblers pad with, and of a trap. */
static bool starts_padding(uint8_t byte)
{
	return byte == 0x90 || byte == 0x66 || byte == 0x0f || byte == 0x2e || byte == 0x8d ||
	       byte == 0xcc || byte == 0xeb;
}

/* Under a debugger the hook has a breakpoint, and is left to that. */
bool loader_divert_hook(const struct link_namespace *space, int memory, void (*function)(void))
{
	const uint8_t *end = space->hook + (space->hook[0] == 0xf3 ? BRANCH_MARK_BYTES : 0);
	intptr_t distance = (intptr_t)((uintptr_t)function - (uintptr_t)end - JUMP_BYTES);
	uint8_t jump[JUMP_BYTES] = { JUMP_OPCODE };

	if ((uintptr_t)space->hook % FUNCTION_ALIGNMENT || end[0] != RETURN_OPCODE ||
	    !starts_padding(end[1]) || distance != (int32_t)distance)
		return false;
	plan_add_to_field(jump + 1, (uint64_t)distance);
	return system_write_at(memory, jump, sizeof(jump), (uintptr_t)end) == sizeof(jump);
}

static bool contains(const char *text, const char *part)
{
	while (*text && !text_after(text, part))
		text++;
	return *text;
}

void loader_hide_from_sanitizer(const struct link_namespace *space)
{
	struct loaded *ours = NULL;

	for (struct loaded *module = space->first; module; module = module->next) {
		if (!ours && contains(module->name, "/hotorder/agent/"))
			ours = module;
		else if (ours && (contains(module->name, "libasan.so") ||
				  contains(module->name, "libclang_rt.asan")))
			ours->name = "linux-hotorder.so";
	}
}
