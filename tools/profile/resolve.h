/* SPDX-License-Identifier: MIT */
#pragma once

#include "profile/names.h"
#include "profile/profile.h"
#include "profile/raw.h"

/*
 * Makes a normalised profile of one record. Calls that cannot be named are left
 * out, as losses, and *problem, which is the profile's, then says why.
 */
struct profile *resolve_record(const struct raw_record *record, struct name_store *store,
			       const char **problem);
