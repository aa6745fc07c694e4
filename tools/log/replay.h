/* SPDX-License-Identifier: MIT */
/* Plays a thread's log back as calls, with memory for one block and the open calls. */
#pragma once

#include "log/run.h"

/* Times are nanoseconds since the run started, and 0 in a log that has none. */
struct log_call {
	uint32_t function, depth;
	uint64_t count; /* of the function's calls in this thread, this one included */
	uint64_t start_ns;
	/* Its entry is not in what is played: it was before a fork, lost or skipped. */
	bool is_resumed;
	bool is_unfinished; /* on leaving: the log ends before it does */
};

struct log_loss {
	uint64_t calls; /* 0 if that is not known */
	uint64_t at_ns, until_ns;
	bool is_damage; /* or else the runtime had no room */
	bool is_counted; /* later counts include these calls */
};

/* Each enter has its leave. All but `enter` may be NULL. */
struct log_sink {
	void (*enter)(struct log_sink *sink, const struct log_call *call);
	void (*leave)(struct log_sink *sink, const struct log_call *call, uint64_t end_ns);
	void (*lose)(struct log_sink *sink, const struct log_loss *loss);
	/* The functions that are open at the end, outermost first. Their leaves follow. */
	void (*end)(struct log_sink *sink, const GArray *functions);
	bool is_done; /* the sink sets this to stop, and may be told a little more */
};

/* Starts after `skip` of the thread's calls. Damage is left in the run, and shown as a loss. */
void log_replay(struct log_run *run, const struct log_thread *thread, uint64_t skip,
		struct log_sink *sink) __attribute__((nonnull));

/*
 * The same in steps of a few calls; the last step returns false. Replays of one run that
 * take turns have true times and depths, but not counts.
 */
struct replay *replay_new(struct log_run *run, const struct log_thread *thread, uint64_t skip,
			  struct log_sink *sink) __attribute__((nonnull));
bool replay_step(struct replay *replay);
void replay_free(struct replay *replay);

/* Takes all the steps that are left, and frees it. */
void replay_finish(struct replay *replay);

/* None of its calls is earlier. */
uint64_t log_thread_start_ns(const struct log_run *run, const struct log_thread *thread);
