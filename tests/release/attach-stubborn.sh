# SPDX-License-Identifier: MIT
# A process that is hard to attach to gets a recording or a refusal, and is never harmed.
# shellcheck source=tests/release/common.bash
. "$TOP_SRCDIR/tests/release/common.bash"

# start COMMAND...
start() {
	rm -f stop ready
	"$@" >ready &
	server=$!
	wait_until test -s ready
}

stop() {
	touch stop
	wait "$server"
}

for bits in -m32 -m64; do
	[ $bits = -m64 ] || need_m32
	gcc -O2 $bits -shared -fPIC -D_GNU_SOURCE "$TOP_SRCDIR/tests/release/programs/move-text.c" -o libmove.so
	build stubborn $bits -L. -lmove -Wl,-rpath,"$PWD"
	for call in write writev sendmsg sendfile recv recvmsg; do
		start ./stubborn transfer $call
		for recorder in --calls --append; do
			wait_until has_state "$server" S
			exits 0 hotorder record -p "$server" $recorder --duration 0.02
			[ $recorder != --calls ] || is_free "$server"
		done
		stop
	done
	for how in anonymous private; do
		start ./stubborn moved $how
		attach
		wait_until has_state "$server" S
		stop
		wait "$recorder"
		equal "$(modules)" stubborn
	done
done

start ./stubborn moved shared
exits 125 hotorder record -p "$server"
contains err 'moved the code of stubborn to shared memory'
stop

need_root
start ./stubborn filtered by-seccomp
hotorder record -p "$server" --duration 0.2 2>err || contains err 'seccomp filter'
stop
chmod 777 .
start setpriv --reuid 65534 --regid 65534 --clear-groups ./stubborn filtered by-seccomp
exits 125 as_user hotorder record -p "$server" -o theirs
contains err 'seccomp filter.*--traps'
stop
