/* SPDX-License-Identifier: MIT */
/*
 * The life of a run. It starts at the first instrumented call, which may come
 * before our constructor, and it is never torn down, since calls may come after
 * our destructor. A process with no such call only has its settings noted.
 */
#include "count/run.h"

#include <unistd.h>

#include "count/early-calls.h"
#include "count/gate.h"
#include "count/log/log.h"
#include "count/lost-file.h"
#include "count/program.h"
#include "count/thread-counters.h"
#include "record/registry.h"
#include "sys/message.h"
#include "sys/own-stack.h"
#include "sys/process.h"
#include "sys/seccomp.h"
#include "sys/settings.h"
#include "sys/thread-end.h"

static enum { RUN_WAITING, RUN_STARTING, RUN_RECORDING, RUN_OFF } state;
static uid_t user_at_start;

static const char *start_failure(int err)
{
	switch (err) {
	case -EFBIG:
		return record_loss_text(LOSS_FILE_SIZE_LIMIT);
	case -ENOMEM:
		return record_loss_text(LOSS_ADDRESS_SPACE_LIMIT);
	case -ENOSPC:
		return record_loss_text(LOSS_DISK_FULL);
	case -ENOEXEC:
		return "this build of liburcu cannot be used";
	default:
		return message_error(err);
	}
}

static void start_log(const struct program *program)
{
	int err = settings.log == LOG_OFF ? 0 : log_start(program_log_bytes(program));

	if (err && record_may_complain())
		message("calls are counted, but not logged in ", settings.directory, ": ",
			start_failure(err));
}

void run_note_fork(void)
{
	if (!load(&process_has_doubted_filter))
		return;
	process_wipe();
	thread_counters_wipe();
}

static bool start_recording(const struct program *program)
{
	int err;

	if (process_is_sandboxed()) {
		__register_atfork(NULL, NULL, run_note_fork, NULL);
	} else {
		settings_make_absolute();
		user_at_start = geteuid();
	}
	err = registry_reserve(0);
	if (!err)
		err = record_create(program_record_headroom(program));
	if (err) {
		message("this run is not recorded: cannot write a raw record in ",
			*settings.directory ? settings.directory : "the data directory", ": ",
			start_failure(err));
		return false;
	}
	if (settings.complaint)
		message(settings.complaint);
	lost_file_watch();
	clock_start(settings.interval_ms);
	thread_end_prepare();
	start_log(program);
	if (settings.paused)
		gate_close(GATE_PAUSED);
	else
		early_replay();
	return true;
}

static void start(void *program)
{
	if (state != RUN_WAITING)
		return;
	store(&state, RUN_STARTING); /* a sandbox cannot keep signal handlers out */
	store(&state, !settings.secure && start_recording(program) ? RUN_RECORDING : RUN_OFF);
	if (state == RUN_RECORDING)
		gate_open(GATE_NOT_STARTED);
}

static void prepare(void *unused)
{
	(void)unused;
	settings_capture();
	if (!settings.secure)
		seccomp_try_inherited();
}

static NOINLINE int start_now(void)
{
	struct program program = { 0 };
	int err;

	seccomp_inspect_again();
	err = own_stack_run(prepare, NULL);
	if (!err && process_is_sandboxed())
		program = program_survey();
	return err ? err : own_stack_run(start, &program);
}

bool run_is_recording(void)
{
	return load(&state) == RUN_RECORDING;
}

bool run_start(void)
{
	if (load(&state) < RUN_RECORDING && process_may_use_files() && start_now())
		store(&state, RUN_OFF);
	return run_is_recording();
}

bool run_has_changed_user(void)
{
	return geteuid() != user_at_start;
}
