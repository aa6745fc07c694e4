/* SPDX-License-Identifier: MIT */
#include "entry/sandbox.h"

#include "count/log/log.h"
#include "count/module.h"
#include "count/program.h"
#include "count/run.h"
#include "count/thread-counters.h"
#include "record/registry.h"
#include "sys/arena.h"
#include "sys/own-stack.h"
#include "sys/process.h"

#define CODE_BYTES_PER_CELL 128
#define SPARE_CACHES 32
#define SPARE_NAME_BYTES (4 << 20)

static void reserve(void *context)
{
	const struct program *program = context;

	registry_reserve(program->instrumented_bytes / CODE_BYTES_PER_CELL);
	record_keep_headroom(program_record_headroom(program));
	thread_counters_keep_spare_caches((uint32_t)program_spare(program, SPARE_CACHES));
	log_prepare_sandbox(program_log_bytes(program));
	arena_reserve(program_spare(program, SPARE_NAME_BYTES));
}

void sandbox_enter(void)
{
	KEEP_ERRNO;

	if (process_may_use_files()) {
		struct program program = program_survey();

		if (program.instrumented_bytes ? run_start() : run_is_recording()) {
			module_register_loaded();
			own_stack_run(reserve, &program);
		}
	}
	fetch_add(&process_filters, 1);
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
