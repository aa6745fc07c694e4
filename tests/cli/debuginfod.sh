# SPDX-License-Identifier: MIT
# The command fetches a stripped module's debug file from debuginfod, but not at a program's exit.
# shellcheck source=tests/prelude.sh
. "$TOP_SRCDIR/tests/prelude.sh"

need debuginfod objcopy strip unshare ip
# debuginfod listens on every address, so it gets a network that has only 127.0.0.1.
if [ -z "${IS_OFFLINE-}" ]; then
	unshare --map-root-user --net true || skip "this user cannot make a network namespace"
	status=0
	IS_OFFLINE=1 unshare --map-root-user --net bash "$TOP_SRCDIR/tests/cli/debuginfod.sh" || status=$?
	equal $status 0
	exit 0 # unchecked: it has run
fi
ip link set lo up

mkdir served
simple_program -Wl,--build-id
objcopy --only-keep-debug prog served/prog.debug
strip prog
debuginfod --port 8002 --database :memory: --scan-file-dir served 2>server.log &
server=$!
stop_server() {
	kill $server
}
at_exit stop_server
export DEBUGINFOD_URLS=http://127.0.0.1:8002 DEBUGINFOD_CACHE_PATH=$PWD/cache no_proxy=127.0.0.1
is_served() {
	DEBUGINFOD_CACHE_PATH=$(mktemp -d -p .) debuginfod-find debuginfo ./prog >/dev/null 2>&1
}
wait_until is_served

exits 0 preload ./prog
contains err 'prog is stripped'
[ ! -e cache ]
DEBUGINFOD_URLS='' exits 1 counts
DEBUGINFOD_URLS=http://127.0.0.1:8003 DEBUGINFOD_CACHE_PATH=$PWD/other exits 1 counts
contains err 'cannot fetch the debug file of .*prog'
equal "$(counts) $(field work line)" 'main=1 work=3 3'

rm -r cache
hotorder record -- ./prog
equal "$(DEBUGINFOD_URLS='' counts)" 'main=1 work=3'
if [ "$(uname -m)" = x86_64 ]; then
	rm -r cache
	hotorder record --no-rebuild --calls -- sh -c './prog; /bin/true'
	equal "$(field work calls)" 3
	# The system's programs and libraries are not asked for.
	equal "$(find cache -mindepth 1 -type d | wc -l)" 1
fi

# Nor is a module that has its symbols.
rm -r cache
simple_program -g0 -Wl,--build-id
hotorder record -- ./prog
[ ! -e cache ]
