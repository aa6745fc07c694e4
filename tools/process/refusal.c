/* SPDX-License-Identifier: MIT */
#include "process/refusal.h"

#include <unistd.h>

enum { YAMA_ANY_OWN, YAMA_DESCENDANTS, YAMA_ROOT_ONLY, YAMA_NOBODY };

static char *describe_yama(uint64_t scope)
{
	static const char *const rules[] = {
		[YAMA_DESCENDANTS] = "lets a user trace only descendants; run hotorder as root, or "
				     "start the program with `hotorder record --no-rebuild`",
		[YAMA_ROOT_ONLY] = "lets only root trace; run hotorder as root",
		[YAMA_NOBODY] = "forbids all tracing until the next boot",
	};

	return g_strdup_printf("Yama's kernel.yama.ptrace_scope is %" PRIu64 ", which %s", scope,
			       rules[MIN(scope, YAMA_NOBODY)]);
}

char *refusal_describe(const struct refusal *refusal)
{
	const struct thread_status *status = &refusal->status;

	if (status->tracer)
		return g_strdup_printf(
			"it is already traced by process %d, such as a debugger or another hotorder",
			status->tracer);
	if (refusal->is_kernel_thread)
		return g_strdup("it is a kernel thread");
	if (refusal->our_user && status->user != refusal->our_user)
		return g_strdup_printf(
			"permission denied: it belongs to user %u; run hotorder as that user or as root",
			status->user);
	if (!refusal->may_read)
		return g_strdup(
			"permission denied: it has privileges or is not dumpable, so tracing it "
			"needs root with CAP_SYS_PTRACE");
	if (refusal->yama_scope)
		return describe_yama(refusal->yama_scope);
	return g_strdup_printf("%s; a sandbox or a security module may forbid ptrace",
			       g_strerror(refusal->cause));
}

void refusal_explain(pid_t thread, int cause, GError **error)
{
	struct refusal refusal = { .our_user = geteuid(), .cause = cause };
	g_autofree char *scope = NULL, *text = NULL;
	struct thread_status tracer;
	g_auto(MemoryMap) map = { 0 };

	thread_status_read(thread, &refusal.status);
	if (refusal.status.tracer && thread_status_read(refusal.status.tracer, &tracer))
		refusal.status.tracer = tracer.process;
	refusal.may_read = memory_map_read(&map, thread, NULL);
	refusal.is_kernel_thread = refusal.may_read && !map.total_mappings;
	if (g_file_get_contents("/proc/sys/kernel/yama/ptrace_scope", &scope, NULL, NULL))
		refusal.yama_scope = g_ascii_strtoull(scope, NULL, 10);
	text = refusal_describe(&refusal);
	g_set_error(error, HOTORDER_ERROR, ERROR_FAILED, "cannot trace process %d: %s",
		    refusal.status.process, text);
}
