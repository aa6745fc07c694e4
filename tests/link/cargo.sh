# SPDX-License-Identifier: MIT
# The Cargo example is ordered, its build script is left alone, and a new profile relinks it.
# shellcheck source=tests/link/common.bash
. "$TOP_SRCDIR/tests/link/common.bash"

need cargo
cp -r "$TOP_SRCDIR/examples/cargo" source
chmod -R u+w source
cd source || exit
unset RUSTFLAGS CARGO_TARGET_DIR MAKEFLAGS
build=(cargo build --release --offline)
echo 'fn main() { println!("cargo:rerun-if-changed=build.rs"); }' >build.rs
"${build[@]}"
exits 0 target/release/words Cargo.toml
mv out expected
hotorder-train --mode=no-rebuild --output=hotorder.profile -- target/release/words Cargo.toml
exits 1 hotorder verify -i hotorder.profile target/release/words

"${build[@]}"
hotorder verify -i hotorder.profile target/release/words
target/release/words Cargo.toml | cmp - expected
exits 0 "${build[@]}"
lacks err Compiling
lacks target/release/build/*/build_script_build*.d hotorder.profile

until [ hotorder.profile -nt target/release/words ]; do touch hotorder.profile; done
exits 0 "${build[@]}"
contains err Compiling
