# SPDX-License-Identifier: MIT
# scripts/lint-layers passes our sources, and fails each kind of include that points down its list.
# shellcheck source=tests/prelude.sh
. "$TOP_SRCDIR/tests/prelude.sh"

lint=$TOP_SRCDIR/scripts/lint-layers
"$lint"

mkdir -p tree/libtrace/{sys,record,count/log,api,clr} tree/tools/{base,log,output/log,record,cmd}
touch tree/libtrace/{hotorder,record-format,sys/a,record/runtime,count/log/a,api/a}.h \
	tree/tools/{base/a,log/a,output/log/a,record/tool,cmd/a}.h

# verdict STATUS FILE NAME: on that tree, and a file that includes that name.
verdict() {
	printf '\n#include "%s"\n' "$3" >"tree/$2"
	exits "$1" "$lint" tree
	rm "tree/$2"
	if [ "$1" = 0 ]; then empty err; else contains err "^$2:2: may not include .*${3#../}"; fi
}

verdict 0 tools/output/log/b.c log/a.h
verdict 0 tools/log/b.c log/a.h
verdict 0 tools/base/b.c record-format.h
verdict 0 tools/base/b.c paths.h
verdict 0 tools/main.c cmd/a.h
verdict 1 tools/log/b.c output/log/a.h
verdict 1 tools/base/b.h cmd/a.h
verdict 1 tools/base/b.c ../cmd/a.h

# Both trees have a record/.
verdict 0 tools/cmd/b.c record/tool.h
verdict 1 tools/cmd/b.c record/runtime.h
verdict 1 tools/log/b.c record/tool.h
verdict 0 libtrace/count/log/b.c record/runtime.h
verdict 1 libtrace/sys/b.S record/runtime.h

verdict 1 libtrace/b.h sys/a.h
verdict 0 libtrace/clr/b.c hotorder.h
verdict 1 libtrace/clr/b.c api/a.h
verdict 1 libtrace/clr/b.c record-format.h

mkdir tree/tools/new
echo '#include "base/a.h"' >tree/tools/new/a.c
refuses 1 "$lint" tree
contains err '^tools/new is not a layer'
