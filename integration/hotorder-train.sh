#!/bin/bash
# SPDX-License-Identifier: MIT
# The training step of the build helpers: build a variant, record a command, and keep the profile.
# A step that fails leaves the committed profile as it was.
set -euo pipefail
shopt -s extglob

hotorder=$(dirname "$(realpath "$0")")/hotorder
mode=instrument profile='' copy='' build='' wants_flags=false
modules=()

print_help() {
	cat <<'END'
Usage:
  hotorder-train [OPTION...] -o PROFILE [--] COMMAND...
  hotorder-train [--mode=MODE] --cflags [--] COMPILER...

Record a command, and replace a profile if that succeeds

Options:
  -o, --output=FILE     Write the profile to FILE
  --mode=MODE           instrument (the default), no-rebuild or blocks
  --module=GLOB         Without instrumentation, record these executables and libraries
  --copy=DIR            Work in a temporary copy of DIR
  --build=COMMAND       Run this shell command first, unrecorded
  --cflags              Print the flags with which COMPILER builds the variant to record
  -h, --help            Show the options
  --version             Show the version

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

parse_options() {
	while [[ ${1-} = -* ]]; do
		case $1 in
		-o | --output | --mode | --module | --copy | --build)
			[ $# -gt 1 ] || fail_usage "$1 needs a value"
			set -- "${1/#-o/--output}=$2" "${@:3}"
			continue
			;;
		--output=*) profile=${1#*=} ;;
		--mode=*) mode=${1#*=} ;;
		--module=*) modules+=("$1") ;;
		--copy=*) copy=${1#*=} ;;
		--build=*) build=${1#*=} ;;
		--cflags) wants_flags=true ;;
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

print_flags() {
	local macros

	macros=$("${command[@]}" -dM -E -x c /dev/null)
	case $mode:$macros in
	# With the plain flag, clang cannot link parts of libstdc++ 12, nor C99 inline functions.
	instrument:*__clang__*) echo -g -finstrument-functions-after-inlining ;;
	instrument:*) echo -g -finstrument-functions ;;
	blocks:*__clang__*) echo -ffunction-sections -fbasic-block-address-map ;;
	blocks:*) fail 1 "the mode \"blocks\" needs clang 19, and the compiler is ${command[*]}" ;;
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

train() {
	local options=()

	[ -z "$copy" ] || enter_copy
	# The calling make has closed its job server to us; without its name, -j starts a new one.
	[ -z "${MAKEFLAGS-}" ] || MAKEFLAGS=${MAKEFLAGS/--jobserver-auth=+([^ ])/}
	sh -c "$build" || fail $? "the build failed, so $profile is unchanged"
	[ "$mode" = instrument ] || options=("--$mode" "${modules[@]}")
	"$hotorder" record --quiet --output "$scratch/data" "${options[@]}" -- "${command[@]}" ||
		fail $? "the training command failed, so $profile is unchanged"
	"$hotorder" report --input "$scratch/data" --limit 1 >/dev/null 2>&1 ||
		fail 1 "no function was recorded, so $profile is unchanged"
	"$hotorder" merge --output "$profile" "$scratch/data"
	echo "hotorder-train: wrote $profile" >&2
}

parse_options "$@"
[[ $mode = @(instrument|no-rebuild|blocks) ]] ||
	fail 2 "there is no mode \"$mode\"; use instrument, no-rebuild or blocks"
if $wants_flags; then
	print_flags
	exit
fi
[ -n "$profile" ] || fail_usage 'name the profile with -o'
[ -d "$(dirname -- "$profile")" ] || fail 1 "there is no directory for $profile"
profile=$(realpath -s -- "$profile")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
train
