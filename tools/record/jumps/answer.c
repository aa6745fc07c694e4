/* SPDX-License-Identifier: MIT */
/* Telling the agent in a process what to do with its new modules. */
#include <string.h>
#include <unistd.h>

#include "record/jumps/image.h"
#include "record/jumps/jumper.h"
#include "record/jumps/maps-readers.h"

static bool publish(struct jumper *jumper, struct jump_plan *plan, GError **error)
{
	return plan->plan_file.number ||
	       board_publish(&jumper->board, &plan->plan_file, plan->plan, plan->plan_bytes, error);
}

/* Only its own user can open a run's file, so a process that has become another begins anew. */
static struct jump_run *find_run(struct jumper *jumper, struct board_request *request,
				 GError **error)
{
	struct jump_run *run = g_hash_table_lookup(jumper->runs, GUINT_TO_POINTER(request->run));
	int fd;

	if (run && run != jumper->own_run && run->user == request->user && run->page)
		return run;
	fd = board_create_file(&jumper->board, 0600, &request->run, error);
	if (fd < 0)
		return NULL;
	run = jumper_add_run(jumper, request->run, request->work);
	run->user = request->user;
	run->origin = (struct run_origin){ request->process, (uint64_t)g_get_real_time() / 1000 };
	/* This fails, and need not work, if the user is our own in another namespace. */
	if (run->user != geteuid() && fchown(fd, run->user, (gid_t)-1))
		g_debug("run %u stays ours", run->number);
	return jump_run_add_file(run, fd, error) ? run : NULL;
}

/* Returns the plan that it has given, if any. The run holds that. */
static struct jump_plan *answer_question(struct jumper *jumper, struct board_request *request,
					 struct board_question *question,
					 const struct code_mapping *mapping)
{
	g_autoptr(WatchedModule) module = module_select_find(
		jumper->selector, mapping, (pid_t)request->process, question->is_executable);
	const struct placement *placement = NULL;
	struct jump_run *run = NULL;
	GError *error = NULL;

	if (!module)
		return NULL;
	if (publish(jumper, jump_plan_of(module), &error))
		run = find_run(jumper, request, &error);
	if (run)
		placement = jump_run_place(run, jump_plan_of(module), question->bias,
					   question->is_executable, &error);
	if (!placement) {
		jumper_note_failure(jumper, module->name, error);
		return NULL;
	}
	question->plan = placement->plan->plan_file.number;
	question->data_page = placement->data_page;
	return placement->plan;
}

void jumper_answer(struct board_request *request, void *data)
{
	struct jumper *jumper = data;
	struct code_mapping mappings[BOARD_QUESTIONS];
	struct board_question *executable = NULL;
	struct jump_plan *large = NULL;
	char *rest = request->text;
	size_t count = 0;

	for (uint32_t i = 0; i < request->count; i++) {
		struct board_question *question = &request->questions[i];
		char *line = strsep(&rest, "\n");
		struct jump_plan *plan;

		question->plan = 0;
		if (!line || !code_mapping_parse(&mappings[count], line))
			continue;
		plan = answer_question(jumper, request, question, &mappings[count++]);
		if (plan && plan->may_be_mapped && question->is_executable) {
			executable = question;
			large = plan;
		}
	}
	request->reads_maps = false;
	while ((large || request->has_image) && !request->reads_maps && count)
		request->reads_maps = maps_readers_have(jumper->maps_readers, &mappings[--count],
							(pid_t)request->process);
	if (large && !request->reads_maps)
		image_offer(&jumper->board, large, executable);
}
