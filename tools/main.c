/* SPDX-License-Identifier: MIT */
#include <errno.h>
#include <locale.h>
#include <stdio.h>
#include <string.h>

#include "cmd/command.h"
#include "link/link.h"
#include "process/child.h"

enum {
	STATUS_FAILED = 1,
	STATUS_USAGE = 2,
	STATUS_OWN_FAILURE = 125,
	STATUS_NOT_EXECUTABLE = 126,
	STATUS_NOT_FOUND = 127,
};

static const struct command *const commands[] = {
	&command_estimate, &command_record, &command_link,   &command_verify, &command_measure,
	&command_report,   &command_log,    &command_export, &command_order,  &command_merge,
	&command_diff,	   &command_info,   &command_finish, &command_config,
};

static void print_help(FILE *stream)
{
	fputs("Usage: hotorder COMMAND [OPTION...]\n\n"
	      "Records which functions a program runs, and orders them for the linker.\n\n"
	      "Commands:\n",
	      stream);
	for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
		fprintf(stream, "  %-8s %s\n", commands[i]->name, commands[i]->summary);
	fputs("\nTo start:\n"
	      "  cc -O2 -g -ffunction-sections -c prog.c && cc prog.o -o prog\n"
	      "  hotorder record --no-rebuild -- ./prog\n"
	      "  hotorder link cc prog.o -o prog\n"
	      "  hotorder verify prog\n\n"
	      "See `hotorder COMMAND --help`, `hotorder --version` and hotorder(1).\n",
	      stream);
}

static int status_of(const struct command *command, const GError *error)
{
	if (error_is(error, ERROR_COMMAND_NOT_FOUND))
		return STATUS_NOT_FOUND;
	if (error_is(error, ERROR_COMMAND_NOT_EXECUTABLE))
		return STATUS_NOT_EXECUTABLE;
	if (command->runs_program)
		return STATUS_OWN_FAILURE;
	return error_is(error, ERROR_USAGE) ? STATUS_USAGE : STATUS_FAILED;
}

static int run(const struct command *command, char **arguments)
{
	g_autoptr(GError) error = NULL;
	int status = command->run(command, arguments, &error);

	if (!error && (fflush(stdout) || ferror(stdout)))
		error_set_errno(&error, "cannot write to standard output");
	if (!error)
		return status;
	say("%s", error->message);
	return status_of(command, error);
}

int main(int argc, char **argv)
{
	const char *name = argc > 1 ? argv[1] : NULL;

	child_capture_signals();
	signal(SIGXFSZ, SIG_IGN); /* so that a size limit is an error that we can report */
	setlocale(LC_CTYPE, "");
	if (argc && link_is_stand_in(*argv))
		link_stand_in(argv);
	if (g_str_has_suffix(program_invocation_short_name, "hotorder-link"))
		return run(&command_link, argv);
	if (!name) {
		print_help(stderr);
		return STATUS_USAGE;
	}
	if (!strcmp(name, "--version")) {
		print_version();
		return 0;
	}
	if (!strcmp(name, "--help") || !strcmp(name, "-h") ||
	    (!strcmp(name, "help") && argc == 2)) {
		print_help(stdout);
		return 0;
	}
	for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
		if (!strcmp(name, commands[i]->name))
			return run(commands[i], argv + 1);
		if (!strcmp(name, "help") && !strcmp(argv[2], commands[i]->name))
			return run(commands[i], (char *[]){ argv[2], "--help", NULL });
	}
	say("there is no command \"%s\"; `hotorder --help` lists them",
	    strcmp(name, "help") ? name : argv[2]);
	return STATUS_USAGE;
}
