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
hotorder_target(calc PROFILE "my [1].profile" TRAIN sh -c "./calc 3 square halve negate ${FORM} sign")
add_subdirectory(deeper)
target_link_libraries(calc PRIVATE $<BUILD_INTERFACE:calc::steps>)
END
echo 'add_library(steps STATIC steps.cc)
add_library(calc::steps ALIAS steps)' >sub/deeper/CMakeLists.txt
profile='sub/my [1].profile'

cmake -B build -G Ninja -DFORM=decimal -DCMAKE_NINJA_FORCE_RESPONSE_FILE=ON -DCMAKE_C_FLAGS=-O1
ninja -C build all hotorder-train
equal "$(query 'map(.name) | sort | join(" ")' -i "$profile")" \
	'halve(long) main negate(long) print_decimal print_sign run square(long) steps_apply'
exits 1 hotorder verify -i "$profile" build/sub/calc
ninja -C build
hotorder verify -i "$profile" --threshold 0 build/sub/calc

exits 1 cmake -B build -DHOTORDER_MODE=quick
contains err 'HOTORDER_MODE is "quick"'
