# SPDX-License-Identifier: MIT
# serial 3

# HOTORDER_INIT(PROFILE, OUTPUTS, [MODE])
#
# Links OUTPUTS in the order of PROFILE, a file under the top source directory. OUTPUTS are
# programs and libtool libraries, as Makefile.am names them. MODE is no-rebuild (the default on
# x86-64), instrument or blocks. It adds --disable-hotorder and the variables HOTORDER_MODE and
# HOTORDER_PACK, and sets for Makefile.am:
#
#   HOTORDER_DEPS    for each output's EXTRA_..._DEPENDENCIES, so that a new profile relinks it
#   HOTORDER_LINK    put before the compiler in a link rule that automake did not write
#   HOTORDER_TRAIN   put before a command in the top makefile, to make the profile from it
AC_DEFUN([HOTORDER_INIT], [
	AC_ARG_ENABLE([hotorder],
		[AS_HELP_STRING([--disable-hotorder], [link without ordering the functions])])
	AC_ARG_VAR([HOTORDER_MODE], [how to train: no-rebuild, instrument or blocks])
	AC_ARG_VAR([HOTORDER_PACK], [yes, to pack relocations; the outputs then need glibc 2.36])
	AC_PATH_PROG([HOTORDER], [hotorder])
	: "${HOTORDER_MODE:=$3}"
	hotorder_profile=$(cd "$srcdir" && pwd)/$1
	hotorder_outputs='m4_normalize([$2])'
	AC_SUBST([HOTORDER_LINK])
	AC_SUBST([CONFIG_STATUS_DEPENDENCIES])
	AC_SUBST([HOTORDER_DEPS], ['$(wildcard $(top_srcdir)/$1)'])
	AC_SUBST([HOTORDER_TRAIN], ['@echo "training needs hotorder: configure again" >&2; exit 1; :'])
	AC_SUBST([CCLD], ["${CCLD-\$(CC)}"])
	AC_SUBST([CXXLD], ["${CXXLD-\$(CXX)}"])
	AS_IF([test -z "$HOTORDER"],
		[AC_MSG_NOTICE([hotorder is not installed, so the functions will not be ordered])])
	dnl Last of all, so that no other check sees the flags, and libtool has made its choices.
	AC_CONFIG_COMMANDS_PRE([AS_IF([test -n "$HOTORDER" && test "$enable_hotorder" != no],
		[_HOTORDER_TRAINING
		AS_IF([test -n "$HOTORDER_VARIANT"], [_HOTORDER_VARIANT], [_HOTORDER_RELEASE])
		CFLAGS="$CFLAGS $hotorder_flags"
		CXXFLAGS="$CXXFLAGS $hotorder_flags"])])
])

# Sets HOTORDER_TRAIN. A variant is configured as this build was, in a copy of the source.
AC_DEFUN([_HOTORDER_TRAINING], [
	test -n "$HOTORDER_MODE" || HOTORDER_MODE=$("$HOTORDER-train" --default-mode -- ${CC:-$CXX})
	HOTORDER_TRAIN="$HOTORDER-train --mode=$HOTORDER_MODE --output='$hotorder_profile'"
	AS_IF([test "$HOTORDER_MODE" != no-rebuild], [
		HOTORDER_TRAIN='cd "$(top_srcdir)" && '$HOTORDER_TRAIN' m4_normalize([
			--copy=. --build="./configure $$("$(abs_top_builddir)/config.status" --config)
			--srcdir=. --cache-file=/dev/null HOTORDER_VARIANT=yes &&
			$(MAKE) clean && $(MAKE)"])'])
])

AC_DEFUN([_HOTORDER_VARIANT], [
	hotorder_flags=$("$HOTORDER-train" --mode="$HOTORDER_MODE" --cflags -- ${CC:-$CXX}) ||
		AC_MSG_ERROR([hotorder cannot build the variant to train])
])

# libtool links a library by commands of its own, whatever CCLD says. They take the prefix from
# the environment, since a "~" in a path would split them.
AC_DEFUN([_HOTORDER_RELEASE], [
	hotorder_flags=-ffunction-sections
	hotorder_globs=
	for hotorder_name in $hotorder_outputs; do
		hotorder_name=$(basename "$hotorder_name")
		AS_CASE([$hotorder_name],
			[*.la], [hotorder_name="${hotorder_name%.la}.so* ${hotorder_name%.la}-*.so*"])
		hotorder_globs="$hotorder_globs $hotorder_name"
	done
	HOTORDER_LINK="$HOTORDER-link --input='$hotorder_profile'"
	HOTORDER_LINK=$HOTORDER_LINK$(echo "$hotorder_globs" | sed 's/ / --only=/g')
	AS_CASE([${HOTORDER_PACK:-no}], [yes], [HOTORDER_LINK="$HOTORDER_LINK --pack-relocations"],
		[no], [], [AC_MSG_ERROR([HOTORDER_PACK is "$HOTORDER_PACK"; use yes or no])])
	AS_IF([test "$HOTORDER_MODE" = blocks], [_HOTORDER_BLOCKS])
	CCLD='$(HOTORDER_LINK) '$CCLD
	CXXLD='$(HOTORDER_LINK) '$CXXLD
	LIBTOOL='env HOTORDER_LINK="$(HOTORDER_LINK)" '$LIBTOOL
	m4_foreach_w([hotorder_commands],
		[archive_cmds archive_expsym_cmds archive_cmds_CXX archive_expsym_cmds_CXX], [
	hotorder_commands=$(printf '%s\n' "$hotorder_commands" | sed 's/\$CC /$HOTORDER_LINK &/g')])
])

# A new profile configures again. Dependency tracking knows nothing of the list of blocks, so a
# header stands in for it.
AC_DEFUN([_HOTORDER_BLOCKS], [
	CONFIG_STATUS_DEPENDENCIES="$CONFIG_STATUS_DEPENDENCIES \$(HOTORDER_DEPS)"
	"$HOTORDER-link" --input="$hotorder_profile" --block-list=hotorder-blocks -- ${CC:-$CXX}
	hotorder_sum=$(cat hotorder-blocks 2>/dev/null | cksum)
	grep -qsF "/* $hotorder_sum */" hotorder-blocks.h || echo "/* $hotorder_sum */" >hotorder-blocks.h
	CPPFLAGS="$CPPFLAGS -include '$(pwd)/hotorder-blocks.h'"
	AS_IF([test -e hotorder-blocks], [CPPFLAGS="$CPPFLAGS -fbasic-block-address-map"
		CPPFLAGS="$CPPFLAGS -fbasic-block-sections=list='$(pwd)/hotorder-blocks'"])
])
