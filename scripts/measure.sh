# shellcheck shell=bash disable=SC2154
# The benchmarks whose figures are published. Each prints its CSV, and needs only what `build_measurements` leaves in target/.

measurements=(kernels search-unseen header jobs plans-drawn plans operations planning fft-1d fft-2d launches python drop-in)
programs=target/release
header_cases=("--format f32,f64,f16,f32-real 64 1024 4096 16384" "--format f32 127 400 1009 1920")

# Joins CSV files that start with the same titles.
one_title() { awk 'NR == 1 { titles = $0 } NR == 1 || $0 != titles'; }

# shellcheck disable=SC2086 # a case is several options
measure() {
    local python=(env "PYTHONPATH=target/package-site" "${PYTHON:-$tools/python-tests/bin/python}") cache
    case $1 in
        kernels) $programs/fftdx-bench run --csv /dev/stdout ;;
        search-unseen) $programs/fftdx-bench search --draw 2 --csv /dev/stdout ;;
        header) for cases in "${header_cases[@]}"; do $programs/fftdx-bench run-header --csv /dev/stdout $cases | cat; done | one_title ;;
        jobs) "${python[@]}" -m bench.examples target/bench/examples "${@:2}" ;;
        plans-drawn) $programs/plans --draw 5 ;;
        plans) $programs/plans ;;
        operations) $programs/operations target/bench/operations/kernels.ptx | python3 -m bench.vkfft ;;
        planning)
            cache=$(mktemp -d)
            for state in "empty driver cache" "warm one"; do
                CUDA_CACHE_PATH=$cache $programs/plans --draw 4 --planning | sed "s/,milliseconds,/,$state,/"
            done
            rm -r "$cache"
            ;;
        fft-1d) $programs/fft_1d ;;
        fft-2d) for precision in f32 f64; do $programs/fft_2d --size 1024 --precision $precision; done | one_title ;;
        launches) $programs/launches target/bench/launches/kernels.ptx ;;
        python) "${python[@]}" -m bench.pytorch "${@:2}" ;;
        drop-in) python3 -m bench.drop_in && LD_PRELOAD=$PWD/target/cufft/libcufft.so.12 python3 -m bench.drop_in ;;
        *) fail "'$1' is none of: ${measurements[*]}" ;;
    esac
}

# shellcheck disable=SC2086 # a case is several options
build_measurements() {
    build_examples
    install_nvcc
    install_fftw
    $programs/fftdx-bench build --cufftdx-builder "$tools/build-cufftdx"
    for cases in "${header_cases[@]}"; do $programs/fftdx-bench build-header $cases; done
    $programs/fftdx-bench build-programs
    build_cufft
    build_package
}

# measure_all [NAME...]: replaces the published figures.
measure_all() {
    build_bench
    [ "$sm" = 90 ] || fail "the published figures are an H100's, and this GPU is sm_$sm: use bench."
    build_measurements
    [ $# != 0 ] || set -- "${measurements[@]}"
    for name in "$@"; do
        measure "$name" >target/bench/measured.csv
        mv target/bench/measured.csv "docs/h100/$name.csv"
    done
    $programs/fftdx-bench publish
}
