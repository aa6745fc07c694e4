# SPDX-License-Identifier: MIT
tools_libcore_a_SOURCES += \
	tools/profile/fields.c tools/profile/fields.h \
	tools/profile/format.h \
	tools/profile/merge.c \
	tools/profile/profile.c tools/profile/profile.h \
	tools/profile/read.c \
	tools/profile/write.c
