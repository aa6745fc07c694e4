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
#include "record/registry.h"
#include "sys/launch.h"
#include "sys/message.h"
#include "sys/own-stack.h"
#include "sys/process.h"
#include "sys/settings.h"
#include "sys/thread-end.h"

static enum { RUN_WAITING, RUN_RECORDING, RUN_OFF } state;
static uid_t user_at_start;

static int create_first_table(void)
{
	return registry_reserve(0);
}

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

static void start_log(void)
{
	int err = settings.log == LOG_OFF ? 0 : log_start();

	if (err && record_may_complain())
		message("calls are counted, but not logged in ", settings.directory, ": ",
			start_failure(err));
}

static bool start_recording(void)
{
	int err;

	settings_capture();
	if (settings.secure)
		return false;
	err = record_create(create_first_table);
	if (err) {
		message("this run is not recorded: cannot write a raw record in ",
			*settings.directory ? settings.directory : "the data directory", ": ",
			start_failure(err));
		return false;
	}
	if (settings.complaint)
		message(settings.complaint);
	user_at_start = geteuid();
	launch_prepare();
	clock_start(settings.interval_ms);
	thread_end_prepare();
	start_log();
	if (settings.paused)
		gate_close(GATE_PAUSED);
	else
		early_replay();
	return true;
}

static void start(void *unused)
{
	(void)unused;
	if (state != RUN_WAITING)
		return;
	store(&state, start_recording() ? RUN_RECORDING : RUN_OFF);
	if (state == RUN_RECORDING)
		gate_open(GATE_NOT_STARTED);
}

bool run_is_recording(void)
{
	return load(&state) == RUN_RECORDING;
}

bool run_start(void)
{
	if (load(&state) == RUN_WAITING && !process_is_sandboxed() && own_stack_run(start, NULL))
		store(&state, RUN_OFF);
	return run_is_recording();
}

bool run_has_changed_user(void)
{
	return geteuid() != user_at_start;
}

static void fit_address_space(void *unused)
{
	(void)unused;
	record_fit_address_space();
	log_fit_address_space();
}

void run_fit_address_space(void)
{
	KEEP_ERRNO;

	if (run_is_recording() && !process_is_sandboxed())
		own_stack_run(fit_address_space, NULL);
}
