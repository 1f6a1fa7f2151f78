#!/usr/bin/env bash
# Sets up what each task needs in .toolchain/, and runs it. On a machine with an NVIDIA GPU, everything uses it.
#
#   ./x example NAME       run an example
#   ./x test [FILTER]      run the tests
#   ./x lint               check formatting and lints, of device code too
#   ./x bench [LENGTH...]  time fftdx beside cuFFTDx, cuFFT and a copy
#   ./x bench-examples     time three examples and small arrays beside PyTorch and cuFFT
#   ./x bench-plans NAME   time the host's plans beside cuFFT: NAME is plans, fft_1d or fft_2d, and its options follow
#   ./x tune LENGTH...     print the fastest configuration on this GPU; with --table first, record it for plain `Block`
#   ./x pack               compile the kernels of the host's plans again, after a change to them or to fftdx
#   ./x cufft              build target/cufft/libcufft.so.12, which takes the place of NVIDIA's
#   ./x new FOLDER         start a crate of your own from template/
#   ./x cargo ARGUMENT...  run Cargo with the same toolchain
#   ./x setup              install the toolchain, and nothing more
set -euo pipefail

root=$(dirname "$(realpath "$0")")
tools=$root/.toolchain
rust_version=1.96.0
nvidia=$tools/python/nvidia/cu13
export PATH=$tools/rust/bin:$nvidia/bin:$tools/python/bin:$PATH

# require PACKAGE COMMAND...: installs Debian's PACKAGE unless COMMAND succeeds.
require() {
    "${@:2}" &>/dev/null && return
    command -v apt-get >/dev/null || { echo "Install $1 first: '${*:2}' fails." >&2 && exit 1; }
    local sudo=()
    [ "$(id -u)" = 0 ] || sudo=(sudo)
    "${sudo[@]}" apt-get update -q && "${sudo[@]}" apt-get install -qy "$1"
}

# wheels NAME==VERSION...: installs Python packages into .toolchain/python, once.
wheels() {
    require python3-pip python3 -m pip --version
    for wheel; do
        [ -e "$tools/python/$wheel" ] && continue
        # NVIDIA's wheels share folders, which `--target` would replace and not merge.
        python3 -m pip install -q --disable-pip-version-check --target "$tools/incoming" "${pip_flags[@]}" "$wheel"
        mkdir -p "$tools/python" && cp -rl --remove-destination "$tools/incoming/." "$tools/python"
        rm -r "$tools/incoming" && touch "$tools/python/$wheel"
    done
}

nvidia_wheels() {
    pip_flags=(--no-deps)
    wheels "$@"
}

install_rust() {
    [ -x "$tools/rust/bin/cargo" ] && return
    if command -v micromamba >/dev/null; then
        micromamba create -qy -p "$tools/rust" -c conda-forge "rust=$rust_version" "rust-src=$rust_version" >&2
        return
    fi
    PATH=$PATH:${CARGO_HOME:-$HOME/.cargo}/bin
    if ! command -v rustup >/dev/null; then
        require curl curl --version
        curl --proto '=https' -sSf https://sh.rustup.rs | sh -s -- -y --no-modify-path --default-toolchain none >&2
    fi
    rustup toolchain install "$rust_version" --profile minimal --no-self-update \
        --component clippy,rustfmt,rust-src,llvm-tools,llvm-bitcode-linker >&2
    ln -sfn "$(rustup run "$rust_version" rustc --print sysroot)" "$tools/rust"
}

# cust's build script wants a toolkit, but only to find libcuda.so, and the driver's own serves.
find_gpu() {
    mkdir -p "$tools/driver/lib64"
    gpu_feature=()
    nvidia-smi --list-gpus &>/dev/null || return 0
    local driver
    driver=$(PATH=$PATH:/sbin ldconfig -p | awk '$1 == "libcuda.so.1" && /64/ && !found++ { print $NF }')
    ln -sf "${driver:?the GPU is there, but ldconfig does not know libcuda.so.1}" "$tools/driver/lib64/libcuda.so"
    gpu_feature=(--features cuda)
}

setup() {
    mkdir -p "$tools"
    require build-essential c++ --version
    install_rust
    find_gpu
}

# On a GPU, the example plan_memory and the benchmarks load cuFFT as their peer.
install_cufft() {
    [ ${#gpu_feature[@]} != 0 ] || return 0
    nvidia_wheels nvidia-nvjitlink==13.0.88 nvidia-cufft==12.0.0.61
    export LD_LIBRARY_PATH=$nvidia/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
}

require_gpu() {
    [ ${#gpu_feature[@]} != 0 ] || { echo "This needs a GPU." >&2 && exit 1; }
}

run_example() {
    [ "${1:-}" != plan_memory ] || install_cufft
    cargo run "${gpu_feature[@]}" --example "$@"
}

run_tests() {
    require git git --version
    nvidia_wheels nvidia-cuda-nvcc==13.0.88
    install_cufft
    [ ${#gpu_feature[@]} != 0 ] || echo "There is no GPU: the tests that need one are skipped." >&2
    cargo test --workspace --features all-kernels "${gpu_feature[@]}" "$@"
    cargo test -p fftdx --features rust-cuda --lib rust_cuda
    # These want the whole GPU to themselves.
    [ ${#gpu_feature[@]} = 0 ] ||
        cargo test --workspace --features all-kernels,cuda --test plans -- --ignored --test-threads 1
}

lint() {
    cargo fmt --all --check
    rustfmt --edition 2024 --check template/build.rs template/src/main.rs tests/refused/*.rs
    cargo clippy --workspace --all-targets --features all-kernels -- -D warnings
    cargo clippy --workspace --all-targets --features all-kernels,cuda -- -D warnings
    cargo clippy -p fftdx-host --no-default-features -- -D warnings
    cargo clippy -p fftdx-host --no-default-features --features cuda -- -D warnings
    cargo clippy --manifest-path template/Cargo.toml --target-dir target --all-targets -- -D warnings
    RUSTC_BOOTSTRAP=1 cargo clippy -p fftdx -p fftdx-kernels -p fftdx-passes --target nvptx64-nvidia-cuda \
        -Zbuild-std=core --target-dir target/device-lint -- -D warnings
    # cuda_builder's dependencies want a toolkit, which they know by this file.
    mkdir -p "$tools/no-toolkit/include" && touch "$tools/no-toolkit/include/cuda.h"
    CUDA_PATH=$tools/no-toolkit cargo clippy -p fftdx -p fftdx-build --all-targets --features fftdx-build/rust-cuda \
        -- -D warnings --check-cfg 'cfg(target_arch, values("nvptx"))' # which cuda_std's `kernel` asks about
    pip_flags=()
    wheels ruff==0.14.0 mypy==1.18.2
    ruff check
    ruff format --check
    PYTHONPATH=$tools/python python3 -m mypy
    RUSTDOCFLAGS=-Dwarnings cargo doc --workspace --no-deps --features cuda
}

# Builds the benchmark, and sets `sm` to the GPU's compute capability times ten.
build_bench() {
    require_gpu
    cargo build --release -p fftdx-bench --features cuda
    sm=$(nvidia-smi --id=0 --query-gpu=compute_cap --format=csv,noheader | tr -d .)
}

bench() {
    build_bench
    install_cufft
    nvidia_wheels nvidia-cuda-{nvcc,nvrtc,crt}==13.0.88 nvidia-cuda-runtime==13.0.96 nvidia-libmathdx-cu13==0.5.0.7
    c++ -std=c++17 bench/cufftdx/build.cpp -o "$tools/build-cufftdx" -I"$nvidia/include" -L"$nvidia/lib" \
        -l:libmathdx.so.0 -l:libnvrtc.so.13 -l:libnvJitLink.so.13
    local results=target/bench/results
    target/release/fftdx-bench build --sm "$sm" --cufftdx-builder "$tools/build-cufftdx" "$@"
    target/release/fftdx-bench run --sm "$sm" --csv "$results.csv" "$@"
    target/release/fftdx-bench report --sm "$sm" "$results.csv" "$results.svg"
    echo "Wrote $results.csv and $results.svg." >&2
}

bench_examples() {
    build_bench
    target/release/fftdx-bench examples target/bench/examples
    python3 -m bench.examples target/bench/examples
}

bench_plans() {
    require_gpu
    install_cufft
    if [ "$1" = fft_2d ]; then
        require libfftw3-dev sh -c 'PATH=$PATH:/sbin ldconfig -p | grep libfftw3f_threads'
    fi
    cargo run --release -p fftdx-bench --features cuda --bin "$1" -- "${@:2}"
}

build_cufft() {
    require_gpu
    cargo build --release -p fftdx-cufft --features cuda
    install -D target/release/libcufft.so target/cufft/libcufft.so.12
    ln -sf libcufft.so.12 target/cufft/libcufft.so
    echo "Wrote target/cufft/libcufft.so.12." >&2
}

tune() {
    build_bench
    local table=() results=target/bench/tuning.csv
    if [ "${1:-}" = --table ]; then
        [ "$sm" = 90 ] || { echo "The table is for sm_90, and this GPU is sm_$sm: pin what tune prints." >&2 && exit 1; }
        table=(--table) && shift
    fi
    nvidia_wheels nvidia-cuda-nvcc==13.0.88
    target/release/fftdx-bench build --sm "$sm" "$@"
    target/release/fftdx-bench run --sm "$sm" --alone --csv "$results" "$@"
    target/release/fftdx-bench choose "${table[@]}" "$results"
}

# The new crate depends on this repository by its URL, and borrows its toolchain.
new_crate() {
    mkdir "$1" "$1/.cargo"
    cp -r "$root"/template/{.gitignore,build.rs,src} "$1"
    sed "s|path = \"[^\"]*\"|git = \"file://$root\"|" "$root/template/Cargo.toml" >"$1/Cargo.toml"
    printf '[env]\nFFTDX_TOOLCHAIN = "%s"\nCUDA_LIBRARY_PATH = "%s"\n' "$tools/rust" "$tools/driver" \
        >"$1/.cargo/config.toml"
    echo "Next: cd $1 && $root/x cargo run ${gpu_feature[*]}" >&2
}

task=${1:-}
shift || true
case $task in
    example) setup; cd "$root"; run_example "$@" ;;
    test) setup; cd "$root"; run_tests "$@" ;;
    lint) setup; cd "$root"; lint ;;
    bench) setup; cd "$root"; bench "$@" ;;
    bench-examples) setup; cd "$root"; bench_examples ;;
    bench-plans) setup; cd "$root"; bench_plans "${1:?name the benchmark: plans, fft_1d or fft_2d}" "${@:2}" ;;
    cufft) setup; cd "$root"; build_cufft ;;
    tune) setup; cd "$root"; tune "$@" ;;
    pack) setup; cd "$root"; nvidia_wheels nvidia-cuda-nvcc==13.0.88; cargo run -p fftdx-pack ;;
    new) setup; new_crate "${1:?name the new folder}" ;;
    cargo) setup; cargo "$@" ;;
    setup) setup ;;
    *) sed -n '2,/^set /s/^# \?//p' "$0" >&2 && exit 2 ;;
esac
