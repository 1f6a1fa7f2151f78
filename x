#!/usr/bin/env bash
# Sets up what each task needs, and runs it. On a machine with an NVIDIA GPU, everything uses it.
#
#   ./x example NAME       run an example
#   ./x check [FILTER]     lint what changed, and run the emulator's quick tests
#   ./x test [FILTER]      run the tests
#   ./x lint               check formatting and lints, of device code too
#   ./x sweep              check every length on the emulator, which takes hours of CPU
#   ./x bench [LENGTH...]  time fftdx beside cuFFTDx, cuFFT and a copy
#   ./x bench-examples     time whole jobs and small arrays beside PyTorch, cuFFTDx and cuFFT; --jobs times only the first
#   ./x bench-header       time CUDA C++ kernels on our headers beside ours in Rust
#   ./x bench-python       time the Python package beside PyTorch
#   ./x bench-plans NAME   time the host's plans beside cuFFT: NAME is a program in bench/src/bin, then its options
#   ./x tune LENGTH...     print the fastest configuration on this GPU; with --table first, record it for plain `Block`
#   ./x search             time thousands of the planner's choices on an H100, into docs/h100
#   ./x fit                fit the planner's weights and table to those times
#   ./x measure [NAME...]  run the published benchmarks on an H100, into docs/h100, and publish them
#   ./x publish            write the manual's tables and plot from the CSV files in docs/h100
#   ./x header LENGTH ...  write one transform as a header for CUDA C++; --help lists the options
#   ./x wheel              build the Python package in target/wheels
#   ./x test-python        install it outside the checkout, and test it there
#   ./x mpi RANKS NAME     run an example of fftdx-mpi under Open MPI
#   ./x test-mpi           test that crate on one to six ranks
#   ./x cufft              build the libraries in target/cufft, which take the place of NVIDIA's
#   ./x test-cufft         test and time them under C, PyTorch, JAX, CuPy and nvmath-python
#   ./x new FOLDER         start a crate of your own from template/
#   ./x cargo ARGUMENT...  run Cargo with the same toolchain
#   ./x setup              install the toolchain, and nothing more
#
# Rust and other tools go into .toolchain/, and each is named as it is installed. A missing system package, such as a
# C compiler, comes from apt-get: this asks before it uses sudo.
set -euo pipefail
trap 'exit 130' INT

root=$(dirname "$(realpath "$0")")
# shellcheck source=scripts/install.sh
source "$root/scripts/install.sh"
# shellcheck source=scripts/checks.sh
source "$root/scripts/checks.sh"
# shellcheck source=scripts/gpu.sh
source "$root/scripts/gpu.sh"
# shellcheck source=scripts/measure.sh
source "$root/scripts/measure.sh"
# shellcheck source=scripts/python.sh
source "$root/scripts/python.sh"
# shellcheck source=scripts/mpi.sh
source "$root/scripts/mpi.sh"

run_example() {
    [ "$1" != plan_memory ] || install_cufft
    if [ "$1" = own_entry ]; then
        (cd examples/own_entry/device && RUSTC_BOOTSTRAP=1 cargo build --release --target-dir "$root/target/own_entry")
        set -- "$@" -- target/own_entry/nvptx64-nvidia-cuda/release/own_entry.ptx
    fi
    # For any other name, Cargo lists the examples.
    local only=()
    if grep -qF "required-features = [\"$1\"]" Cargo.toml; then only=(--no-default-features --features "$1"); fi
    cargo run "${only[@]}" "${gpu_feature[@]}" --example "$@"
}

build_cufft() {
    for major in 11 12; do
        cargo build --release -p fftdx-cufft --features "cuda$([ $major = 12 ] || echo ,cuda-12)"
        install -D target/release/libcufft.so target/cufft/libcufft.so.$major
    done
    ln -sf libcufft.so.12 target/cufft/libcufft.so
    say "wrote target/cufft/libcufft.so.11 and libcufft.so.12."
}

# The new crate gets a copy of the published crates, and borrows this toolchain through two files that git ignores.
new_crate() {
    local crates=(fftdx fftdx-{build,host,kernels,macros}) version
    version=$(sed -n 's/^version = "\(.*\)"/\1/p' "$root/Cargo.toml")
    [ ! -e "$1" ] || fail "$1 exists: name a new folder."
    cargo package -q --manifest-path "$root/Cargo.toml" --target-dir "$root/target" --no-verify --allow-dirty \
        --exclude-lockfile "${crates[@]/#/--package=}"
    mkdir -p "$1"/{.cargo,fftdx}
    cp -r "$root"/template/{.gitignore,Cargo.lock,build.rs,src} "$1"
    sed "s|path = \"[^\"]*\"|version = \"$version\"|" "$root/template/Cargo.toml" >"$1/Cargo.toml"
    printf '\n[patch.crates-io]\n' >>"$1/Cargo.toml"
    for crate in "${crates[@]}"; do
        tar -xmf "$root/target/package/$crate-$version.crate" -C "$1/fftdx"
        mv "$1/fftdx/$crate"{"-$version",}
        # Cargo warns of a patch that nothing uses.
        [ "$crate" = fftdx-kernels ] || echo "$crate = { path = \"fftdx/$crate\" }" >>"$1/Cargo.toml"
    done
    cp "$root/.cargo/config.toml" "$1/.cargo"
    ln -s "$tools" "$1/.toolchain"
    say "next: cd $1 && $root/x cargo run ${gpu_feature[*]}"
}

task=${1:-}
shift || true
case $task in
    example) setup; cd "$root"; run_example "${1:?name the example: see examples/}" "${@:2}" ;;
    check) setup; cd "$root"; lint_changes; quick_tests "$@" ;;
    test) setup; cd "$root"; run_tests "$@" ;;
    lint) setup; cd "$root"; lint ;;
    sweep) setup; cd "$root"; sweep ;;
    bench) setup; cd "$root"; bench "$@" ;;
    bench-examples) setup; cd "$root"; bench_examples "$@" ;;
    bench-plans) setup; cd "$root"; bench_plans "${1:?name the benchmark: see bench/src/bin}" "${@:2}" ;;
    bench-header) setup; cd "$root"; bench_header "$@" ;;
    bench-python) setup; cd "$root"; bench_python "$@" ;;
    header) setup; cargo run -q --manifest-path "$root/Cargo.toml" -p fftdx-header -- "$@" ;;
    wheel) setup; cd "$root"; build_wheel ;;
    test-python) setup; cd "$root"; test_python "$@" ;;
    mpi) setup; cd "$root"; run_mpi_example "${1:?give the number of ranks}" "${2:?name the example: see fftdx-mpi/examples}" "${@:3}" ;;
    test-mpi) setup; cd "$root"; test_mpi ;;
    cufft) setup; cd "$root"; build_cufft ;;
    test-cufft) setup; cd "$root"; test_cufft ;;
    tune) setup; cd "$root"; tune "$@" ;;
    search) setup; cd "$root"; search "$@" ;;
    fit) setup; cd "$root"; fit ;;
    measure) setup; cd "$root"; measure_all "$@" ;;
    publish) setup; cd "$root"; cargo run -q -p fftdx-bench -- publish ;;
    new) setup; new_crate "${1:?name the new folder}" ;;
    cargo) setup; cargo "$@" ;;
    setup) setup ;;
    *) sed -n '2,/^set /s/^# \?//p' "$0" >&2 && exit 2 ;;
esac
