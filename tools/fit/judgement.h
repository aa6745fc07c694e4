/* SPDX-License-Identifier: MIT */
/* `verify`: the pages that a profile needs in a binary, against those in its best order. */
#pragma once

#include "fit/fitting.h"
#include "fit/splitting.h"
#include "fit/strays.h"
#include "fit/trial.h"

struct explanation {
	const char *id, *text, *advice;
};

struct cause {
	const struct explanation *explanation;
	double percent; /* of the functions that ran; by weight, for a stale profile */
	GPtrArray *symbols;
};

struct judgement {
	const struct fitting *fitting;
	double threshold;
	bool passed, is_stale;
	struct footprint actual, best;
	struct footprint unseen; /* the forecast for new work; zeros if there is none */
	const struct trial *trial; /* or NULL */
	double excess; /* the percentage of the pages, or of the windows, that an order would save
			*/
	const char *strategy; /* NULL, or one that it follows instead, and the excess is over */
	struct strays strays;
	struct splitting splitting;
	char *blocks; /* what there is to say of recorded blocks, or NULL */
	GArray *causes; /* empty if it passed */
	GPtrArray *notes; /* what would gain more, though it is not the link's fault */
};

typedef struct judgement Judgement;

void judgement_make(struct judgement *judgement, const struct fitting *fitting, double threshold,
		    const struct trial *trial);
void judgement_clear(struct judgement *judgement);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Judgement, judgement_clear)
