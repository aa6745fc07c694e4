# SPDX-License-Identifier: MIT
# A stripped module's symbols may be in .gnu_debugdata, but for those that it exports.
# shellcheck source=tests/prelude.sh
. "$TOP_SRCDIR/tests/prelude.sh"

need objcopy strip xz
simple_program -Wl,--export-dynamic-symbol=main
objcopy --only-keep-debug prog symbols
objcopy --strip-debug --strip-symbol=main symbols
xz symbols
strip prog
objcopy --add-section .gnu_debugdata=symbols.xz prog
exits 0 preload ./prog
empty err
equal "$(counts) $(field work 'callers[0].symbol' --callers)" 'main=1 work=3 main'
if [ "$(uname -m)" = x86_64 ]; then
	hotorder record --no-rebuild --calls -- ./prog
	equal "$(field main calls) $(field work calls)" '1 3'
fi

truncate -s -20 symbols.xz
objcopy --update-section .gnu_debugdata=symbols.xz prog
HOTORDER_DIR=damaged exits 0 preload ./prog
contains err 'cannot read the symbols in .gnu_debugdata of .*prog'
