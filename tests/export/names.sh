# SPDX-License-Identifier: MIT
# Whatever a function, file or module is called, every reader shows that as text.
# shellcheck source=tests/export/browser.bash
. "$TOP_SRCDIR/tests/export/browser.bash"

need callgrind_annotate dot g++
# shellcheck disable=SC2016 # they are not to be expanded
names=('</script><script>document.title++</script>' '<!--<script>' '<img src=x onerror=alert(1)>'
	'"]; a -> b [label="' 'back\N\l\\.' '&lt;&amp;' '`${x}` %s' '(1) #x' 'gr€ße' '__proto__'
	$'line\nfn=\e[1m\xff\u202e')
expected=$(printf '%s\n' "${names[@]:0:10}" 'line\x0afn=\x1b[1m\xff\xe2\x80\xae' main | sort)
# shellcheck disable=SC2016
module='@SCRIPT@<b>"a" & $(b)'

for i in "${!names[@]}"; do
	echo "__attribute__((noipa)) void f$i(void) {}"
done >'<i>&.c'
echo "int main(void) { $(printf 'f%d(); ' "${!names[@]}") }" >>'<i>&.c'
instrument gcc '<i>&.c' -o "$module"
for i in "${!names[@]}"; do
	objcopy --redefine-sym "f$i=${names[i]}" "$module"
done
hotorder record -- "./$module"

hotorder export --format callgrind -o calls
equal "$(annotated calls | sed -n 's/^1 <i>&\.c://p' | sort)" "$expected"
contains annotation ' \[@SCRIPT@<b>"a" & \$\(b\)\]$'

hotorder export --format dot | dot -Tjson >drawn
equal "$(jq -r '.objects[] | [._ldraw_[].text // empty][0]' drawn | sort)" "$expected"

hotorder export --format html --binary "$module" -o page.html
start_browser
open_page page.html
equal "$(texts td.name | sort)" "$expected"
equal "$(texts td.source | cut -d: -f1 | uniq)" '<i>&.c'
equal "$(evaluate document.title)" "$module – hotorder"
press '#map-0' "$HOME_KEY"
equal "$(evaluate "document.querySelectorAll('script, img, h1 b, td :not(wbr)').length")" 2
press '#search' '<!--<'
equal "$(texts td.name)" '<!--<script>'
equal "$(console)" ''

# The command that the page suggests runs as it stands.
eval "$(texts '#commands' | head -1)"
[ -s order.ld ]

# Long C++ names lose their arguments, until they are asked for.
cat >long.cc <<'END'
namespace a_rather_long_namespace {
template <class T> struct Box {
	template <class U> void operator()(U, U) {}
	bool operator<(const Box &) { return false; }
	void operator<<(const Box &) {}
};
}
int main() { a_rather_long_namespace::Box<unsigned long> box; box(1.0, 2.0); box << box; return box < box; }
END
instrument g++ long.cc -o long
hotorder record -- ./long
hotorder export --format html -o page.html
open_page page.html
equal "$(texts td.name | sed -n 's/.*namespace:://p' | sort | xargs)" \
	'Box<...>::operator()<...>(...) Box<...>::operator<(...) Box<...>::operator<<(...)'
click '#whole'
equal "$(texts td.name | sort)" "$(query '.[].name' | sort)"

# Graphviz refuses long strings.
chain 2 | profile_of_edges | sed "s/f000001/$(printf 'x%.0s' {1..30000})/" >long
hotorder export -i long --format dot | dot -Tsvg >long.svg
contains long.svg '>x{60}\.\.\.<'
