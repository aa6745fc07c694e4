#!/bin/bash
# SPDX-License-Identifier: MIT
# The training step of the build helpers: record a command, and keep the profile.
# A step that fails leaves the committed profile as it was.
set -euo pipefail
shopt -s extglob

hotorder=$(dirname "$(realpath "$0")")/hotorder
mode='' profile='' copy='' build='' action=train
release_options=()

print_help() {
	cat <<'END'
Usage:
  hotorder-train [OPTION...] -o PROFILE [--] COMMAND...
  hotorder-train [--mode=MODE] --cflags [--] COMPILER...
  hotorder-train --default-mode [--] COMPILER...

Record a command, and replace a profile if that succeeds

Options:
  -o, --output=FILE     Write the profile to FILE
  --mode=MODE           no-rebuild (the default on x86-64), instrument or blocks
  --copy=DIR            Work in a temporary copy of DIR
  --build=COMMAND       Run this shell command first, unrecorded
  --cflags              Print the flags with which COMPILER builds the variant to record
  --default-mode        Print the default mode for what COMPILER builds
  -h, --help            Show the options
  --version             Show the version

Options for `hotorder record`, which the mode "instrument" ignores:
  --calls               Also count calls, and who made them
  --traps               Use traps and a tracer, which reach every child
  --module=GLOB         Record only these executables and libraries
  --skip=GLOB           Leave the code of these functions alone
  --symbols=FILE|DIR    Look here for the debug files of stripped binaries

See hotorder-train(1).
END
}

# fail STATUS MESSAGE...
fail() {
	echo "hotorder-train: ${*:2}" >&2
	exit "$1"
}

fail_usage() {
	fail 2 "$*; see \`hotorder-train --help\`"
}

# take_value VARIABLE --OPTION=VALUE: the last one holds, as in hotorder itself.
take_value() {
	local value=${2#*=}

	[[ -z ${!1} || ${!1} = "$value" ]] ||
		echo "hotorder-train: warning: ${2%%=*} takes one value, so \"$value\" replaces \"${!1}\"" >&2
	printf -v "$1" %s "$value"
}

parse_options() {
	while [[ ${1-} = -* ]]; do
		case $1 in
		-o | --output | --mode | --module | --skip | --symbols | --copy | --build)
			[ $# -gt 1 ] || fail_usage "$1 needs a value"
			set -- "${1/#-o/--output}=$2" "${@:3}"
			continue
			;;
		--output=*) take_value profile "$1" ;;
		--mode=*) take_value mode "$1" ;;
		--calls | --traps | --module=* | --skip=* | --symbols=*) release_options+=("$1") ;;
		--copy=*) take_value copy "$1" ;;
		--build=*) take_value build "$1" ;;
		--cflags) action=print_flags ;;
		--default-mode) action=print_default_mode ;;
		-h | --help) print_help && exit ;;
		--version) exec "$hotorder" --version ;;
		--) shift && break ;;
		*) fail_usage "there is no option $1" ;;
		esac
		shift
	done
	[ $# != 0 ] || fail_usage 'name the command'
	command=("$@")
}

print_macros() {
	"${command[@]}" -dM -E -x c /dev/null
}

compiler_targets_x86_linux() {
	local macros

	macros=$(print_macros 2>/dev/null) &&
		[[ $macros = *' __linux__ '* && $macros = *' __'@(x86_64|i386)'__ '* ]]
}

# Only an x86-64 hotorder records a release, and not one that runs in an emulator.
print_default_mode() {
	if [[ $HOSTTYPE = x86_64* ]] && { [ $action = train ] || compiler_targets_x86_linux; }; then
		echo no-rebuild
	else
		echo instrument
	fi
}

print_flags() {
	local macros

	macros=$(print_macros)
	case $mode:$macros in
	# With the plain flag, clang cannot link parts of libstdc++ 12, nor C99 inline functions.
	instrument:*__clang__*) echo -g -finstrument-functions-after-inlining ;;
	instrument:*) echo -g -finstrument-functions ;;
	blocks:*__clang__*) echo -ffunction-sections -fbasic-block-address-map ;;
	blocks:*) fail 1 "the mode \"blocks\" needs clang 19 or later, and the compiler is ${command[*]}" ;;
	no-rebuild:*) echo -ffunction-sections ;;
	esac
}

# Goes to the copy of the current directory.
enter_copy() {
	local within

	within=$(realpath -m --relative-base="$copy" .)
	[[ $within != /* ]] || fail 1 "--copy names $copy, which does not hold the current directory"
	mkdir "$scratch/copy"
	tar -C "$copy" --exclude=.git --exclude="${scratch##*/}" --format=posix -c . |
		tar -C "$scratch/copy" -x
	chmod -R u+w "$scratch/copy"
	cd "$scratch/copy/$within"
}

record() {
	local options=()

	[ "$mode" = instrument ] || options=("--$mode" "${release_options[@]}")
	"$hotorder" record --quiet --output "$scratch/data" "${options[@]}" -- "${command[@]}" ||
		fail $? "the training command failed, so $profile is unchanged"
	"$hotorder" report --input "$scratch/data" --limit 1 >/dev/null 2>&1 ||
		fail 1 "no function was recorded, so $profile is unchanged"
}

# Their names show that a program was missed, or that a stranger got in.
list_modules() {
	"$hotorder" info --input "$profile" | sed -nE 's/^(.*) \((executable|library)\)$/\1/p' |
		paste -sd ' '
}

train() {
	[ -n "$profile" ] || fail_usage 'name the profile with -o'
	[ -d "$(dirname -- "$profile")" ] || fail 1 "there is no directory for $profile"
	profile=$(realpath -s -- "$profile")
	scratch=$(mktemp -d)
	trap 'rm -rf "$scratch"' EXIT
	[ -z "$copy" ] || enter_copy
	# The calling make has closed its job server to us; without its name, -j starts a new one.
	[ -z "${MAKEFLAGS-}" ] || MAKEFLAGS=${MAKEFLAGS/--jobserver-auth=+([^ ])/}
	sh -c "$build" || fail $? "the build failed, so $profile is unchanged"
	record
	# Another status means a better order, or an old profile that is absent or unreadable.
	if "$hotorder" diff --check "$profile" "$scratch/data" >/dev/null 2>&1; then
		echo "hotorder-train: kept $profile, since the order would not improve" >&2
		return
	fi
	"$hotorder" merge --output "$profile" "$scratch/data"
	echo "hotorder-train: wrote $profile, for $(list_modules)" >&2
}

parse_options "$@"
[ -n "$mode" ] || mode=$(print_default_mode)
[[ $mode = @(instrument|no-rebuild|blocks) ]] ||
	fail 2 "there is no mode \"$mode\"; use no-rebuild, instrument or blocks"
$action
