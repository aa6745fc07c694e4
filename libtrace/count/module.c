/* SPDX-License-Identifier: MIT */
/*
 * A module is known by its build ID and name, not by where it is loaded. So a
 * plugin that is opened a million times is one module, and another library at
 * the same address is another.
 */
#include "count/module.h"

#include <dlfcn.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/stat.h>

#include "count/module-list.h"
#include "record/registry.h"
#include "sys/arena.h"
#include "sys/image-path.h"
#include "sys/process.h"

#define RECENT_MODULES 256
#define GROUP_SIZE 256
#define NUMBER_BITS 16
#define MIN_PAGE_BITS 12

struct identity {
	const uint8_t *id;
	size_t size;
	uint64_t code_hash;
};

struct search {
	uintptr_t address;
	struct image *image;
};

/* Each entry is the page of a module's headers and its number, in one word. */
static shared64 recent[RECENT_MODULES];

/* By number, in groups that are made as they are needed. */
static struct module_group {
	struct met_module {
		const struct module_names *names;
		const void *headers;
	} modules[GROUP_SIZE];
} * met[(RECORD_MAX_MODULES + 1) / GROUP_SIZE];

static struct met_module *met_module(uint32_t number, bool create)
{
	struct module_group **group = &met[number / GROUP_SIZE];

	if (create && !load(group))
		compare_swap(group, NULL, arena_allocate(sizeof(**group)));
	return load(group) ? &(*group)->modules[number % GROUP_SIZE] : NULL;
}

void image_from_loader(struct image *image, const struct dl_phdr_info *info)
{
	*image = (struct image){ info->dlpi_addr, info->dlpi_name, info->dlpi_phdr,
				 info->dlpi_phnum };
}

bool module_find_image(uintptr_t address, struct image *image)
{
	struct dl_find_object found;
	const struct link_map *map;

	if (_dl_find_object((void *)address, &found))
		return false;
	map = found.dlfo_link_map;
	if (map != _r_debug.r_map)
		return image_from_header(image, map, found.dlfo_map_start);
	/* An executable with holes in it is reported one segment at a time. */
	*image = (struct image){ map->l_addr, "", (const void *)getauxval(AT_PHDR),
				 getauxval(AT_PHNUM) };
	return true;
}

static int check_image(struct dl_phdr_info *info, size_t size, void *context)
{
	struct search *search = context;

	(void)size;
	image_from_loader(search->image, info);
	return image_holds(search->image, search->address);
}

/* _dl_find_object does not know a library yet while its ifunc resolvers run. */
static bool find_image_being_loaded(uintptr_t address, struct image *image)
{
	return dl_iterate_phdr(check_image, &(struct search){ address, image });
}

static NOINLINE uint64_t modification_time(const char *path)
{
	struct stat status;

	if (!process_may_use_files() || stat(path, &status))
		return 0;
	return (uint64_t)status.st_mtim.tv_sec * 1000000000 + (uint64_t)status.st_mtim.tv_nsec;
}

static const struct module_names *read_names(const struct image *image)
{
	struct module_names *names = arena_allocate(sizeof(*names));

	if (!names)
		return NULL;
	strncpy(names->soname, image_soname(image), sizeof(names->soname) - 1);
	image_find_path(image, names->path, sizeof(names->path));
	return names;
}

static struct module_cell *add_module(const struct image *image, const struct identity *identity,
				      const struct cell_key *key, const struct module_names *names)
{
	struct module_cell *module = record_allocate(sizeof(*module), CELL_ESSENTIAL);

	if (!module)
		return NULL;
	module->number = fetch_add(&record.run->module_count, 1) + 1;
	if (module->number > RECORD_MAX_MODULES)
		return NULL;
	module->flags = *image->name ? 0 : MODULE_EXECUTABLE;
	module->id_size = (uint32_t)identity->size;
	memcpy(module->id, identity->id, identity->size);
	memcpy(module->soname, names->soname, strlen(names->soname));
	memcpy(module->path, names->path, strlen(names->path));
	if (identity->id == (const uint8_t *)&identity->code_hash) {
		module->flags |= MODULE_CODE_HASH;
		module->modified_ns = modification_time(names->path);
	}
	return registry_add(key, &module->cell);
}

/* If another process has added the module, we still read its names for ourselves. */
static uint32_t note_module(const struct module_cell *module, const struct image *image,
			    const struct module_names *names)
{
	uint32_t number = module ? load(&module->number) : 0;
	struct met_module *known;

	if (!number || number > RECORD_MAX_MODULES)
		return 0;
	known = met_module(number, true);
	if (!known)
		return number;
	store(&known->headers, image->segments);
	if (!load(&known->names))
		store(&known->names, names ? names : read_names(image));
	return number;
}

static uint32_t register_module(const struct image *image)
{
	struct cell_key key = { .kind = CELL_MODULE, .size = sizeof(struct module_cell) };
	const struct module_names *names = NULL;
	struct identity identity;
	struct module_cell *module;

	identity.size = image_build_id(image, &identity.id);
	if (!identity.size || identity.size > sizeof(module->id)) {
		identity.code_hash = image_code_hash(image);
		identity.id = (const uint8_t *)&identity.code_hash;
		identity.size = sizeof(identity.code_hash);
	}
	key.words[0] = record_hash(0, identity.id, identity.size);
	key.words[1] = record_hash(0, image->name, strlen(image->name));
	module = registry_find(&key);
	/* Room is asked for first, since names are never freed. */
	if (!module && load(&record.run->module_count) < RECORD_MAX_MODULES &&
	    record_has_room(sizeof(*module)))
		names = read_names(image);
	if (names)
		module = add_module(image, &identity, &key, names);
	return note_module(module, image, names);
}

/* The caller is running code in the module, or holds its address, so it cannot go away here. */
static uint32_t module_number(const struct image *image)
{
	uint64_t page = (uintptr_t)image->segments >> MIN_PAGE_BITS;
	shared64 *slot = &recent[record_mix(0, page) % RECENT_MODULES];
	bool stable = process_addresses_are_stable();
	uint64_t entry = load(slot);
	uint32_t number;

	if (stable && entry >> NUMBER_BITS == page)
		return entry & RECORD_MAX_MODULES;
	number = register_module(image);
	if (number && stable)
		store(slot, page << NUMBER_BITS | number);
	return number;
}

uint32_t module_at(uintptr_t address, struct image *image)
{
	return module_find_image(address, image) ? module_number(image) : 0;
}

const struct module_names *module_names_of(uint32_t number)
{
	const struct met_module *known = met_module(number, false);

	return known ? load(&known->names) : NULL;
}

bool module_base(uint32_t number, uintptr_t *base)
{
	const struct met_module *known = met_module(number, false);
	struct image image = { 0 };

	if (!known || !number || module_at((uintptr_t)load(&known->headers), &image) != number)
		return false;
	*base = image.base;
	return true;
}

void module_forget_addresses(void)
{
	for (size_t i = 0; i < RECENT_MODULES; i++)
		store(&recent[i], 0);
}

/* Code in no module, such as a JIT's, is all one place. */
static uint64_t place_of(uintptr_t address, const struct image *likely, uint32_t likely_number)
{
	struct image image;
	uint32_t number;

	if (image_holds(likely, address))
		return PLACE(likely_number, address - likely->base);
	number = module_at(address, &image);
	return number ? PLACE(number, address - image.base) : 0;
}

int module_place_call(const struct call *call, uint64_t places[3])
{
	struct image image;
	uint32_t number;

	if (!module_find_image(call->site, &image) && !find_image_being_loaded(call->site, &image))
		return -ENOENT;
	number = module_number(&image);
	if (!number)
		return -ENOSPC;
	module_list_add(number, &image);
	places[EDGE_SITE] = PLACE(number, call->site - image.base);
	places[EDGE_CALLER] = place_of(call->caller, &image, number);
	places[EDGE_FUNCTION] = call->function == CALL_BY_SITE ?
					places[EDGE_SITE] :
					place_of(call->function, &image, number);
	return 0;
}

static int register_loaded(struct dl_phdr_info *info, size_t size, void *unused)
{
	struct image image;

	(void)size;
	(void)unused;
	image_from_loader(&image, info);
	register_module(&image);
	return 0;
}

void module_register_loaded(void)
{
	dl_iterate_phdr(register_loaded, NULL);
}
