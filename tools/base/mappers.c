/* SPDX-License-Identifier: MIT */
#include "base/mappers.h"

#include <errno.h>
#include <linux/magic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/vfs.h>
#include <time.h>
#include <unistd.h>

#include "record-format.h"

#define HAS_NOT_EXECED 0x40 /* PF_FORKNOEXEC */
#define FIRST_PID_NAMESPACE 0xeffffffc /* its inode */
#define CLOCK_SLACK_MS 50

/* Of /proc/PID/stat, counted from the state. */
enum { STAT_PARENT = 1, STAT_FLAGS = 6, STAT_START = 19 };

struct search {
	char *line_end; /* of the file in /proc/PID/maps */
	struct run_origin origin;
	int64_t boot_ms;
};

bool mappers_keep_locks(int fd)
{
	struct statfs disk;

	return fstatfs(fd, &disk) || disk.f_type != OVERLAYFS_SUPER_MAGIC;
}

static char *read_proc(const char *process, const char *file, GError **error)
{
	g_autofree char *path = g_build_filename("/proc", process, file, NULL);
	char *text = NULL;

	g_file_get_contents(path, &text, NULL, error);
	return text;
}

/* Another mount namespace has other paths, but our files' last two names are unique. */
static char *line_end_of(int fd)
{
	g_autofree char *link = g_strdup_printf("/proc/self/fd/%d", fd);
	g_autofree char *path = g_file_read_link(link, NULL);
	const char *name = path ? strrchr(path, '/') : NULL;
	const char *folder = name ? g_strrstr_len(path, name - path, "/") : NULL;

	return folder ? g_strconcat(folder, "\n", NULL) : NULL;
}

static enum mappers look_at_maps(const struct search *search, const char *thread, bool *is_empty)
{
	g_autoptr(GError) error = NULL;
	g_autofree char *maps = read_proc(thread, "maps", &error);

	*is_empty = maps && !*maps;
	if (maps)
		return strstr(maps, search->line_end) ? MAPPERS_SOME : MAPPERS_NONE;
	return error->code == G_FILE_ERROR_ACCES || error->code == G_FILE_ERROR_PERM ?
		       MAPPERS_PERHAPS :
		       MAPPERS_NONE;
}

/* A process whose first thread has ended shows its mappings only through another. */
static enum mappers look_at(const struct search *search, const char *process)
{
	g_autofree char *path = g_build_filename("/proc", process, "task", NULL);
	bool is_empty;
	enum mappers found = look_at_maps(search, process, &is_empty);
	g_autoptr(GDir) threads = is_empty ? g_dir_open(path, 0, NULL) : NULL;

	for (const char *thread; threads && !found && (thread = g_dir_read_name(threads));)
		found = look_at_maps(search, thread, &is_empty);
	return found;
}

static const char *stat_field(const char *stat, int number)
{
	const char *field = stat ? strrchr(stat, ')') : NULL;

	for (int i = 0; field && i <= number; i++)
		field = strchr(field + 1, ' ');
	return field ? field + 1 : "";
}

static bool is_fork_since_start(const struct search *search, const char *stat)
{
	int64_t ticks = strtoll(stat_field(stat, STAT_START), NULL, 10);

	return strtoul(stat_field(stat, STAT_FLAGS), NULL, 10) & HAS_NOT_EXECED &&
	       search->boot_ms + ticks * 1000 / sysconf(_SC_CLK_TCK) + CLOCK_SLACK_MS >=
		       (int64_t)search->origin.start_ms;
}

/* Such a fork is of the run only if its parent is, which is looked at for itself. */
static bool has_parents_name(const char *process, const char *stat)
{
	const char *field = stat_field(stat, STAT_PARENT);
	g_autofree char *parent = g_strndup(field, strcspn(field, " "));
	g_autofree char *own = read_proc(process, "comm", NULL);
	g_autofree char *parents = read_proc(parent, "comm", NULL);

	return !g_strcmp0(own, parents);
}

/* The last number on a line of a status file. */
static uint64_t last_number(const char *status, const char *label)
{
	const char *line = strstr(status, label), *end = line ? strchr(line + 1, '\n') : NULL;

	return end ? g_ascii_strtoull(g_strrstr_len(line, end - line, "\t"), NULL, 10) : 0;
}

static enum mappers look_if_of_run(const struct search *search, const char *process)
{
	g_autofree char *status = read_proc(process, "status", NULL);
	g_autofree char *stat = read_proc(process, "stat", NULL);
	bool is_first = status && last_number(status, "\nNSpid:\t") == search->origin.pid;
	bool is_fork = is_fork_since_start(search, stat);
	enum mappers found = status && (is_first || is_fork || !search->origin.pid) ?
				     look_at(search, process) :
				     MAPPERS_NONE;

	if (found != MAPPERS_PERHAPS)
		return found;
	/* Only root can have begun as us, and be another user now. */
	if (geteuid() && last_number(status, "\nUid:\t") != geteuid())
		return MAPPERS_NONE;
	return is_first || (is_fork && !has_parents_name(process, stat)) ? found : MAPPERS_NONE;
}

static int64_t boot_time_ms(void)
{
	struct timespec up;

	clock_gettime(CLOCK_BOOTTIME, &up);
	return g_get_real_time() / 1000 - up.tv_sec * INT64_C(1000) - up.tv_nsec / 1000000;
}

enum mappers mappers_find(int fd, struct run_origin origin)
{
	g_autofree char *line_end = line_end_of(fd);
	g_autofree char *self = g_file_read_link("/proc/self", NULL);
	g_autofree char *first = g_strdup_printf("%u", origin.pid);
	g_autoptr(GDir) processes = g_dir_open("/proc", 0, NULL);
	const struct search search = { line_end, origin, boot_time_ms() };
	enum mappers found = MAPPERS_NONE;

	if (!line_end || !self || !processes)
		return MAPPERS_PERHAPS;
	/* The likeliest first, and then in order of birth, so that no fork slips behind us. */
	for (const char *process = first; process && found != MAPPERS_SOME;
	     process = g_dir_read_name(processes)) {
		enum mappers each = g_ascii_isdigit(*process) && strcmp(process, self) != 0 ?
					    look_if_of_run(&search, process) :
					    MAPPERS_NONE;

		found = MAX(found, each);
	}
	return found;
}

/* Only the machine's first namespace is known to hold all others. */
static bool can_see_into(uint32_t pid_namespace)
{
	struct stat own;

	return !pid_namespace ||
	       (!stat("/proc/self/ns/pid", &own) &&
		(own.st_ino == pid_namespace || own.st_ino == FIRST_PID_NAMESPACE));
}

/* A file system without locks tells of nobody, and cannot have been recorded in. */
enum mappers mappers_of_raw_file(const struct folder *raw, const char *name, int fd)
{
	g_autofree char *record_name =
		g_strdup_printf("%.*s" RECORD_SUFFIX, (int)strcspn(name, "."), name);
	g_auto(descriptor) record = -1;
	struct record_header header = { 0 };
	enum mappers found;

	if (flock(fd, LOCK_EX | LOCK_NB) && errno == EWOULDBLOCK)
		return MAPPERS_SOME;
	flock(fd, LOCK_UN);
	record = file_open(raw, record_name, NULL);
	if (record >= 0 && pread(record, &header, sizeof(header), 0) != sizeof(header))
		header = (struct record_header){ 0 };
	if (mappers_keep_locks(fd) && !header.unlocked)
		return MAPPERS_NONE;
	found = mappers_find(
		fd, (struct run_origin){ header.pid, header.pid ? header.start_ms : INT64_MAX });
	return found == MAPPERS_NONE && !can_see_into(header.pid_namespace) ? MAPPERS_PERHAPS :
									      found;
}
