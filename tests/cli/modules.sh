# SPDX-License-Identifier: MIT
# Each module has a script under its own name, and order picks one or lists them.
# shellcheck source=tests/prelude.sh
. "$TOP_SRCDIR/tests/prelude.sh"

echo 'void api(void) {}' >lib.c
instrument gcc lib.c -shared -fPIC -Wl,-soname,libapi.so.1 -o libapi.so.1.2
ln -s libapi.so.1.2 libapi.so.1
echo 'void api(void); void ONLY(void) { api(); } int main(void) { ONLY(); return 0; }' >main.c
mkdir one two
instrument gcc main.c libapi.so.1 -DONLY=in_one -Wl,-rpath,"$PWD" -o one/lt-tool
instrument gcc main.c libapi.so.1 -DONLY=in_two -Wl,-rpath,"$PWD" -o two/tool
hotorder record -- sh -c 'one/lt-tool; two/tool'
equal "$(basename -a hotorder.data/*.ld | xargs)" 'libapi.so.1.ld tool.ld'
contains hotorder.data/tool.ld in_one
contains hotorder.data/tool.ld in_two
lacks hotorder.data/tool.ld '\.api'
hotorder order | cmp - hotorder.data/tool.ld
hotorder order --module 'libapi*' -o api.ld
cmp api.ld hotorder.data/libapi.so.1.ld

cp two/tool other
hotorder record --append -- ./other
exits 1 hotorder order -o api.ld
contains err '--module.*libapi.so.1, other, tool'
exits 1 hotorder order --module nothing
cmp api.ld hotorder.data/libapi.so.1.ld
