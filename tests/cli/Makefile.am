# SPDX-License-Identifier: MIT
cli_tests = \
	tests/cli/any-order.sh \
	tests/cli/bad-elf.sh \
	tests/cli/bad-profile.sh \
	tests/cli/bad-record.sh \
	tests/cli/callers.sh \
	tests/cli/concurrent.sh \
	tests/cli/daemon.sh \
	tests/cli/debug-info.sh \
	tests/cli/disk.sh \
	tests/cli/exit-wait.sh \
	tests/cli/faults.sh \
	tests/cli/hits-long.sh \
	tests/cli/hits.sh \
	tests/cli/idle.sh \
	tests/cli/install.sh \
	tests/cli/killed-finisher.sh \
	tests/cli/links.sh \
	tests/cli/live.sh \
	tests/cli/manual.sh \
	tests/cli/modules.sh \
	tests/cli/odd-names.sh \
	tests/cli/output-mode.sh \
	tests/cli/overwrite.sh \
	tests/cli/preload.sh \
	tests/cli/record-foreign.sh \
	tests/cli/record-nothing.sh \
	tests/cli/record-signals.sh \
	tests/cli/record.sh \
	tests/cli/repeated-options.sh \
	tests/cli/report.sh \
	tests/cli/secure.sh \
	tests/cli/statics.sh \
	tests/cli/unresolved.sh \
	tests/cli/variables.sh \
	tests/cli/version-1.sh \
	tests/cli/version-2.sh
