/* SPDX-License-Identifier: MIT */
#pragma once

#include "profile/profile.h"
#include "store/names.h"
#include "store/raw.h"

/*
 * Makes a normalised profile of one record. Calls that cannot be named are left
 * out, as losses, and *problem, which is the profile's, then says why. log_edges,
 * unless it is NULL, gets a struct log_edge for each edge of the record.
 */
struct profile *resolve_record(const struct raw_record *record, struct name_store *store,
			       GArray *log_edges, const char **problem);
