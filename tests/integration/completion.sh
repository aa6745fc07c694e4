# SPDX-License-Identifier: MIT
# In real shells, Tab offers every command, option and choice.
# shellcheck source=tests/integration/common.bash
. "$TOP_SRCDIR/tests/integration/common.bash"

need zsh
library=/usr/share/bash-completion/bash_completion
[ -e $library ] || skip 'bash-completion is not installed'
share=/usr/share
[ -n "${INSTALLED-}" ] || share=$scratch/staged
mkdir ../empty
cd ../empty || exit
touch some.profile

cat >../bashrc <<END
. $library
. '$(find "$share" -path '*/completions/hotorder')'
bind 'set show-all-if-ambiguous on'
END
cat >../.zshrc <<END
fpath=('$(dirname "$(find "$share" -name _hotorder)")' \$fpath)
autoload compinit && compinit -u
bindkey -e
unsetopt list_ambiguous
END
# Types each line of standard input and a tab at a terminal, and saves what comes of it.
cat >../type.zsh <<'END'
zmodload zsh/zpty
zpty shell "stty rows 200 cols 200; ZDOTDIR=.. TERM=vt100 HISTFILE= $1"
zpty -w shell 'echo REA""DY' && zpty -r shell screen '*READY*'
while IFS= read -r line; do
	zpty -wn shell "$line"$'\t\C-aecho \C-e EN""D\n'
	zpty -r shell screen '*END*'
	((++count))
	print -r -- $screen | sed 's/\x1b\[[0-9;?]*[A-Za-z]//g' >../screen.$count
done
zpty -d
END

# Each case is a line to type, and the words that must appear.
cases=(
	'hotorder order --format |ld-ordering gold lld msvc'
	'hotorder order --format=go|gold'
	'hotorder report --sort |calls hits first name'
	'hotorder record --strategy |working-set startup callgraph'
	'hotorder record --log=t|timed'
	'hotorder order -i so|some.profile'
	'hotorder verify so|some.profile'
	'hotorder record -o data --interval=5 --append readel|readelf'
	'hotorder measure -- cat so|some.profile'
)
commands=$(hotorder --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]*\) .*/\1/p' | xargs)
cases+=("hotorder |$commands")
for command in $commands; do
	cases+=("hotorder $command --|$(hotorder "$command" --help | grep -oE '^  (-., )?--[a-z-]+' | xargs |
		sed 's/-., //g')")
done

for shell in 'bash --rcfile ../bashrc -i' 'zsh -d -i'; do
	printf '%s\n' "${cases[@]%|*}" | timeout 120 zsh -f ../type.zsh "$shell"
	for i in "${!cases[@]}"; do
		for word in ${cases[i]#*|}; do
			grep -qw -- "$word" ../screen.$((i + 1)) ||
				fail "$shell: ${cases[i]%|*}: no $word in $(cat ../screen.$((i + 1)))"
		done
	done
done
