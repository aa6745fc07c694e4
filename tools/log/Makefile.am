# SPDX-License-Identifier: MIT
tools_libcore_a_SOURCES += \
	tools/log/costs.c tools/log/costs.h \
	tools/log/death.c tools/log/death.h \
	tools/log/encode.c tools/log/encode.h \
	tools/log/files.c tools/log/files.h \
	tools/log/filter.c tools/log/filter.h \
	tools/log/format.h \
	tools/log/names.c tools/log/names.h \
	tools/log/phrases.c tools/log/phrases.h \
	tools/log/replay.c tools/log/replay.h \
	tools/log/run.c tools/log/run.h \
	tools/log/set.c tools/log/set.h \
	tools/log/store.c tools/log/store.h \
	tools/log/stream-file.h \
	tools/log/stream-pass.c \
	tools/log/stream.c tools/log/stream.h
