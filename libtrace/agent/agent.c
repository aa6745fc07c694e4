/* SPDX-License-Identifier: MIT */
/*
 * The agent: has each module of a process patched before any of its code runs.
 *
 * It starts as the loader relocates it, which is before any constructor, and hears
 * of later modules through the loader's hook for debuggers. That is called under the
 * loader's lock, so the agent runs in one thread at a time. LD_AUDIT would tell it
 * as much, but then a program whose libraries have much thread-local storage, such
 * as jemalloc, fails to start.
 */
#include "agent/agent.h"

#include "agent/ask.h"
#include "agent/image.h"
#include "agent/loader.h"
#include "agent/module.h"
#include "agent/proc.h"
#include "system-path.h"

#define MAX_MODULES 16384

static struct module modules[MAX_MODULES];
static uint32_t modules_used, scans;
static struct link_namespace *first_namespace;
static uint64_t work;
static uint32_t run, first_filters;
static bool may_have_breakpoints;

/* The modules that are waiting for a question, and then those of the request. */
static struct module *waiting[BOARD_QUESTIONS], *asked[BOARD_QUESTIONS];
static uint32_t waiting_count;
static struct board_request request;
static size_t text_bytes;

uintptr_t hotorder_agent_origin_of(uintptr_t address)
{
	for (uint32_t i = 0; i < load(&modules_used); i++) {
		const uint8_t *stubs = load(&modules[i].stubs);

		if (stubs && address - (uintptr_t)stubs < modules[i].stub_bytes)
			return module_origin_of(&modules[i], address);
	}
	return 0;
}

/* The loader's order is mostly ours, so the search goes on from where the last one ended. */
static struct module *find_module(uintptr_t dynamic)
{
	static uint32_t next;

	for (uint32_t tried = 0; tried < modules_used; tried++) {
		next = next < modules_used ? next : 0;
		if (modules[next++].dynamic == dynamic)
			return &modules[next - 1];
	}
	return NULL;
}

static void note_module(const struct loaded *loaded)
{
	struct module *module = find_module((uintptr_t)loaded->dynamic);

	if (!module) {
		module = find_module(0);
		if (!module && modules_used == MAX_MODULES)
			return;
		module = module ? module : &modules[fetch_add(&modules_used, 1)];
		*module = (struct module){ .dynamic = (uintptr_t)loaded->dynamic,
					   .bias = loaded->bias,
					   .is_executable = loaded == first_namespace->first,
					   .is_new = true,
					   .is_the_systems = system_path_is_library(loaded->name) };
	}
	module->last_scan = scans;
}

static void add_question(struct module *module, const struct maps_line *line)
{
	module->inode = line->inode;
	asked[request.count] = module;
	request.questions[request.count++] =
		(struct board_question){ .bias = module->bias,
					 .is_executable = module->is_executable };
	memcpy(request.text + text_bytes, line->text, line->size);
	text_bytes += line->size;
}

/* Returns whether to read on. */
static bool on_line(const struct maps_line *line)
{
	for (uint32_t i = 0; i < waiting_count; i++) {
		if (waiting[i]->dynamic - line->start >= line->end - line->start)
			continue;
		if (text_bytes + line->size >= sizeof(request.text))
			return false;
		add_question(waiting[i], line);
	}
	return request.count < waiting_count;
}

/* Returns whether any new modules may be left. */
static bool ask_about_some(void)
{
	uint32_t count;

	waiting_count = request.count = 0;
	text_bytes = 0;
	for (uint32_t i = 0; i < modules_used && waiting_count < BOARD_QUESTIONS; i++)
		if (modules[i].is_new)
			waiting[waiting_count++] = &modules[i];
	if (waiting_count)
		maps_read(on_line);
	count = request.count;
	request.text[text_bytes] = '\0';
	request.work = work;
	request.run = run;
	if (!count)
		return false;
	request.process = system_process();
	request.user = system_user();
	request.has_image = image_is_mapped();
	if (!ask_recorder(&request, text_bytes + 1))
		return false;
	run = request.run;
	if (request.reads_maps && image_is_mapped() && !image_leave())
		module_note_image_seen();
	for (uint32_t i = 0; i < count; i++) {
		asked[i]->is_new = false;
		if (may_have_breakpoints)
			request.questions[i].image = 0;
		if (request.questions[i].plan)
			module_install(asked[i], &request.questions[i], run);
	}
	return true;
}

/* Returns whether any module is new. */
static bool list_modules(void)
{
	bool any = false;

	scans++;
	for (struct link_namespace *space = first_namespace; space; space = namespace_after(space))
		for (const struct loaded *loaded = space->first; loaded; loaded = loaded->next)
			if (loaded->dynamic)
				note_module(loaded);
	for (uint32_t i = 0; i < modules_used; i++) {
		if (modules[i].dynamic && modules[i].last_scan != scans)
			module_forget(&modules[i]);
		any |= modules[i].is_new;
	}
	return any;
}

/* The recorder lives under its own filters. Any other may kill for our calls. */
static bool is_safe_to_start(void)
{
	const char *trust = loader_variable("HOTORDER_TRUST_SECCOMP=");

	return !first_filters || first_filters == UINT32_MAX ||
	       (trust && *trust && *trust != '0') || ask_if_filters_are_shared(first_filters);
}

static bool is_safe_to_act(void)
{
	return proc_count_filters() == first_filters;
}

/* A module that misses its turn may be running by the next, and must then be left alone. */
static void give_up_new_modules(void)
{
	for (uint32_t i = 0; i < modules_used; i++) {
		if (modules[i].is_new && !modules[i].is_the_systems)
			module_note_missed();
		modules[i].is_new = false;
	}
}

static void patch_new_modules(void)
{
	while (ask_about_some())
		continue;
}

static void on_loader_event(void)
{
	for (struct link_namespace *space = first_namespace; space; space = namespace_after(space))
		if (space->is_changing)
			return;
	if (!list_modules())
		return;
	if (is_safe_to_act())
		patch_new_modules();
	give_up_new_modules();
}

static void start(void)
{
	const char *directory;
	int memory;

	first_namespace = loader_find_stack() ? loader_first_namespace() : NULL;
	if (!first_namespace)
		return;
	loader_hide_from_sanitizer(first_namespace);
	directory = loader_variable(BOARD_VARIABLE "=");
	if (!directory || !ask_set_directory(directory))
		return;
	first_filters = proc_count_filters();
	if (!is_safe_to_start())
		return;
	work = loader_work();
	list_modules();
	memory = proc_open_memory();
	may_have_breakpoints = !loader_divert_hook(first_namespace, memory, on_loader_event);
	system_close(memory);
	patch_new_modules();
	give_up_new_modules();
	if (may_have_breakpoints)
		module_note_missed();
}

static void nothing(void)
{
}

/* The loader calls an indirect function's resolver once the rest of the library is relocated. */
__attribute__((used)) static void (*resolve_started(void))(void)
{
	start();
	return nothing;
}

__attribute__((visibility("hidden"), ifunc("resolve_started"))) void agent_started(void);
__attribute__((used)) static void (*const reference)(void) = agent_started;
