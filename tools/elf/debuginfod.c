/* SPDX-License-Identifier: MIT */
/*
 * The client is loaded when it is needed. It brings curl and a TLS library, which would
 * slow the start of every command, and so the exit of every preloaded program.
 */
#include "elf/debuginfod.h"

#include <dlfcn.h>
#include <errno.h>

#include "base/file.h"
#include "base/variable.h"

#define CLIENT_LIBRARY "libdebuginfod.so.1"

static int fetch(void *library, const char *build_id, char **path)
{
	void *(*begin)(void) = dlsym(library, "debuginfod_begin");
	int (*find)(void *, const char *, int, char **) =
		dlsym(library, "debuginfod_find_debuginfo");
	void (*end)(void *) = dlsym(library, "debuginfod_end");
	void *client = begin && find && end ? begin() : NULL;
	int fd;

	if (!client)
		return -ENOSYS;
	fd = find(client, build_id, 0, path); /* with a length of 0, the ID is text */
	end(client);
	return fd;
}

struct elf_file *debuginfod_open(const char *build_id, const char *module)
{
	g_autofree char *path = NULL;
	void *library;
	int fd;

	if (!variable_or("DEBUGINFOD_URLS", NULL))
		return NULL;
	library = dlopen(CLIENT_LIBRARY, RTLD_LAZY);
	if (!library) {
		say_once("warning: DEBUGINFOD_URLS is ignored: %s", dlerror());
		return NULL;
	}
	fd = fetch(library, build_id, &path);
	if (fd < 0 && fd != -ENOENT)
		say_once("warning: cannot fetch the debug file of %s from DEBUGINFOD_URLS: %s",
			 module, g_strerror(-fd));
	if (fd < 0)
		return NULL;
	descriptor_close(fd); /* it would be inherited by the programs that we run */
	return elf_file_open(path, NULL);
}
