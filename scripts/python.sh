# shellcheck shell=bash disable=SC2154
# The tasks of `./x` for the Python package.

fetch_python() {
    local folder=$tools/python-tests more=()
    say "installing PyTorch, JAX, SciPy and pytest into $folder"
    rm -rf "$folder"
    if command -v micromamba >/dev/null && ! has_gpu; then
        # PyPI's only build of PyTorch brings gigabytes of CUDA.
        micromamba create -qy -p "$folder" -c conda-forge python=3.12 pip pytorch-cpu=2.13 >&2
    else
        require python3-venv python3 -m ensurepip --version
        python3 -m venv "$folder"
        more=(torch)
    fi
    if has_gpu; then more+=(cupy-cuda13x 'jax[cuda13]'); fi
    "$folder/bin/python" -m pip install -q scipy==1.18.1 array-api-compat jax hypothesis pytest pytest-xdist "${more[@]}"
}

build_wheel() {
    wheels maturin==1.17.1
    rm -rf target/wheels
    maturin build --release --out target/wheels
}

# install_package SOURCE FOLDER: installs fftdx alone, with the Python of the tests.
install_package() {
    once python-tests fetch_python
    rm -rf "$2"
    "$tools/python-tests/bin/python" -m pip install -q --no-deps --no-cache-dir --target "$2" "$1"
}

# Installs the checkout's package for the benchmarks.
build_package() {
    build_wheel >&2
    install_package target/wheels/*.whl target/package-site
}

# Tests the package as a user has it: installed, and away from the checkout.
test_python() (
    local outside ptx
    outside=$(mktemp -d)
    trap 'rm -rf "$outside"' EXIT
    cargo build -q --no-default-features --features radar,split_step --example radar --message-format json \
        >"$outside/build.json"
    ptx=$(sed -n '/fftdx-examples/s/.*"out_dir":"\([^"]*\)".*/\1/p' "$outside/build.json")
    build_wheel
    install_package target/wheels/*.whl "$outside/from-file"
    CARGO_TARGET_DIR=$root/target install_package "git+file://$root" "$outside/from-git"
    cp -r fftdx-python/tests "$outside"
    cd "$outside" || exit

    export FFTDX_EXAMPLES_PTX=$ptx OMP_NUM_THREADS=1
    local pytest=("$tools/python-tests/bin/python" -m pytest -q --tb=short)
    PYTHONPATH=$PWD/from-file "${pytest[@]}" -n auto --maxprocesses 8 tests "$@"
    PYTHONPATH=$PWD/from-file:tests "${pytest[@]}" -p scipys_suite --pyargs scipy.fft.tests
    PYTHONPATH=$PWD/from-git "${pytest[@]}" tests/test_signal.py
)
