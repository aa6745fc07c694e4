/* SPDX-License-Identifier: MIT */
#include "log/death.h"

#include <string.h>

#include "log/files.h"

#define MAX_FILE_BYTES 4096

struct death_file {
	char magic[16];
	uint32_t version;
	uint32_t checksum; /* of the rest */
	struct log_death death;
};

bool log_death_write(const struct log_death *death, const struct folder *top, const char *stem,
		     GError **error)
{
	const struct death_file file = { LOG_DEATH_MAGIC, LOG_VERSION,
					 log_checksum(death, sizeof(*death)), *death };
	g_autoptr(GString) content = g_string_new_len((const char *)&file, sizeof(file));
	g_autofree char *name = g_strconcat(stem, LOG_DEATH_SUFFIX, NULL);
	g_autoptr(Folder) logs = logs_folder_make(top, error);

	return logs && file_replace(logs, name, content, error);
}

bool log_death_read(struct log_death *death, const struct folder *logs, const char *stem,
		    GError **error)
{
	g_autofree char *name = g_strconcat(stem, LOG_DEATH_SUFFIX, NULL);
	g_autofree char *path = folder_path(logs, name);
	g_autoptr(GString) content = NULL;
	struct death_file file = { 0 };

	if (!folder_has(logs, name))
		return true;
	content = file_read(logs, name, MAX_FILE_BYTES, error);
	if (!content)
		return false;
	memcpy(&file, content->str, MIN(content->len, sizeof(file)));
	if (!log_check_version(file.magic, LOG_DEATH_MAGIC, file.version, path, error))
		return false;
	if (content->len != sizeof(file) ||
	    file.checksum != log_checksum(&file.death, sizeof(file.death)) ||
	    file.death.other_name[THREAD_NAME_BYTES - 1])
		return fail(error, "%s is damaged", path);
	*death = file.death;
	return true;
}
