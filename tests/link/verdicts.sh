# SPDX-License-Identifier: MIT
# verify judges by pages and windows, against the best order of the same sections.
# shellcheck source=tests/link/common.bash
. "$TOP_SRCDIR/tests/link/common.bash"

verdict() {
	hotorder verify --format json "${@:2}" >verdict.json || contains verdict.json '"pass": false'
	jq -c "$1" verdict.json
}

# The start-up is scattered, and then a few neighbours run for long.
write_functions 200 >wide.c
echo 'int usleep(int); int main(void) { run_hot(); for (int i = 0; i < 50; i++) { busy_1(); busy_2(); usleep(5000); } }' >>wide.c
release gcc -fno-toplevel-reorder -c wide.c
gcc wide.o -o prog
hotorder record --no-rebuild --interval 2 -- ./prog
exits 1 hotorder verify prog
equal "$(verdict '[.pass, .predicted.unseen, [.causes[].id]]' prog)" '[false,null,["not-ordered"]]'
equal "$(verdict '.predicted.trained.pages > 1.5 * .best.pages' prog)" true
hotorder link gcc wide.o -o prog
equal "$(verdict '[.pass, .causes, .predicted.trained.pages - .best.pages < 2]' prog)" '[true,[],true]'
equal "$(verdict '.predicted.trained.pages - '"$(measured pages ./prog)"' | fabs < 2' prog)" true

# Each run needs a quarter of the code, and together they need it all.
write_functions 100 >quarters.c
echo 'int main(int argc, char **argv) { for (int i = argc - 1; i < 200; i += 4) all[i](); }' >>quarters.c
release gcc -fno-toplevel-reorder -c quarters.c
gcc quarters.o -o prog
hotorder record --no-rebuild -- sh -c './prog; ./prog a; ./prog a b; ./prog a b c'
exits 1 hotorder verify --module prog prog
for strategy in working-set startup hits; do
	hotorder link --strategy $strategy gcc quarters.o -o prog
	hotorder verify prog
done

# Functions whose symbols were discarded are not taken for missing ones.
sed -E 's/^(.*noinline.* void (busy|cold)_)/static \1/' fill.c >static.c
release gcc -fno-toplevel-reorder -c static.c
echo main >kept
echo >none
for linker in "${linkers[@]}"; do
	train gcc -fuse-ld="$linker" main.o static.o
	for option in -x --retain-symbols-file={kept,none}; do
		relink gcc -fuse-ld="$linker" main.o static.o -Wl,"$option"
		nm prog >symbols
		if grep -q busy_1 symbols; then # lld only hides what is not retained
			hotorder verify prog
		else
			refuses 1 hotorder verify prog
			contains err 'local symbols of prog were discarded|prog is stripped'
		fi
	done
done
orders gcc main.o static.o
objcopy --only-keep-debug prog prog.debug
strip -g prog
hotorder verify prog
strip -x prog
refuses 1 hotorder verify prog
contains err 'local symbols of prog were discarded'
hotorder verify --symbols prog.debug prog
train gcc main.o fill.o
relink gcc main.o fill.o -Wl,-x
hotorder verify prog

# Most of what runs comes from archives that have no function sections.
printf '%s\n' '#include <stdio.h>
#include <zlib.h>
void run_hot(void);
int main(void)
{
	unsigned char packed[99];
	uLongf size = sizeof(packed);

	run_hot();
	printf("%d %g\n", compress(packed, &size, (const Bytef *)"text", 4), 0.5);
}' >main.c
for debug in -g -g0; do
	release gcc $debug -fno-toplevel-reorder -c main.c fill.c
	for linker in "${linkers[@]}"; do
		link=(gcc -fuse-ld="$linker" -static main.o fill.o -lz "-Wl,-Map,map")
		train "${link[@]}"
		exits 1 hotorder verify prog
		exits 1 hotorder verify --link-map map prog
		relink "${link[@]}"
		for map in '' --link-map=map; do
			exits 0 hotorder verify $map prog
			lacks out 'Cause|FAIL'
		done
	done
done

# OpenSSL's assembly has tables among its code, and labels of one name in several objects.
echo '#include <openssl/evp.h>
void run_hot(void);
int main(void) { unsigned char sum[64]; run_hot(); return !EVP_Digest("a", 1, sum, NULL, EVP_sha256(), NULL); }' >main.c
release gcc -c main.c
for linker in "${linkers[@]}"; do
	orders gcc -fuse-ld="$linker" main.o fill.o -l:libcrypto.a
done
