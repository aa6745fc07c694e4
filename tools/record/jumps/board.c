/* SPDX-License-Identifier: MIT */
#include "record/jumps/board.h"

#include <errno.h>
#include <pthread.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <sys/statvfs.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <linux/futex.h>

#include "process/process-info.h"
#include "record/jumps/jump-run.h"

#define SHARED_MEMORY "/dev/shm"
#define LEAST_FREE_BYTES (256u << 20) /* containers give it much less */
#define ABANDONED_AFTER_S 60
#define PASS_THROUGH 0711 /* a process that changes its user can still open what it knows of */

#define DOUBTED_WARNING                                                                       \
	"programs that began under a seccomp filter are not recorded; if it allows ordinary " \
	"file calls, set HOTORDER_TRUST_SECCOMP=1, or else use --traps"
#define UNANSWERED_WARNING                                                    \
	"a program waited " G_STRINGIFY(                                      \
		BOARD_PATIENCE_S) " s for hotorder, and went on unrecorded; " \
				  "if a debug file was being fetched, it is cached now, so record again"

G_STATIC_ASSERT(sizeof(pthread_mutex_t) <= sizeof(((struct board *)NULL)->mutex));

static bool has_room(const char *path, uint64_t size)
{
	struct statvfs space;

	return !statvfs(path, &space) &&
	       (uint64_t)space.f_bavail * space.f_frsize >= LEAST_FREE_BYTES + size;
}

static bool forbids_code(const char *path)
{
	struct statvfs mount;

	return statvfs(path, &mount) || mount.f_flag & ST_NOEXEC;
}

/* Images need a file system that allows code. */
static const char *parent_directory(void)
{
	const char *temporary = g_get_tmp_dir();

	if (access(SHARED_MEMORY, W_OK) || !has_room(SHARED_MEMORY, 0))
		return temporary;
	return forbids_code(SHARED_MEMORY) && !forbids_code(temporary) && !access(temporary, W_OK) ?
		       temporary :
		       SHARED_MEMORY;
}

/* Those of recordings that were killed whole. */
static void remove_abandoned(const char *parent)
{
	g_autoptr(GDir) directory = g_dir_open(parent, 0, NULL);

	for (const char *name; directory && (name = g_dir_read_name(directory));) {
		g_autofree char *path = g_build_filename(parent, name, NULL);
		g_auto(descriptor) fd = g_str_has_prefix(name, RUN_FILE_MARK "-") ?
						open(path, O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC) :
						-1;
		struct stat status;

		if (fd >= 0 && !fstat(fd, &status) && status.st_uid == geteuid() &&
		    time(NULL) - status.st_mtime > ABANDONED_AFTER_S && !file_try_lock(fd))
			tree_remove(path);
	}
}

bool board_place_make(struct board_place *place, GError **error)
{
	g_autofree char *parent = g_canonicalize_filename(parent_directory(), NULL);
	g_autofree char *outer = g_build_filename(parent, RUN_FILE_MARK "-XXXXXX", NULL);
	uint64_t secret[2];

	*place = (struct board_place){ NULL, -1 };
	remove_abandoned(parent);
	if (getentropy(secret, sizeof(secret)) || !g_mkdtemp(outer))
		return fail_errno(error, "cannot make a directory in %s", parent);
	place->path = g_strdup_printf("%s/%016" PRIx64 "%016" PRIx64, outer, secret[0], secret[1]);
	place->lock = open(outer, O_DIRECTORY | O_CLOEXEC);
	return (!file_try_lock(place->lock) && !mkdir(place->path, PASS_THROUGH) &&
		!chmod(place->path, PASS_THROUGH) && !chmod(outer, PASS_THROUGH)) ||
	       fail_errno(error, "cannot make a directory in %s", outer);
}

static void remove_place(const char *path)
{
	g_autofree char *outer = g_path_get_dirname(path);

	tree_remove(outer);
}

void board_place_remove(struct board_place *place)
{
	if (!place->path)
		return;
	remove_place(place->path);
	g_clear_pointer(&place->path, g_free);
	descriptor_close(place->lock);
}

char *board_file_path(const struct board_server *server, uint32_t number)
{
	return g_strdup_printf("%s/%0*x", server->path, BOARD_NAME_DIGITS, number);
}

static int create_file(const struct board_server *server, uint32_t number, mode_t mode,
		       GError **error)
{
	g_autofree char *path = board_file_path(server, number);
	int fd = open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, mode);

	if (fd < 0)
		error_set_errno(error, "cannot make a file in %s", parent_directory());
	else
		fchmod(fd, mode);
	return fd;
}

int board_create_file(struct board_server *server, mode_t mode, uint32_t *number, GError **error)
{
	*number = ++server->last_number;
	return create_file(server, *number, mode, error);
}

bool board_publish(struct board_server *server, struct board_file *file, const void *bytes,
		   size_t size, GError **error)
{
	g_auto(descriptor) fd = board_create_file(server, 0644, &file->number, error);

	file->path = board_file_path(server, file->number);
	if (fd >= 0 && descriptor_write(fd, &(GString){ (char *)bytes, size, 0 }))
		return true;
	if (fd >= 0)
		error_set_errno(error, "cannot write to %s", parent_directory());
	board_file_remove(file);
	return false;
}

void board_file_remove(struct board_file *file)
{
	if (file->path)
		unlink(file->path);
	g_free(file->path);
	*file = (struct board_file){ 0 };
}

bool board_has_room(const struct board_server *server, uint64_t size)
{
	return has_room(server->path, size);
}

bool board_open(struct board_server *server, const char *path, GError **error)
{
	g_auto(descriptor) fd = -1;
	struct thread_status status;
	pthread_mutexattr_t shared;
	void *board = MAP_FAILED;

	*server = (struct board_server){ .path = path };
	fd = create_file(server, BOARD_FILE, 0666, error);
	if (fd < 0)
		return false;
	errno = posix_fallocate(fd, 0, sizeof(struct board));
	if (!errno)
		board = mmap(NULL, sizeof(struct board), PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
	if (board == MAP_FAILED)
		return fail_errno(error, "cannot make a file in %s", parent_directory());
	server->board = board;
	if (thread_status_read(getpid(), &status))
		server->board->filters = (uint32_t)(status.seccomp_mode + status.seccomp_filters);
	pthread_mutexattr_init(&shared);
	pthread_mutexattr_setpshared(&shared, PTHREAD_PROCESS_SHARED);
	pthread_mutexattr_setrobust(&shared, PTHREAD_MUTEX_ROBUST);
	pthread_mutex_init(board, &shared);
	pthread_mutex_lock(board);
	return true;
}

static void wake(uint32_t *word)
{
	syscall(SYS_futex, word, FUTEX_WAKE, INT32_MAX, NULL, NULL, 0);
}

void board_close(struct board_server *server)
{
	if (!server->board)
		return;
	pthread_mutex_unlock((pthread_mutex_t *)server->board->mutex);
	for (size_t i = 0; i < BOARD_SLOTS; i++)
		wake(&server->board->slots[i].state);
	munmap(server->board, sizeof(*server->board));
	remove_place(server->path);
}

static void advance(struct board_slot *slot, uint32_t state, uint32_t next)
{
	if (__atomic_compare_exchange_n(&slot->state, &state, next, false, __ATOMIC_SEQ_CST,
					__ATOMIC_SEQ_CST))
		wake(&slot->state);
}

void board_serve(struct board_server *server, void (*answer)(struct board_request *, void *data),
		 void *data)
{
	const gint64 now = g_get_monotonic_time(),
		     patience = (gint64)BOARD_PATIENCE_S * G_USEC_PER_SEC;
	struct board_request request;

	for (size_t i = 0; i < BOARD_SLOTS; i++) {
		struct board_slot *slot = &server->board->slots[i];
		uint32_t state = __atomic_load_n(&slot->state, __ATOMIC_ACQUIRE);
		uint32_t phase = state % SLOT_PHASES;

		if (state != server->states[i])
			server->changed_us[i] = now;
		server->states[i] = state;
		if (phase == SLOT_ASKED) {
			request = slot->request;
			request.count = MIN(request.count, BOARD_QUESTIONS);
			request.text[sizeof(request.text) - 1] = '\0';
			answer(&request, data);
			memcpy(&slot->request, &request, offsetof(struct board_request, text));
			advance(slot, state, state + 1);
		} else if (phase != SLOT_FREE && now - server->changed_us[i] > 2 * patience) {
			advance(slot, state, state - phase + SLOT_PHASES);
		}
	}
}

void board_describe(const struct board_server *server, GPtrArray *warnings)
{
	if (server->board && g_atomic_int_get(&server->board->doubted))
		g_ptr_array_add(warnings, g_strdup(DOUBTED_WARNING));
	if (server->board && g_atomic_int_get(&server->board->unanswered))
		g_ptr_array_add(warnings, g_strdup(UNANSWERED_WARNING));
}
