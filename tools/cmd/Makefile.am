# SPDX-License-Identifier: MIT
tools_libcore_a_SOURCES += \
	tools/cmd/command.c tools/cmd/command.h \
	tools/cmd/config.c \
	tools/cmd/diff.c \
	tools/cmd/estimate.c \
	tools/cmd/export.c \
	tools/cmd/finish.c \
	tools/cmd/info.c \
	tools/cmd/input.c tools/cmd/input.h \
	tools/cmd/link.c \
	tools/cmd/log.c \
	tools/cmd/measure.c \
	tools/cmd/merge.c \
	tools/cmd/order.c \
	tools/cmd/record.c \
	tools/cmd/record-release.c tools/cmd/record-release.h \
	tools/cmd/report.c \
	tools/cmd/verify.c
