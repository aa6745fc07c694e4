/* SPDX-License-Identifier: MIT */
/*
 * The life of a run. It starts at the first instrumented call, which may come
 * before our constructor, and it is never torn down, since calls may come after
 * our destructor. A process with no such call only has its settings noted.
 */
#include "run.h"

#include <stdlib.h>

#include "api/clients.h"
#include "api/plugin.h"
#include "api/threads.h"
#include "aside.h"
#include "early.h"
#include "finish.h"
#include "gate.h"
#include "log/log.h"
#include "message.h"
#include "process.h"
#include "registry.h"
#include "settings.h"

int __cxa_atexit(void (*function)(void *), void *argument, void *library);

static enum { RUN_WAITING, RUN_RECORDING, RUN_OFF } state;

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
	finish_prepare();
	clock_start(settings.interval_ms);
	threads_prepare();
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
	if (load(&state) == RUN_WAITING && !process_is_sandboxed() && aside_run(start, NULL))
		store(&state, RUN_OFF);
	return run_is_recording();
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
		aside_run(fit_address_space, NULL);
}

static void capture_settings(void *unused)
{
	(void)unused;
	settings_capture();
}

__attribute__((constructor)) static void on_load(void)
{
	KEEP_ERRNO;

	if (early_has_calls())
		run_start();
	else if (!process_is_sandboxed())
		aside_run(capture_settings, NULL);
	if (!process_is_sandboxed())
		plugin_load();
}

static void after_destructors(void *unused)
{
	(void)unused;
	if (!run_is_recording())
		return;
	log_end_process();
	finish_run();
}

/*
 * Other libraries' destructors run after this one, and a handler that is
 * registered now runs after them all. It takes the slot that the loader's own
 * handler has just left, so libc allocates nothing.
 */
__attribute__((destructor)) static void on_unload(void)
{
	clients_shut_down(0, UINTPTR_MAX);
	__cxa_atexit(after_destructors, NULL, NULL);
}
