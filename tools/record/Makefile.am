# SPDX-License-Identifier: MIT
tools_libcore_a_SOURCES += \
	tools/record/crash.c tools/record/crash.h \
	tools/record/drain.c tools/record/drain.h \
	tools/record/instrumented.c tools/record/instrumented.h \
	tools/record/jumps/answer.c \
	tools/record/jumps/board.c tools/record/jumps/board.h \
	tools/record/jumps/edges.c tools/record/jumps/edges.h \
	tools/record/jumps/image.c tools/record/jumps/image.h \
	tools/record/jumps/inject.c \
	tools/record/jumps/islands.c tools/record/jumps/islands.h \
	tools/record/jumps/jump-plan.c tools/record/jumps/jump-plan.h \
	tools/record/jumps/jump-run.c tools/record/jumps/jump-run.h \
	tools/record/jumps/jumper.c tools/record/jumps/jumper.h \
	tools/record/jumps/maps-readers.c tools/record/jumps/maps-readers.h \
	tools/record/jumps/newcomers.c tools/record/jumps/newcomers.h \
	tools/record/jumps/outside.c tools/record/jumps/outside.h \
	tools/record/jumps/planner.c tools/record/jumps/planner.h \
	tools/record/jumps/restore.c \
	tools/record/jumps/unseen.c tools/record/jumps/unseen.h \
	tools/record/preload.c tools/record/preload.h \
	tools/record/recording.h \
	tools/record/release/keeper.c tools/record/release/keeper.h \
	tools/record/release/module-select.c tools/record/release/module-select.h \
	tools/record/release/recorder.h \
	tools/record/release/run-counts.c tools/record/release/run-counts.h \
	tools/record/release/watched-module.c tools/record/release/watched-module.h \
	tools/record/summary.c tools/record/summary.h \
	tools/record/traps/attach.c \
	tools/record/traps/late-trap.c tools/record/traps/late-trap.h \
	tools/record/traps/process-tree.c tools/record/traps/process-tree.h \
	tools/record/traps/sigtrap.c tools/record/traps/sigtrap.h \
	tools/record/traps/sites.c tools/record/traps/sites.h \
	tools/record/traps/space.c tools/record/traps/space.h \
	tools/record/traps/stops.c \
	tools/record/traps/trapper.c tools/record/traps/trapper.h \
	tools/record/trial-run.c tools/record/trial-run.h \
	tools/record/unmodified.c tools/record/unmodified.h
