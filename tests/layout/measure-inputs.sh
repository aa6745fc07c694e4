# SPDX-License-Identifier: MIT
# measure and estimate with what users really give them: shell lines, launchers, pipes and scripts.
# shellcheck source=tests/layout/common.bash
. "$TOP_SRCDIR/tests/layout/common.bash"

need_measure
cat >prog.c <<'END'
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
char *volatile heap;
int main(int argc, char **argv)
{
	char line[99];

	switch (argc > 1 ? *argv[1] : 0) {
	case 'r': while (fgets(line, sizeof(line), stdin)) fputs(line, stderr); break;
	case 'h': memset(heap = malloc(64 << 20), 1, 64 << 20); break;
	case 'u': unlink(*argv); break;
	case 'k': return system("kill -9 $PPID");
	}
	return 0;
}
END
gcc prog.c -o prog
cp prog old

for line in 'rm old > prog' 'rm old; ls' 'rm old | ls' 'rm *' "rm 'a' \$HOME"; do
	printf './prog\r%s\r' "$line" >commands
	refuses 125 hotorder measure --commands commands
	contains err 'commands, line 2: no shell reads its'
done
cat >commands <<'END'
./prog read '>' "a \" | b" \; # it's > all
./prog read
END
printf '%s\n' skipped wanted >input
{
	read -r _
	exits 0 hotorder measure --commands commands
} <input
equal "$(xargs <err)" 'wanted wanted'

# A loop that reads its own list goes on from where it was.
{
	read -r _
	hotorder measure --runs 1 --baseline ./old -o result -- ./prog
	cat
} <input >rest
equal "$(cat rest)" wanted
echo lost | exits 0 hotorder measure --runs 1 --baseline ./old -- ./prog read
contains err 'warning: the runs had no input'

refuses 125 hotorder measure --baseline ./old -- env A=1 ./prog
contains err 'would take the place of env'
printf '%s\n' ./prog './prog kill' true >commands
refuses 125 hotorder measure --baseline ./old --commands commands
contains err 'both ./prog and true'
exits 137 hotorder measure --commands commands
contains err './prog kill ended with status 137'
contains err 'the rest of commands is not measured'

odd=$'new\nline'
cp prog "$odd"
exits 0 hotorder estimate --format json -- "./$odd" unlink
equal "$(jq -c '.modules[0] | [(.path | test("new.+line$"; "p")), .rss_kib > 8, .saving_kib.order]' out)" \
	'[true,true,0]'

# A large process in the same script does not make another program's saving look small.
echo 'void *pointers[1 << 15] = { [0 ...(1 << 15) - 1] = pointers }; int main(void) {}' >table.c
gcc -fPIE -pie table.c -o table
exits 0 hotorder estimate -- sh -c './table; ./prog heap'
contains out '^Worth it: packing the relocations of .*/table would save about 76. KiB, or [1-9][0-9]% of'
# Nor is the C library taken for unshared where the largest process lacks it.
gcc -static prog.c -o static
exits 0 hotorder estimate -- env ./static heap
contains out 'libc.so.6 \(shared\)$'
