# shellcheck shell=bash disable=SC2154
# The tasks of `./x` that need a GPU.

require_gpu() {
    has_gpu || fail "this needs a GPU."
}

# Builds the benchmark, and sets `sm` to the GPU's compute capability times ten.
build_bench() {
    require_gpu
    cargo build --release -p fftdx-bench --features cuda
    sm=$(nvidia-smi --id=0 --query-gpu=compute_cap --format=csv,noheader | tr -d .)
}

# The program that links CUDA C++ kernels with each of cuFFTDx's configurations.
build_cufftdx() {
    install_cufft
    nvidia_wheels nvidia-cuda-{nvcc,nvrtc,crt}==13.0.88 nvidia-cuda-runtime==13.0.96 nvidia-libmathdx-cu13==0.5.0.7
    c++ -std=c++17 bench/cufftdx/build.cpp -o "$tools/build-cufftdx" -I"$nvidia/include" -L"$nvidia/lib" \
        -l:libmathdx.so.0 -l:libnvrtc.so.13 -l:libnvJitLink.so.13
}

bench() {
    build_bench
    build_cufftdx
    local results=target/bench/results
    target/release/fftdx-bench build --sm "$sm" --cufftdx-builder "$tools/build-cufftdx" "$@"
    target/release/fftdx-bench run --sm "$sm" --csv "$results.csv" "$@"
    target/release/fftdx-bench report "$results.csv" "$results.svg"
    echo "Wrote $results.csv and $results.svg." >&2
}

# Makes Markdown tables of the cells that a benchmark prints.
tabulate() { cargo run -q -p fftdx-bench -- tabulate; }

build_examples() {
    build_bench
    build_cufftdx
    local folder=target/bench/examples
    target/release/fftdx-bench examples $folder
    rm -rf $folder/{stft_filter,split_step} && mkdir $folder/{stft_filter,split_step}
    "$tools/build-cufftdx" folded f32 1024 "$sm" bench/cufftdx/jobs.cu $folder/stft_filter >$folder/stft_filter/all.csv
    "$tools/build-cufftdx" complex f32 2048 "$sm" bench/cufftdx/jobs.cu $folder/split_step >$folder/split_step/all.csv
}

bench_examples() {
    build_examples
    build_package
    measure jobs "$@" | tabulate
}

bench_python() {
    require_gpu
    build_package
    measure python "$@" | tabulate
}

bench_header() {
    build_bench
    install_nvcc
    target/release/fftdx-bench build-header --sm "$sm" "$@"
    target/release/fftdx-bench run-header --sm "$sm" --csv target/bench/header.csv "$@"
    target/release/fftdx-bench report-header target/bench/header.csv
}

install_fftw() {
    # shellcheck disable=SC2016 # the inner shell expands it
    require libfftw3-dev sh -c 'PATH=$PATH:/sbin ldconfig -p | grep libfftw3f_threads'
}

bench_plans() {
    require_gpu
    install_cufft
    [ "$1" != fft_2d ] || install_fftw
    local run=(cargo run --release -p fftdx-bench --features cuda --bin "$1" -- "${@:2}")
    case $* in
        operations*) "${run[@]}" | python3 -m bench.vkfft ;;
        fft_1d | launches | *--planning*) "${run[@]}" | tabulate ;;
        *) "${run[@]}" ;;
    esac
}

test_cufft() {
    require_gpu
    build_cufft
    fftdx-cufft/tests/on_gpu.sh target/cufft/libcufft.so.12
    measure drop-in | tabulate
}

tune() {
    build_bench
    local table=() results=target/bench/tuning.csv
    if [ "${1:-}" = --table ]; then
        [ "$sm" = 90 ] || fail "the table is for sm_90, and this GPU is sm_$sm: pin what tune prints."
        table=(--table) && shift
    fi
    install_ptxas
    target/release/fftdx-bench build --sm "$sm" "$@"
    target/release/fftdx-bench run --sm "$sm" --alone --csv "$results" "$@"
    target/release/fftdx-bench choose "${table[@]}" "$results"
}

# search [--draw SEED]: with a seed, it searches the benchmark's lengths, to judge a fit by.
search() {
    build_bench
    [ "$sm" = 90 ] || fail "the planner is fitted to sm_90, and this GPU is sm_$sm: use tune."
    install_ptxas
    local results=docs/h100/search${1:+-unseen}.csv
    target/release/fftdx-bench search --csv "$results" "$@"
    target/release/fftdx-bench report-search "$results"
}

# It needs no GPU. The table's rows depend on the new weights, so the planner is built again between the two.
fit() {
    cargo run --release -p fftdx-bench -- fit-weights docs/h100/search.csv
    cargo fmt -p fftdx
    cargo run --release -p fftdx-bench -- fit-table docs/h100/search.csv
}
