# SPDX-License-Identifier: MIT
tools_libcore_a_SOURCES += \
	tools/record/drain.c tools/record/drain.h \
	tools/record/instrumented.c tools/record/instrumented.h \
	tools/record/preload.c tools/record/preload.h \
	tools/record/recording.h \
	tools/record/summary.c tools/record/summary.h \
	tools/record/traps/attach.c \
	tools/record/traps/late-trap.c tools/record/traps/late-trap.h \
	tools/record/traps/module-select.c tools/record/traps/module-select.h \
	tools/record/traps/process-tree.c tools/record/traps/process-tree.h \
	tools/record/traps/session.c tools/record/traps/session.h \
	tools/record/traps/sigtrap.c tools/record/traps/sigtrap.h \
	tools/record/traps/space.c tools/record/traps/space.h \
	tools/record/traps/stops.c \
	tools/record/traps/tracer-process.c tools/record/traps/tracer-process.h \
	tools/record/traps/trap-counts.c tools/record/traps/trap-counts.h \
	tools/record/traps/trapper.c tools/record/traps/trapper.h
