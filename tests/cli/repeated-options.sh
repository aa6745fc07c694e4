# SPDX-License-Identifier: MIT
# No option of any command drops a repeat in silence: its values add up, or a warning names the loser.
# shellcheck source=tests/prelude.sh
. "$TOP_SRCDIR/tests/prelude.sh"

adding=' --function --input --module --name --only --run --skip --symbols --thread --under --weighted '

# Given nothing to work on, each command stops after its options.
check_options() {
	local option

	"$@" --help | sed -n 's/^  \(-., \)\?\(--[a-z-]*\)=.*/\2/p' >options
	while read -r option; do
		"$@" "$option=11" "$option=22" "$option=22" >out 2>err </dev/null || [ $? -le 125 ]
		if [[ $adding = *" $option "* && "$* $option" != 'hotorder link --input' ]]; then
			lacks err replaces
		else
			equal "$(matching replaces err | cut -d' ' -f2-)" \
				"warning: $option takes one value, so \"22\" replaces \"11\""
		fi
		echo "$* $option" >>checked
	done < <(matching -vx -- --pid options) # that would attach to a stranger
}

for command in $(hotorder --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]*\) .*/\1/p'); do
	check_options hotorder "$command"
done
check_options hotorder-train
[ "$(wc -l <checked)" -gt 70 ]
for command in record verify measure; do
	hotorder $command -p none -p neither 2>err || [ $? -le 125 ]
	contains err '--pid takes one value'
done

cat >threads.c <<'END'
#include <pthread.h>
void *first(void *p) { return p; }
void *second(void *p) { return p; }
int main(void)
{
	pthread_t t;
	return pthread_create(&t, 0, first, 0) || pthread_join(t, 0) ||
	       pthread_create(&t, 0, second, 0) || pthread_join(t, 0);
}
END
instrument gcc -fno-ipa-icf threads.c -o threads -pthread
hotorder record --log -o unused -o hotorder.data sh -c './threads; ./threads; ./threads'
[ ! -e unused ]
exits 0 hotorder log --run 1 --run 3 --thread 2 --thread 3
equal "$(grep -o '^# run [^:]*' out | tr -dc 0-9)" 12133233
empty err
exits 0 hotorder log --thread 2 --thread 4 --run 1 --run 9
contains err 'nothing matches --thread 4'
contains err 'nothing matches --run 9'
