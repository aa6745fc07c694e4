# SPDX-License-Identifier: MIT
# report sorts, limits, filters and merges, and every command handles bad usage.
# shellcheck source=tests/prelude.sh
. "$TOP_SRCDIR/tests/prelude.sh"

simple_program
hotorder record -- ./prog 1234
exits 0 hotorder report
equal "$(cat out)" 'CALLS  HITS  FIRST  MODULE  FUNCTION  SOURCE
1,234     1      2  prog    work      prog.c:3
    1     1      1  prog    main      prog.c:4'
equal "$(hotorder report --format csv --limit 1)" 'name,symbol,module,file,line,calls,hits,first
work,work,prog,prog.c,3,1234,1,2'
equal "$(query 'map(.name) | join(" ")' --sort first)" 'main work'
equal "$(query 'map(.name) | join(" ")' --sort name)" 'main work'
equal "$(counts --name 'w*' --module 'pr?g')" 'work=1234'
equal "$(counts --module other)" ''
equal "$(counts -i hotorder.data -i <(cat hotorder.data/profile))" 'main=2 work=2468'

equal "$(hotorder report --callers --callees)" 'CALLS  HITS  FIRST  MODULE  FUNCTION                 SOURCE
1,234     1      2  prog    work                     prog.c:3
1,234               prog      <- main                prog.c:4

    1     1      1  prog    main                     prog.c:4
    1                         <- (not instrumented)
1,234               prog      -> work                prog.c:3'
equal "$(hotorder report --format csv --callees --name main)" \
	'name,symbol,module,file,line,calls,hits,first,edge,edge_name,edge_symbol,edge_module,edge_file,edge_calls
main,main,prog,prog.c,4,1,1,1,,,,,,
main,main,prog,prog.c,4,,,,callee,work,work,prog,prog.c,1234'
equal "$(hotorder report --format csv --callers | cut -d, -f1,9,10,14 | xargs)" \
	'name,edge,edge_name,edge_calls work,,, work,caller,main,1234 main,,,'
equal "$(field main 'callees | tojson')" \
	'[{"name":"work","symbol":"work","module":"prog","file":"prog.c","calls":1234}]'

for arguments in '' bogus 'report --format xml' 'report --sort size' 'report --limit -1' 'report extra' \
	'order --strategy best' 'order --format elf' 'info --bogus' config; do
	# shellcheck disable=SC2086 # several arguments
	refuses 2 hotorder $arguments
done
exits 1 hotorder report -i missing
contains err 'hotorder record'
exits 1 hotorder order -o no/such/file
exits 1 sh -c 'hotorder report >/dev/full'
contains err 'No space left'
