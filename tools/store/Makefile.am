# SPDX-License-Identifier: MIT
tools_libcore_a_SOURCES += \
	tools/store/beside.c tools/store/beside.h \
	tools/store/directory.c tools/store/directory.h \
	tools/store/files.h \
	tools/store/finish.c tools/store/finish.h \
	tools/store/input.c tools/store/input.h \
	tools/store/intervals.c tools/store/intervals.h \
	tools/store/live.c tools/store/live.h \
	tools/store/merging.c tools/store/merging.h \
	tools/store/names.c tools/store/names.h \
	tools/store/prepare.c tools/store/prepare.h \
	tools/store/raw.c tools/store/raw.h \
	tools/store/resolve.c tools/store/resolve.h \
	tools/store/results.c tools/store/results.h \
	tools/store/snapshot.c tools/store/snapshot.h
