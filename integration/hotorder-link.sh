#!/bin/bash
# SPDX-License-Identifier: MIT
# Stands in front of a link command, as ccache does of a compile:
#
#     hotorder-link --input=prog.profile cc *.o -o prog
#
# Fitting needs a binary, so the command runs twice. The first link's map tells which linker the
# compiler really used, and so which form the order must have for the second.
set -euo pipefail
shopt -s extglob

hotorder=$(dirname "$(realpath "$0")")/hotorder
input=${HOTORDER_DIR:-hotorder.data}
block_list='' only=() order_options=()

print_help() {
	cat <<'END'
Usage:
  hotorder-link [OPTION...] [--] COMPILER ARGUMENT...
  hotorder-link [-i INPUT] --block-list=FILE [--] COMPILER...

Run a link command, fit a profile to the result, and link again in that order

Options:
  -i, --input=INPUT     Read this profile or data directory (default: hotorder.data)
  --only=GLOB           Order only outputs with this name, and just run other commands
  --strategy=S          working-set (the default), startup, callgraph, hits or calls
  --block-list=FILE     Only write the list that COMPILER needs to split functions
  -q, --quiet           Print only notices, warnings and errors
  -h, --help            Show the options
  --version             Show the version

See hotorder-link(1).
END
}

say() {
	echo "hotorder-link: $*" >&2
}

fail_usage() {
	say "$*; see \`hotorder-link --help\`"
	exit 2
}

parse_options() {
	while [[ ${1-} = -* ]]; do
		case $1 in
		-i | --input | --only | --strategy | --block-list)
			[ $# -gt 1 ] || fail_usage "$1 needs a value"
			set -- "${1/#-i/--input}=$2" "${@:3}"
			continue
			;;
		--input=*) input=${1#*=} ;;
		--block-list=*) block_list=${1#*=} ;;
		--only=*) only+=("${1#*=}") ;;
		--strategy=* | -q | --quiet) order_options+=("$1") ;;
		-h | --help) print_help && exit ;;
		--version) exec "$hotorder" --version ;;
		--) shift && break ;;
		*) fail_usage "there is no option $1" ;;
		esac
		shift
	done
	[ $# != 0 ] || fail_usage 'name the link command'
	command=("$@")
}

# Sets `words` to the command with its response files read in.
expand_command() {
	local word

	words=()
	for word in "${command[@]}"; do
		if [[ $word = @* && -f ${word#@} ]]; then
			mapfile -d '' -O ${#words[@]} words < <(xargs -r printf '%s\0' <"${word#@}")
		else
			words+=("$word")
		fi
	done
}

# Sets `output` and `uses_lto`. Fails if the command does not link, or cannot run twice.
inspect_command() {
	local word previous=

	output=a.out uses_lto=false
	for word in "${words[@]}"; do
		case $previous:$word in
		-o:*) output=$word ;;
		-Xlinker:* | -Xclang:* | -mllvm:*) ;;
		*)
			case $word in
			-c | -S | -E | -M | -MM | -r | -fsyntax-only | -) return 1 ;;
			-o?*) output=${word#-o} ;;
			-flto | -flto=*) uses_lto=true ;;
			-fno-lto) uses_lto=false ;;
			esac
			;;
		esac
		previous=$word
	done
}

is_wanted() {
	local glob

	for glob in "${only[@]}"; do
		# shellcheck disable=SC2053 # it is a pattern
		[[ ${output##*/} != $glob ]] || return 0
	done
	[ ${#only[@]} = 0 ]
}

# An unordered output that is left behind would look up to date to make.
# shellcheck disable=SC2317 # a trap runs it
clean_up() {
	rm -rf "$scratch"
	! $is_provisional || rm -f -- "$output"
}

# link_last COMMAND...
link_last() {
	"$@"
	is_provisional=false
	exit
}

link_plainly() {
	say "$output is not ordered: $*"
	link_last "${command[@]}"
}

# Fitting reads the symbols, so this link strips nothing. The last one repeats its warnings.
link_first() {
	local word option kept=() status=0

	for word in "${command[@]}"; do
		for option in -s --strip-all -S --strip-debug -x --discard-all; do
			[[ $word != -Wl,* ]] || word=$word, word=${word//,$option,/,} word=${word%,}
			[[ $word != "$option" || ${kept[*]: -1} != -Xlinker ]] || { unset 'kept[-1]' && word=-s; }
		done
		[[ $word = -s || $word = -Wl ]] || kept+=("$word")
	done
	LC_ALL=C "${kept[@]}" -ffunction-sections -Xlinker "-Map=$scratch/map" >"$scratch/log" 2>&1 ||
		status=$?
	[ $status = 0 ] || { cat "$scratch/log" >&2 && exit $status; }
}

find_format() {
	case $(grep -Exm1 'Linker script and memory map|Memory map| *VMA .* Symbol' "$scratch/map") in
	Linker*) echo ld ;;
	Memory*) echo gold ;;
	*LMA*) echo lld ;;
	*VMA*) echo mold ;;
	esac
}

# A profile of another program is passed over, but one that cannot be read stops the build.
write_order() {
	if "$hotorder" order --input "$input" --binary "$output" --link-map "$scratch/map" \
		--format "$1" --output "$scratch/order" "${order_options[@]}" 2>"$scratch/log"; then
		cat "$scratch/log" >&2
	elif grep -q 'no module is clearly a build of' "$scratch/log"; then
		link_plainly "$input is of other programs, or stale; train again"
	else
		cat "$scratch/log" >&2
		exit 1
	fi
}

# GNU ld inserts all the script that it has read so far, so ours goes before the command's own.
link_with_script() {
	local at

	for ((at = 1; at < ${#command[@]}; at++)); do
		[[ ${command[at]} != @(-T*|-Wl,-T*|-Wl,--script*) ]] || break
	done
	[ "${command[at - 1]}" != -Xlinker ] || at=$((at - 1))
	link_last "${command[@]:0:at}" -Xlinker "--script=$scratch/order" "${command[@]:at}" \
		-ffunction-sections
}

# mold takes no order, but keeps that of one input section, which GNU ld can make.
link_joined() {
	local word objects=() rest=()

	for word in "${words[@]}"; do
		if [[ $word != [!-]*.o || ${word##*/} = ?(S|r|g)crt*.o || $word = "$output" ]]; then
			rest+=("$word")
		else
			[ ${#objects[@]} != 0 ] || rest+=("$scratch/ordered.o")
			objects+=("$word")
		fi
	done
	! $uses_lto || link_plainly 'mold takes no order under LTO; use GNU ld, gold or lld'
	[ ${#objects[@]} != 0 ] || link_plainly 'with mold, only the .o files of the command can move'
	ld.bfd -r -T "$scratch/order" "${objects[@]}" -o "$scratch/ordered.o" ||
		link_plainly 'GNU ld could not join its objects for mold'
	link_last "${rest[@]}"
}

link_ordered() {
	local format option

	link_first
	[[ -s $scratch/map && -f $output ]] || link_last "${command[@]}"
	is_provisional=true
	format=$(find_format)
	[ -n "$format" ] || link_plainly 'its linker is not GNU ld, gold, lld or mold'
	write_order "$format"
	case $format in
	ld) link_with_script ;;
	mold) link_joined ;;
	gold) option=--section-ordering-file ;;
	lld) option=--symbol-ordering-file ;;
	esac
	link_last "${command[@]}" -ffunction-sections -Xlinker "$option=$scratch/order"
}

# Leaves no list if the build must do without one.
write_block_list() {
	local reason

	if [ ! -e "$input" ]; then
		reason="there is no profile $input"
	elif ! "${command[@]}" -fbasic-block-address-map -fsyntax-only -x c /dev/null 2>/dev/null; then
		reason="that needs clang 19, and the compiler is ${command[*]}"
	elif reason=$("$hotorder" order --input "$input" --module '*' --format clang-blocks --quiet \
		--output "$block_list" 2>&1); then
		exit
	fi
	rm -f -- "$block_list"
	say "functions are not split: ${reason#hotorder: }"
	exit
}

parse_options "$@"
[ -z "$block_list" ] || write_block_list
expand_command
# A build helper and a packager's CC may both have put us in one command.
if [ -n "${HOTORDER_LINKING-}" ] || ! inspect_command || ! is_wanted; then
	exec "${command[@]}"
fi
if [ ! -e "$input" ]; then
	say "$output is not ordered: there is no profile $input"
	exec "${command[@]}"
fi
export HOTORDER_LINKING=1
scratch=$(mktemp -d) is_provisional=false
trap clean_up EXIT
link_ordered
