# SPDX-License-Identifier: MIT
# Wrapper scripts work, --module selects, and the summary says what was skipped and why.
# shellcheck source=tests/release/common.bash
. "$TOP_SRCDIR/tests/release/common.bash"
with_each_recorder

need strip objcopy
plain_program
echo 'void plug(void) {} void unplugged(void) {}' >plug.c
echo 'void linked(void) {} __attribute__((constructor)) static void early(void) { linked(); }' >linked.c
cat >host.c <<-'END'
	#include <dlfcn.h>
	#include <unistd.h>
	void linked(void);
	int main(void)
	{
		linked();
		for (int i = 0; i < 3; i++) {
			for (int j = 0; j < 2000; j++)
				getppid();
			void *library = dlopen("./plug.so", RTLD_NOW);
			((void (*)(void))dlsym(library, "plug"))();
			dlclose(library);
		}
	}
END
gcc -shared -fPIC plug.c -o plug.so
gcc -shared -fPIC linked.c -o liblinked.so -Wl,-soname,liblinked.so.1
mv liblinked.so liblinked.so.1
gcc host.c ./liblinked.so.1 -Wl,-rpath,"$PWD" -o host
need_m32
gcc -m32 prog.c -o narrow
strip prog -o 'stripped one'
printf '#!/bin/sh\n./prog | cat; ./narrow; "./stripped one"; ./host; exit 3\n' >wrapper
chmod +x wrapper

alike --exits 3 -- ./wrapper
equal "$(query 'map(select(.symbol == "main").module) | sort | join(" ")')" 'host narrow prog'
contains err 'skipped .*stripped one.*: stripped, with no debug file'
alike --exits 3 --quiet -- ./wrapper
equal "$(cut -d: -f2 err)" ' skipped stripped one'
equal "$(ran 'early|linked|plug|unplugged')" 'early linked plug'
equal "$(modules)" 'host liblinked.so.1 narrow plug.so prog'
gcc prog.c -o zipped -Wl,--no-as-needed -lz
alike -- ./zipped
contains err "skipped libz.*: the system's libraries are recorded only with --module"

alike --exits 3 --module 'liblinked*' --module plug.so --module absent -- ./wrapper
equal "$(modules)" 'liblinked.so.1 plug.so'
equal "$(ran 'early|linked|plug|unplugged')" 'early linked plug'
contains err 'skipped .*host.*no match for --module'
contains err 'no module matches --module absent'
alike --exits 3 --module '*' -- ./wrapper
equal "$(ran plug)" plug

# Libraries are recorded or named though the program ends by exec.
echo 'int main(void) { return execl("/bin/true", "true", NULL); }' >leaver.c
gcc -include unistd.h leaver.c -o leaver -Wl,--no-as-needed,-rpath,"$PWD" -lz ./liblinked.so.1
alike -- ./leaver
contains err 'skipped libz.*--module'
equal "$(modules)" 'leaver liblinked.so.1'

# A debug file: named, then beside the binary.
mkdir debug
objcopy --only-keep-debug prog debug/prog.debug
strip prog
alike -- ./prog
contains err 'nothing was recorded'
alike --symbols debug -- ./prog
equal "$(field work file)" prog.c
mv debug/prog.debug .
objcopy --add-gnu-debuglink prog.debug prog
alike -- ./prog
equal "$(ran 'main|work')" 'main work'

# With no debug file, a module that is named is recorded by address, and gets its names later.
plain_program
cp prog whole
strip prog
alike --module prog -- ./prog
address=$(nm whole | sed -n 's/^0*\(.*\) T work$/0x\1/p')
equal "$(field "$address" hits)" 1
equal "$(ran 'main|work|0x.*' --symbols whole)" 'main work'
exits 0 hotorder order --binary whole --format lld
contains out '^work$'
