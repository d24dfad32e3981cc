#!/bin/sh
# Builds the benchmark suite and its peers into one folder, where the suite finds them beside itself.
set -eu

usage() {
    cat <<'END'
usage: benches/build.sh [suite] [cuda] [npp] [cubecl]     (all four by default)

BENCH_DIR   where the programs go (target/bench)
NVCC        the CUDA compiler (nvcc)
CUDA_ARCH   the GPU to compile for, such as sm_90 (native)
END
}

root=$(cd "$(dirname "$0")/.." && pwd)
target=${CARGO_TARGET_DIR:-$root/target}
out=${BENCH_DIR:-$target/bench}
nvcc=${NVCC:-nvcc}
mkdir -p "$out"

build_rust() {
    cargo build --release --manifest-path "$root/benches/$1/Cargo.toml" --target-dir "$target"
    cp "$target/release/$2" "$out/"
}

# Fast math gives CUDA the same loose division, sine and exponential that WGSL has.
build_cuda() {
    name=$1
    shift
    if command -v "$nvcc" >/dev/null; then
        "$nvcc" -O3 --use_fast_math -std=c++17 -arch="${CUDA_ARCH:-native}" \
            -o "$out/$name" "$root/benches/cuda/$name.cu" "$@"
    else
        echo "$name is not built: $nvcc was not found" >&2
    fi
}

[ $# -gt 0 ] || set -- suite cuda npp cubecl
for part; do
    case $part in
    suite) build_rust suite cajeta-bench ;;
    cubecl) build_rust cubecl cubecl-peer ;;
    cuda) build_cuda cuda-peer ;;
    npp) build_cuda npp-peer -lnppif -lnppig -lnppc -Xlinker -rpath=/usr/local/cuda/lib64 ;;
    -h | --help) usage ;;
    *) usage >&2 && exit 2 ;;
    esac
done
