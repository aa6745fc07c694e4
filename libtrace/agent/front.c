/* SPDX-License-Identifier: MIT */
/*
 * The library that is preloaded. The agent is a second one, which this needs: the
 * loader relocates libraries from last to first, and that puts the agent before
 * the program's own, whose indirect functions' resolvers run then.
 *
 * Being first, this one can answer the unwinder. A displaced instruction may fault,
 * and the handler may throw or take a backtrace. The stub is then described as a frame
 * that has interrupted the function at the place where that instruction belongs.
 */
#include "agent/agent.h"

#define NEXT_LIBRARY ((void *)-1) /* RTLD_NEXT */
#define WORD ((uint8_t)sizeof(uintptr_t))

/* DWARF's numbers. The unwinder tells frames apart by address, so ours has an unusual one. */
enum { STACK_POINTER = WORD == 8 ? 7 : 4, RETURN_ADDRESS = WORD == 8 ? 16 : 8, FRAME_OFFSET = 2 };
enum { DEFINE_FRAME = 0x0c, VALUE_AT_OFFSET = 0x14, VALUE_OF = 0x16, CONSTANT_ADDRESS = 0x03 };
enum { WHOLE_ADDRESS = 0, OMITTED = 0xff };

/* struct dl_find_object */
struct found_object {
	uint64_t flags;
	const void *start, *end, *link_map, *frames;
#ifdef __i386__
	const void *data_base;
#endif
};

/* An .eh_frame_hdr with no table, and an .eh_frame with one entry. */
struct __attribute__((packed, aligned(8))) description {
	uint8_t version, encodings[3];
	const void *first_entry;

	struct __attribute__((packed)) {
		uint32_t length, id;
		uint8_t version;
		char augmentation[3];
		uint8_t code_factor;
		uint8_t data_factor;
		uint8_t return_address, augmentation_bytes, rules[8];
	} common;

	struct __attribute__((packed)) {
		uint32_t length, distance_to_common;
		uintptr_t start, size;
		uint8_t augmentation_bytes, rule[4];
		uintptr_t origin;
		uint8_t padding[3];
	} entry;

	uint32_t end;
};

typedef int find_function(void *address, struct found_object *found);

__attribute__((weak)) EXPORT void *dlsym(void *library, const char *symbol);
EXPORT find_function _dl_find_object; /* NOLINT(bugprone-reserved-identifier): libc's name */

/* The unwinder is done with a description long before its turn comes again. */
static struct description descriptions[256];
static uint8_t next_description;

static const struct description *describe(uintptr_t address, uintptr_t origin)
{
	const uint32_t length_bytes = sizeof(uint32_t);
	struct description *new = &descriptions[fetch_add(&next_description, 1)];

	*new = (struct description){
		.version = 1,
		.encodings = { WHOLE_ADDRESS, OMITTED, OMITTED },
		.first_entry = &new->common,
		.common = { .length = sizeof(new->common) - length_bytes,
			    .version = 1,
			    .augmentation = "zS",
			    .code_factor = 1,
			    .data_factor = 0x7f, /* -1 */
			    .return_address = RETURN_ADDRESS,
			    .rules = { DEFINE_FRAME, STACK_POINTER, FRAME_OFFSET, VALUE_AT_OFFSET,
				       STACK_POINTER, FRAME_OFFSET } },
		.entry = { .length = sizeof(new->entry) - length_bytes,
			   .distance_to_common = sizeof(new->common) + length_bytes,
			   .start = address,
			   .size = 1,
			   .rule = { VALUE_OF, RETURN_ADDRESS, 1 + WORD, CONSTANT_ADDRESS },
			   .origin = origin },
	};
	return new;
}

static find_function *loaders_own(void)
{
	static find_function *function;

	if (!load(&function) && dlsym)
		store(&function, (find_function *)dlsym(NEXT_LIBRARY, "_dl_find_object"));
	return load(&function);
}

/* The first unwinding may be in a signal handler, where dlsym() is not safe. */
__attribute__((constructor)) static void look_up_early(void)
{
	loaders_own();
}

int _dl_find_object(void *address, struct found_object *found)
{
	find_function *find = loaders_own();
	uintptr_t origin;

	if (!find)
		return -1;
	if (!find(address, found))
		return 0;
	origin = hotorder_agent_origin_of((uintptr_t)address);
	if (!origin || find((void *)origin, found))
		return -1;
	found->start = address;
	found->end = (const char *)address + 1;
	found->frames = describe((uintptr_t)address, origin);
	return 0;
}
