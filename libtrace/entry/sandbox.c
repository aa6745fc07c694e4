/* SPDX-License-Identifier: MIT */
#include "entry/sandbox.h"

#include <sys/syscall.h>

#include "count/cache-memory.h"
#include "count/log/log.h"
#include "count/module.h"
#include "count/program.h"
#include "count/run.h"
#include "record/registry.h"
#include "sys/arena.h"
#include "sys/imports.h"
#include "sys/own-stack.h"
#include "sys/process.h"

#define CODE_BYTES_PER_CELL 128
#define SPARE_THREADS 32
#define SPARE_NAME_BYTES (4 << 20)

static void reserve(void *context)
{
	const struct program *program = context;
	uint32_t threads = (uint32_t)program_spare(program, SPARE_THREADS);

	registry_reserve(program->instrumented_bytes / CODE_BYTES_PER_CELL);
	record_keep_headroom(program_record_headroom(program));
	cache_memory_keep_spare(threads);
	log_prepare_sandbox(program_log_bytes(program), threads);
	arena_reserve(program_spare(program, SPARE_NAME_BYTES));
}

void sandbox_enter(void)
{
	KEEP_ERRNO;

	if (process_may_use_files()) {
		struct program program = program_survey();

		if (program.instrumented_bytes ? run_start() : run_is_recording()) {
			if (program_can_be_surveyed())
				module_register_loaded();
			own_stack_run(reserve, &program);
		}
	}
	fetch_add(&process_filters, 1);
}

/* A vfork child borrows its parent's memory, and has no list of robust locks. */
static bool is_vfork_child(void)
{
	void *robust_list = &robust_list;
	size_t size;

	if (load(&process.is_original) && !process_is_sandboxed())
		imports_syscall(SYS_get_robust_list, 0, (long)&robust_list, (long)&size, 0);
	return !robust_list;
}

/* With nothing to record yet, a run that starts later looks for the filter itself. */
void sandbox_expect(void)
{
	KEEP_ERRNO;

	if (process_may_use_files() &&
	    (run_is_recording() || program_survey().instrumented_bytes) && !is_vfork_child())
		sandbox_enter();
}

/* A doubted filter leaves us no stack of our own, so the run starts on this one. */
void sandbox_foresee(void)
{
	if (!program_survey().instrumented_bytes)
		return;
	if (program_may_filter_unseen())
		sandbox_enter();
	else if (process_is_sandboxed() && process_may_use_files())
		run_start();
}

void sandbox_cancel(void)
{
	fetch_add(&process_filters, (uint32_t)-1);
}
