/* SPDX-License-Identifier: MIT */
/* What stubs and their routines agree on. The assembler reads this too. */
#pragma once

/* The parts of a module's data, and the one number that the routines need besides. */
#define PART_MARKS 0 /* a byte for each site: it was entered since the recorder last looked */
#define PART_TICKETS 1 /* 32 bits for each: its place among the run's first calls, from 1 */
#define PART_CALLERS 2 /* a struct stub_cell for each: who set its mark, and calls with no edge */
#define PART_EDGES                                                                    \
	3 /* a hash table of struct stub_cell: a return address and a site, and calls \
	   */
#define PART_RUN_PAGE 4
#define PART_EDGE_MASK 5
#define PARTS 6

#define EDGE_PROBES 256 /* the table has as many cells to spare at its end */
#define EDGE_SITE_BITS                                                             \
	24 /* a key has the site plus 1 there, and above it the address's low bits \
	    */

#define SITE_HAS_NO_CALLER_BIT 31 /* in the number that a stub pushes */
#define STUB_RED_ZONE 128
