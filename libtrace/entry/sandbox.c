/* SPDX-License-Identifier: MIT */
#include "entry/sandbox.h"

#include "count/log/log.h"
#include "count/module.h"
#include "count/run.h"
#include "count/thread-counters.h"
#include "record/registry.h"
#include "sys/own-stack.h"
#include "sys/process.h"

/* CPython's start-up fills about one byte of record for each byte of instrumented code. */
#define HEADROOM_PER_CODE_BYTE 4
#define MIN_HEADROOM (4 << 20)
#define CODE_BYTES_PER_CELL 128

static void note_hook(const struct import *import, void *found)
{
	static const char *const hooks[] = RECORD_ENTRY_HOOKS;

	for (size_t i = 0; i < ARRAY_SIZE(hooks); i++)
		*(bool *)found |= text_equal(import->name, hooks[i]);
}

static int add_instrumented_code(struct dl_phdr_info *info, size_t size, void *total)
{
	bool instrumented = false;
	struct image image;

	(void)size;
	image_from_loader(&image, info);
	image_visit_imports(&image, note_hook, &instrumented);
	if (instrumented)
		*(size_t *)total += image_code_size(&image);
	return 0;
}

static void reserve(void *code_size)
{
	size_t size = *(size_t *)code_size;

	registry_reserve(load(&record.run->registered) + size / CODE_BYTES_PER_CELL);
	record_keep_headroom(MIN_HEADROOM + size * HEADROOM_PER_CODE_BYTE);
	thread_counters_keep_spare_caches();
	log_prepare_sandbox();
}

void sandbox_enter(void)
{
	KEEP_ERRNO;
	size_t code_size = 0;

	if (!process_is_sandboxed()) {
		dl_iterate_phdr(add_instrumented_code, &code_size);
		if (code_size ? run_start() : run_is_recording()) {
			own_stack_run(reserve, &code_size);
			module_register_loaded();
		}
	}
	fetch_add(&process_filters, 1);
}

void sandbox_cancel(void)
{
	fetch_add(&process_filters, (uint32_t)-1);
}
