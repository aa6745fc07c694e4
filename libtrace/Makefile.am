# SPDX-License-Identifier: MIT
# The runtime is linked as a program with -shared: libtool cannot install under a prefix with a space.
runtimeexecdir = $(libdir)
runtimeexec_PROGRAMS = libtrace/libhotorder.so.0
libtrace_libhotorder_so_0_SOURCES = $(runtime_sources)
libtrace_libhotorder_so_0_CPPFLAGS = $(AM_CPPFLAGS) $(URCU_CFLAGS)
libtrace_libhotorder_so_0_CFLAGS = $(AM_CFLAGS) -fPIC -fvisibility=hidden
libtrace_libhotorder_so_0_LDADD = $(URCU_LIBS)
libtrace_libhotorder_so_0_LINK = $(CCLD) $(CFLAGS) $(LDFLAGS) -shared -o $@ \
	-Wl,-soname,libhotorder.so.0 -Wl,-z,now,-z,relro,-z,nodelete,-z,defs,-z,noexecstack -Wl,--as-needed
libtrace/%: override CFLAGS += $(RUNTIME_CFLAGS)
runtime_sources = \
	libtrace/aside.c libtrace/aside.h \
	libtrace/base.h \
	libtrace/call.h \
	libtrace/clock.c libtrace/clock.h \
	libtrace/early.c libtrace/early.h \
	libtrace/edge.c libtrace/edge.h \
	libtrace/finish.c libtrace/finish.h \
	libtrace/hints.c libtrace/hints.h \
	libtrace/hooks.c \
	libtrace/image.c libtrace/image.h \
	libtrace/imports.c libtrace/imports.h \
	libtrace/lane.c libtrace/lane.h \
	libtrace/launch.c libtrace/launch.h \
	libtrace/message.c libtrace/message.h \
	libtrace/module.c libtrace/module.h \
	libtrace/process.c libtrace/process.h \
	libtrace/record-file.c \
	libtrace/record-format.h \
	libtrace/record-space.c \
	libtrace/record.h \
	libtrace/registry.c libtrace/registry.h \
	libtrace/run.c libtrace/run.h \
	libtrace/sandbox.c libtrace/sandbox.h \
	libtrace/settings.c libtrace/settings.h \
	libtrace/wrappers.c
