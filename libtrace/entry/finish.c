/* SPDX-License-Identifier: MIT */
#include "entry/finish.h"

#include <inttypes.h>
#include <linux/futex.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include "count/gate.h"
#include "count/run.h"
#include "count/thread-counters.h"
#include "record/record.h"
#include "record/run-file.h"
#include "sys/launch.h"
#include "sys/message.h"
#include "sys/own-stack.h"
#include "sys/process.h"
#include "sys/seccomp.h"
#include "sys/settings.h"

#define LATER "; the next hotorder command writes them"

static bool is_our_turn(void)
{
	int directory, err = 0;
	bool wanted;

	thread_counters_mark_exiting(getpid());
	if (thread_counters_have_running_process(getppid()))
		return false; /* it shares our record, and a server must not wait on each child */
	directory = run_file_open_directory(false);
	if (directory < 0)
		return false;
	wanted = run_file_exists(directory, record.id, RECORD_SUFFIX) &&
		 !run_file_has_recorder(directory);
	if (wanted)
		err = (int)checked(syscall(SYS_faccessat, directory, ".", W_OK));
	close(directory);
	/* Dropping privileges is no fault, and loses nothing. */
	if (err && !run_has_changed_user() && record_may_complain())
		message("results are not written in ", settings.directory, ": ", message_error(err),
			LATER);
	return wanted && !err;
}

static void run_tool(void)
{
	char id[32], log_file[PATH_MAX + 32], strategy[sizeof(settings.strategy) + 32];
	char *arguments[] = { "hotorder",  "finish", "--input", settings.directory,
			      "--exiting", id,	     NULL };
	char *environment[] = { log_file, strategy, NULL };
	bool quiet = load(&record.run->complained) || !message_stream_is_intact();
	int status;

	snprintf(id, sizeof(id), "%016" PRIx64, record.id);
	snprintf(log_file, sizeof(log_file), "HOTORDER_LOG_FILE=%s", settings.log_file);
	snprintf(strategy, sizeof(strategy), "HOTORDER_STRATEGY=%s", settings.strategy);
	status = launch_tool(arguments, environment, quiet);
	if (status == -ENOMEM && launch_children_get_other_pids())
		return;
	if (status < 0 && record_may_complain())
		message("results are not written in ", settings.directory,
			": cannot run the hotorder command: ", message_error(status), LATER);
	else if (status > 0 && WIFSIGNALED(status) && record_may_complain())
		message("results are not written in ", settings.directory,
			": the hotorder command died of SIG",
			sigabbrev_np(WTERMSIG(status)) ? sigabbrev_np(WTERMSIG(status)) : "RT",
			LATER);
}

/* Without us the process would be gone by now, so nothing that happens in the wait may reach it. */
static void finish(void *unused)
{
	static const struct itimerval stopped;
	uint64_t pending = signals_pending();

	(void)unused;
	if (!seccomp_is_unchanged() || !is_our_turn())
		return;
	store(&process.finishing, true);
	gate_close(GATE_FINISHING);
	setitimer(ITIMER_REAL, &stopped, NULL);
	setitimer(ITIMER_VIRTUAL, &stopped, NULL);
	setitimer(ITIMER_PROF, &stopped, NULL);

	run_tool();

	signals_discard_new(UINT64_MAX, pending);
	store(&process.finishing, false);
	gate_open(GATE_FINISHING);
	syscall(SYS_futex, &process.finishing, FUTEX_WAKE_PRIVATE, INT32_MAX);
}

void finish_run(void)
{
	KEEP_ERRNO;

	if (settings.finish && !process_is_sandboxed() && !load(&record.header->awaited))
		own_stack_run(finish, NULL);
}

void finish_hold_other_thread(void)
{
	while (load(&process.finishing))
		syscall(SYS_futex, &process.finishing, FUTEX_WAIT_PRIVATE, 1, NULL);
}
