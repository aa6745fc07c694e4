# SPDX-License-Identifier: MIT
# Under Ninja, C++ in static and object libraries is ordered with the target that links it.
# shellcheck source=tests/integration/common.bash
. "$TOP_SRCDIR/tests/integration/common.bash"

need cmake ninja g++
mkdir -p sub/deeper
mv steps.c sub/deeper/steps.cc
mv calc.c sub
sed -i 's/^int steps_apply/extern "C" &/; s/^#include "steps.h"/extern "C" {\n&\n}/' sub/deeper/steps.cc
cat >CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.10)
project(calc C CXX)
include_directories(.)
add_subdirectory(sub)
END
cat >sub/CMakeLists.txt <<'END'
find_package(hotorder 0.1 REQUIRED)
add_library(main OBJECT calc.c)
add_executable(calc $<TARGET_OBJECTS:main>)
hotorder_target(calc PROFILE "my [1].profile" TRAIN sh -c "./calc 3 square ${FORM} sign && deeper/check")
add_subdirectory(deeper)
target_link_libraries(calc PRIVATE $<BUILD_INTERFACE:calc::steps>)
END
cat >sub/deeper/CMakeLists.txt <<'END'
add_library(steps STATIC steps.cc)
add_library(calc::steps ALIAS steps)
add_executable(check check.c)
target_link_libraries(check steps)
add_executable(unwanted EXCLUDE_FROM_ALL check.c)
END
echo '#include "steps.h"
int main(void) { long n = 4; return steps_apply("halve", &n) || steps_apply("negate", &n); }' \
	>sub/deeper/check.c
profile='sub/my [1].profile'

cmake -B build -G Ninja -DFORM=decimal -DCMAKE_NINJA_FORCE_RESPONSE_FILE=ON \
	-DHOTORDER_TRAIN_FLAGS="--calls --skip 'never called'"
# Training builds the test program too, and what only that runs counts for calc.
ninja -C build hotorder-train
equal "$(query 'map(select(.name | test("long|print")) | "\(.name)=\(.calls)") | sort | join(" ")' \
	-i "$profile")" 'halve(long)=1 negate(long)=1 print_decimal=1 print_sign=1 square(long)=1'
exits 1 hotorder verify -i "$profile" build/sub/calc
ninja -C build
exits 0 hotorder order -i "$profile" --binary build/sub/calc --format lld
contains out halve
hotorder verify -i "$profile" --threshold 0 build/sub/calc

exits 1 cmake -B build -DHOTORDER_MODE=quick
contains err 'HOTORDER_MODE is "quick"'
