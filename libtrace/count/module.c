/* SPDX-License-Identifier: MIT */
/*
 * A module is known by its build ID and name, not by where it is loaded. So a
 * plugin that is opened a million times is one module, and another library at
 * the same address is another.
 */
#include "count/module.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "count/module-list.h"
#include "record/registry.h"
#include "sys/process.h"

#define RECENT_MODULES 256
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

/* By number. */
static struct {
	const struct module_cell *cell;
	const void *headers;
} met[RECORD_MAX_MODULES + 1];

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

static char *append_hex(char *text, uintptr_t value)
{
	int shift = 0;

	while (value >> shift >> 4)
		shift += 4;
	for (; shift >= 0; shift -= 4)
		*text++ = "0123456789abcdef"[value >> shift & 15];
	return text;
}

/* The kernel's name for the file holds whatever the program has done to its directory since. */
static bool read_mapped_path(const struct image *image, char *path, size_t size)
{
	const ElfW(Phdr) *first = image_segment(image, PT_LOAD);
	uintptr_t page = (uintptr_t)getpagesize(), start = image->base + first->p_vaddr;
	char link[64] = "/proc/self/map_files/";
	char *end = append_hex(link + strlen(link), start & -page);

	*end++ = '-';
	append_hex(end, (start + first->p_filesz + page - 1) & -page);
	return readlink(link, path, size - 1) > 0 ||
	       (!*image->name && readlink("/proc/self/exe", path, size - 1) > 0);
}

static void fill_path(const struct image *image, char *path, size_t size)
{
	static const char deleted[] = " (deleted)";
	const char *name = *image->name ? image->name : (const char *)getauxval(AT_EXECFN);
	long length = 0;

	if (!process_is_sandboxed() && read_mapped_path(image, path, size)) {
		length = (long)strlen(path) - (long)strlen(deleted);
		if (length > 0 && text_equal(path + length, deleted))
			path[length] = '\0';
		return;
	}
	if (name && *name != '/' && !process_is_sandboxed())
		length = syscall(SYS_getcwd, path, size - 1);
	if (length > 0)
		path[length - 1] = '/';
	if (name)
		strncat(path, name, size - 1 - strlen(path));
}

static NOINLINE uint64_t modification_time(const char *path)
{
	struct stat status;

	if (process_is_sandboxed() || stat(path, &status))
		return 0;
	return (uint64_t)status.st_mtim.tv_sec * 1000000000 + (uint64_t)status.st_mtim.tv_nsec;
}

static struct module_cell *add_module(const struct image *image, const struct identity *identity,
				      const struct cell_key *key)
{
	struct module_cell *module;

	if (load(&record.run->module_count) >= RECORD_MAX_MODULES)
		return NULL;
	module = record_allocate(sizeof(*module), CELL_ESSENTIAL);
	if (!module)
		return NULL;
	module->number = fetch_add(&record.run->module_count, 1) + 1;
	if (module->number > RECORD_MAX_MODULES)
		return NULL;
	module->flags = *image->name ? 0 : MODULE_EXECUTABLE;
	module->id_size = (uint32_t)identity->size;
	memcpy(module->id, identity->id, identity->size);
	strncpy(module->soname, image_soname(image), sizeof(module->soname) - 1);
	fill_path(image, module->path, sizeof(module->path));
	if (identity->id == (const uint8_t *)&identity->code_hash) {
		module->flags |= MODULE_CODE_HASH;
		module->modified_ns = modification_time(module->path);
	}
	return registry_add(key, &module->cell);
}

static uint32_t register_module(const struct image *image)
{
	struct cell_key key = { .kind = CELL_MODULE };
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
	if (!module)
		module = add_module(image, &identity, &key);
	if (!module)
		return 0;
	met[module->number].headers = image->segments;
	store(&met[module->number].cell, module);
	return module->number;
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

const struct module_cell *module_cell_of(uint32_t number)
{
	return load(&met[number].cell);
}

bool module_base(uint32_t number, uintptr_t *base)
{
	struct image image = { 0 };

	if (!module_cell_of(number) || module_at((uintptr_t)met[number].headers, &image) != number)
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
