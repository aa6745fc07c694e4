/* SPDX-License-Identifier: MIT */
/* What the loader calls: our constructor and our destructor. */
#include "api/clients.h"
#include "api/plugin.h"
#include "count/early-calls.h"
#include "count/log/log.h"
#include "count/run.h"
#include "entry/deep-binding.h"
#include "entry/finish.h"
#include "entry/namespaces.h"
#include "entry/sandbox.h"
#include "sys/own-stack.h"
#include "sys/process.h"
#include "sys/settings.h"
#include "sys/signal-mask.h"

int __cxa_atexit(void (*function)(void *), void *argument, void *library);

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
	else if (process_may_use_files())
		own_stack_run(capture_settings, NULL);
	if (!process_may_use_files())
		return;
	/* A recorded process may have passed its mask on through exec. */
	if (!process_is_sandboxed() && !run_is_recording())
		signal_mask_convert_own(signal_mask_restore);
	store(&process.is_original, true);
	plugin_load();
	sandbox_foresee();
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
	namespaces_inspect();
	deep_binding_check_all();
	clients_shut_down(0, UINTPTR_MAX);
	__cxa_atexit(after_destructors, NULL, NULL);
}
