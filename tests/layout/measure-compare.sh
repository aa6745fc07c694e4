# SPDX-License-Identifier: MIT
# measure compares builds over several commands, builds of a library, and against a budget.
# shellcheck source=tests/layout/common.bash
. "$TOP_SRCDIR/tests/layout/common.bash"

need_measure
write_functions 200 >work.c
echo 'void run_hot(void); int main(int argc, char **argv) { if (argc > 1) run_hot(); }' >main.c
release gcc -fPIC -fno-toplevel-reorder -c work.c main.c
gcc main.o work.o -o plain
hotorder record --quiet --no-rebuild -- ./plain work
hotorder link --quiet gcc main.o work.o -o ordered

printf '\xef\xbb\xbf# Trained, then not\r\n./ordered "much work"\r\n\r\n./ordered' >commands
exits 0 hotorder measure --format json --commands commands
equal "$(jq -r '.commands[].command' out)" "./ordered 'much work'"$'\n./ordered'
equal "$(jq '([.commands[].modules[0].pages] | add / 2) == .mean.pages' out)" true
exits 0 hotorder measure --commands commands --baseline ./plain --runs 1 --budget 20
equal "$(matching -cE '^( +[0-9.]+){8} +(./ordered|mean)' out)" 3
exits 1 hotorder measure --baseline ./ordered --runs 1 --budget 20 -- ./plain work
contains err 'more pages than the baseline; the budget is 20%'
contains out 'For memory, the page cache held'

refuses 125 hotorder measure --budget 5 -- ./plain
refuses 125 hotorder measure --commands commands -o commands
echo "./plain 'open" >>commands
refuses 125 hotorder measure --commands commands
contains err 'commands, line 4: '

# The program finds the new library by DT_RPATH, which LD_LIBRARY_PATH would not override.
gcc -shared work.o -Wl,-soname,libwork.so.1 -o old.so
hotorder link --quiet gcc -shared work.o -Wl,-soname,libwork.so.1 -o libwork.so.1
gcc main.o libwork.so.1 -Wl,--disable-new-dtags,-rpath,"$PWD" -o client
exits 0 hotorder measure --baseline ./old.so --runs 1 -- ./client work
matching -A1 'libwork.so.1$' out >library
contains library 'Code pages executed +[0-9]+ +[0-9]+ +-[45][0-9]'
refuses 125 hotorder measure --baseline ./old.so -- ./plain
contains err 'uses no library with the SONAME'
