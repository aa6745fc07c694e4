# SPDX-License-Identifier: MIT
EXTRA_DIST += tests/api/programs
api_tests = \
	tests/api/32-bit.sh \
	tests/api/catch-up.sh \
	tests/api/client.sh \
	tests/api/contexts.sh \
	tests/api/dotnet.sh \
	tests/api/examples.sh \
	tests/api/fentry.sh \
	tests/api/phases.sh \
	tests/api/registers.sh \
	tests/api/scribble.sh
