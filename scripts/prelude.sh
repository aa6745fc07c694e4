# SPDX-License-Identifier: MIT
# shellcheck shell=bash disable=SC2034
# What the scripts here share. They run from the top of the checkout.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit 1

build_packages=(gcc libc6-dev make autoconf automake pkgconf liburcu-dev libelf-dev libdw-dev
	libglib2.0-dev libjson-c-dev libiberty-dev zlib1g-dev)
test_packages=(g++ clang lld libcmocka-dev jq mandoc strace mount)
sanitised_cflags='-O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all'

as_root() {
	if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

# Installs those of the Debian packages that are missing. Elsewhere, configure names what it lacks.
install_packages() {
	local package missing=()

	command -v dpkg-query >/dev/null || return 0
	for package; do
		dpkg-query -W -f '${Status}\n' "$package" 2>/dev/null | grep -q ' installed$' ||
			missing+=("$package")
	done
	[ ${#missing[@]} != 0 ] || return 0
	echo "Installing ${missing[*]}" >&2
	as_root apt-get update -qq
	as_root env DEBIAN_FRONTEND=noninteractive \
		apt-get install -qq -y --no-install-recommends "${missing[@]}" >/dev/null
}

# build DIRECTORY [CONFIGURE-ARGUMENT...]
build() {
	[ -e configure ] || autoreconf --install
	mkdir -p "$1"
	(cd "$1" && ../configure --quiet "${@:2}")
	make -s -C "$1" -j"$(nproc)" --no-print-directory
}

# check DIRECTORY [MAKE-ARGUMENT...]: runs the tests, and ends with a line of totals.
check() {
	local status=0

	find "$1" -name '*.trs' -delete
	VERBOSE=1 make -s -C "$1" -j"$(nproc)" --no-print-directory check "${@:2}" || status=$?
	find "$1" -name '*.trs' -exec cat {} + | awk '$1 == ":test-result:" { count[$2]++ }
		END { printf "%d passed, %d failed, %d skipped\n", count["PASS"],
			count["FAIL"] + count["ERROR"], count["SKIP"] }'
	return $status
}
