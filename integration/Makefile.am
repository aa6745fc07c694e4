# SPDX-License-Identifier: MIT
# The helper lies beside the tool, in the build tree as in bindir, and finds it there.
bin_SCRIPTS = tools/hotorder-train
dist_man_MANS += man/hotorder-build.7 man/hotorder-link.1 man/hotorder-train.1

aclocaldir = $(datadir)/aclocal
dist_aclocal_DATA = m4/hotorder.m4
dist_pkgdata_DATA = integration/hotorder.mk
cmakedir = $(datadir)/cmake/hotorder
cmake_DATA = integration/hotorder-config.cmake integration/hotorder-config-version.cmake
pkgconfigdir = $(libdir)/pkgconfig
pkgconfig_DATA = integration/hotorder.pc

bashcompletiondir = $(datadir)/bash-completion/completions
dist_bashcompletion_DATA = integration/completion/hotorder
dist_zshcompletion_DATA = integration/completion/_hotorder

EXTRA_DIST += integration/hotorder-train.sh \
	integration/hotorder-config.cmake.in integration/hotorder-config-version.cmake.in \
	integration/hotorder.pc.in
CLEANFILES += $(bin_SCRIPTS) $(cmake_DATA) $(pkgconfig_DATA)

# hotorder-link is another name for the tool.
noinst_DATA = tools/hotorder-link
CLEANFILES += tools/hotorder-link

tools/hotorder-link: | tools/hotorder
	$(AM_V_GEN) $(LN_S) -f hotorder $@

install-exec-local:
	$(MKDIR_P) "$(DESTDIR)$(bindir)"
	$(LN_S) -f hotorder "$(DESTDIR)$(bindir)/hotorder-link"

uninstall-local:
	rm -f "$(DESTDIR)$(bindir)/hotorder-link"

$(bin_SCRIPTS): tools/%: integration/%.sh
	$(AM_V_GEN) $(MKDIR_P) tools && $(INSTALL_SCRIPT) $< $@

$(cmake_DATA) $(pkgconfig_DATA): %: %.in Makefile
	$(AM_V_GEN) $(MKDIR_P) integration && literal() { printf %s "$$1" | $(SED) 's/[|&\\]/\\&/g'; } && \
	$(SED) -e 's|[@]VERSION@|$(VERSION)|' -e "s|[@]prefix@|$$(literal '$(prefix)')|" \
		-e "s|[@]prefix_to_libdir@|$$(literal "$(call relative,$(prefix),$(libdir))")|" \
		-e "s|[@]prefix_to_includedir@|$$(literal "$(call relative,$(prefix),$(includedir))")|" \
		-e "s|[@]cmakedir_to_bindir@|$$(literal "$(call relative,$(cmakedir),$(bindir))")|" \
		$< >$@.new && mv $@.new $@
