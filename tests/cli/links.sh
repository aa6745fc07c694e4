# SPDX-License-Identifier: MIT
# No link or pipe that is planted in the data directory is followed.
# shellcheck source=tests/prelude.sh
. "$TOP_SRCDIR/tests/prelude.sh"

simple_program
echo precious >victim
mkdir elsewhere
preload ./prog
names=$(cd hotorder.data && echo raw/*.names)
for planted in profile prog.ld calls.log raw/total raw/strategy raw/0123456789abcdef.record "$names"; do
	for kind in link pipe; do
		rm -rf hotorder.data
		mkdir -p hotorder.data/raw
		if [ $kind = link ]; then
			ln -s "$PWD/victim" "hotorder.data/$planted"
		else
			mkfifo "hotorder.data/$planted"
		fi
		HOTORDER_STRATEGY=calls exits 0 preload timeout 20 ./prog
		timeout 20 hotorder report >/dev/null || equal $? 1
		equal "$(cat victim)" precious
	done
done

rm -r hotorder.data/raw
ln -s ../elsewhere hotorder.data/raw
exits 0 preload ./prog
contains err '^hotorder: this run is not recorded'
exits 1 hotorder report
contains err 'symbolic link'
equal "$(ls elsewhere)" ''
