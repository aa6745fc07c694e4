/* SPDX-License-Identifier: MIT */
#include "count/program.h"

#include <sys/single_threaded.h>

#include "count/module.h"
#include "sys/filter-code.h"
#include "sys/process.h"
#include "system-path.h"

/* CPython's start-up fills about one byte of record for each byte of instrumented code. */
#define HEADROOM_PER_CODE_BYTE 4
#define MIN_HEADROOM (4 << 20)
#define LOG_BYTES (16 << 20)
/* mlockall charges the program for all that we have mapped, against 8 MiB by default. */
#define LOCKING_SHARE 32

struct imports {
	bool hook, mlockall, prctl;
};

static void note_import(const struct import *import, void *context)
{
	static const char *const hooks[] = RECORD_ENTRY_HOOKS;
	struct imports *imports = context;

	for (size_t i = 0; i < ARRAY_SIZE(hooks); i++)
		imports->hook |= text_equal(import->name, hooks[i]);
	imports->prctl |= text_equal(import->name, "prctl");
	imports->mlockall |= text_equal(import->name, "mlockall");
}

bool program_image_is_instrumented(const struct image *image)
{
	struct imports imports = { 0 };

	image_visit_imports(image, note_import, &imports);
	return imports.hook;
}

static int survey_module(struct dl_phdr_info *info, size_t size, void *context)
{
	struct program *program = context;
	struct imports imports = { 0 };
	struct image image;

	(void)size;
	image_from_loader(&image, info);
	image_visit_imports(&image, note_import, &imports);
	program->instrumented_bytes += imports.hook ? image_code_size(&image) : 0;
	program->may_lock_memory |= imports.mlockall;
	return 0;
}

bool program_can_be_surveyed(void)
{
	return __libc_single_threaded || load(&process.is_original);
}

struct program program_survey(void)
{
	static struct program latest;
	struct program program = { 0 };

	if (!program_can_be_surveyed())
		return latest;
	dl_iterate_phdr(survey_module, &program);
	latest = program;
	return program;
}

/* The system's libraries set a filter through libc, and searching them would slow each start. */
static int search_module(struct dl_phdr_info *info, size_t size, void *unused)
{
	struct imports imports = { 0 };
	struct image image;

	(void)size;
	(void)unused;
	image_from_loader(&image, info);
	image_visit_imports(&image, note_import, &imports);
	if (!imports.hook && (system_path_is_library(image.name) ||
			      text_starts_with(image_soname(&image), "libc.so.") ||
			      image_holds(&image, (uintptr_t)search_module)))
		return false;
	return image_calls_seccomp(&image) || (!imports.prctl && image_holds_filter(&image));
}

bool program_may_filter_unseen(void)
{
	return dl_iterate_phdr(search_module, NULL);
}

size_t program_spare(const struct program *program, size_t ample)
{
	return program->may_lock_memory ? ample / LOCKING_SHARE : ample;
}

size_t program_record_headroom(const struct program *program)
{
	return program_spare(program, MIN_HEADROOM) +
	       program->instrumented_bytes * HEADROOM_PER_CODE_BYTE;
}

size_t program_log_bytes(const struct program *program)
{
	return program_spare(program, LOG_BYTES);
}
