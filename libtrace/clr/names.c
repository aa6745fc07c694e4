/* SPDX-License-Identifier: MIT */
#include "clr/names.h"

#include <iconv.h>
#include <stdbool.h>

#include "hotorder.h"

#define MAX_PART 1024 /* metadata allows no longer name */
#define MAX_NESTING 8
#define UTF8_PER_UNIT 3
#define IS_NESTED(type_flags) (((type_flags)&7) > 1)

struct part {
	char16_t units[MAX_PART];
};

static const struct guid metadata_interface = {
	0x7dac8207, 0xd3ae, 0x4c75, { 0x9b, 0x67, 0x92, 0x80, 0x1a, 0x49, 0x7d, 0x44 }
};

/* The parts go from the inside out. `text` has room for any that there can be. */
static void join(iconv_t converter, struct part *parts, size_t count, char *text)
{
	while (count--) {
		size_t units = 0, left, room = (size_t)UTF8_PER_UNIT * MAX_PART;
		char *from = (char *)parts[count].units;

		while (units < MAX_PART - 1 && parts[count].units[units])
			units++;
		left = units * sizeof(char16_t);
		iconv(converter, &from, &left, &text, &room);
		*text++ = count ? '.' : '\0';
	}
}

static size_t read_parts(struct com_object *metadata, uint32_t method, struct part *parts)
{
	uint32_t type = 0, length, flags;
	size_t count = 1;

	if (COM_CALL(metadata, METADATA_GET_METHOD,
		     (void *, uint32_t, uint32_t *, char16_t *, uint32_t, uint32_t *, void *,
		      void *, void *, void *, void *),
		     method, &type, parts[0].units, MAX_PART, &length, NULL, NULL, NULL, NULL,
		     NULL) < 0)
		return 0;
	while (count <= MAX_NESTING &&
	       COM_CALL(metadata, METADATA_GET_TYPE,
			(void *, uint32_t, char16_t *, uint32_t, uint32_t *, uint32_t *, void *),
			type, parts[count].units, MAX_PART, &length, &flags, NULL) >= 0) {
		count++;
		if (!IS_NESTED(flags) || COM_CALL(metadata, METADATA_GET_ENCLOSING_TYPE,
						  (void *, uint32_t, uint32_t *), type, &type) < 0)
			break;
	}
	return count;
}

static void register_from(struct com_object *metadata, uint32_t method, uintptr_t id)
{
	char name[(MAX_NESTING + 1) * MAX_PART * UTF8_PER_UNIT], module[MAX_PART * UTF8_PER_UNIT];
	iconv_t converter = iconv_open("UTF-8", "UTF-16LE");
	struct part parts[MAX_NESTING + 1], scope;
	size_t count = read_parts(metadata, method, parts);
	uint32_t length;

	if ((intptr_t)converter == -1)
		return;
	if (count && COM_CALL(metadata, METADATA_GET_SCOPE,
			      (void *, char16_t *, uint32_t, uint32_t *, void *), scope.units,
			      MAX_PART, &length, NULL) >= 0) {
		join(converter, parts, count, name);
		join(converter, &scope, 1, module);
		hotorder_register_function(id, module, name);
	}
	iconv_close(converter);
}

/* A method without metadata is left to be counted as unknown. */
void clr_register_method(struct com_object *info, uintptr_t id)
{
	struct com_object *metadata;
	uint32_t method;

	if (COM_CALL(info, INFO_GET_TOKEN_AND_METADATA,
		     (void *, uintptr_t, const struct guid *, struct com_object **, uint32_t *), id,
		     &metadata_interface, &metadata, &method) < 0)
		return;
	register_from(metadata, method, id);
	COM_CALL(metadata, UNKNOWN_RELEASE, (void *));
}
