// What the CUDA and NPP peers share: the suite's protocol (suite/src/contestants/peer.rs), and its inputs and
// stopwatch (common/src).
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <functional>
#include <iostream>
#include <numeric>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

constexpr uint32_t FIRST = 1, SECOND = 2;
constexpr float ANGLE = 0.5f;
constexpr int KERNEL_BATCH = 40, LAUNCH_BATCH = 2000;

__host__ __device__ constexpr float weight3(int dx, int dy) {
    constexpr float corner[2][2] = {{0.32f, 0.12f}, {0.12f, 0.05f}};
    return corner[dy < 0 ? -dy : dy][dx < 0 ? -dx : dx];
}

__host__ __device__ constexpr float weight5(int dx, int dy) {
    constexpr float corner[3][3] = {{0.164f, 0.098f, 0.022f}, {0.098f, 0.060f, 0.013f}, {0.022f, 0.013f, 0.003f}};
    return corner[dy < 0 ? -dy : dy][dx < 0 ? -dx : dx];
}

inline void check(cudaError_t status) {
    if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

inline void sync_device() {
    check(cudaGetLastError());
    check(cudaDeviceSynchronize());
}

inline unsigned div_ceil(size_t count, size_t step) { return (count + step - 1) / step; }

struct Request {
    std::string workload;
    int width = 0, height = 0;
    std::vector<uint32_t> probes;

    size_t len() const { return size_t(width) * height; }
};

template <class T> struct Buffer {
    T* data = nullptr;
    size_t len;

    // Rounded up to whole words, which is how it is filled.
    explicit Buffer(size_t len) : len(len) {
        check(cudaMalloc(&data, bytes() + 3));
        clear();
    }
    explicit Buffer(const std::vector<T>& host) : Buffer(host.size()) {
        check(cudaMemcpy(data, host.data(), bytes(), cudaMemcpyHostToDevice));
    }
    Buffer(const Buffer&) = delete;
    ~Buffer() { cudaFree(data); }

    size_t bytes() const { return len * sizeof(T); }
    void clear() { check(cudaMemset(data, 0, bytes())); }
    std::vector<T> download() const {
        std::vector<T> host(len);
        check(cudaMemcpy(host.data(), data, bytes(), cudaMemcpyDeviceToHost));
        return host;
    }
};

static __global__ void fill_random(uint32_t* out, uint32_t len, uint32_t seed, bool as_floats) {
    uint32_t i = blockIdx.x * blockDim.x + threadIdx.x;
    uint32_t bits = i + seed * 0x9E3779B9u;
    bits = (bits ^ (bits >> 16)) * 0x85EBCA6Bu;
    bits = (bits ^ (bits >> 13)) * 0xC2B2AE35u;
    bits ^= bits >> 16;
    if (i < len) out[i] = as_floats ? __float_as_uint((bits >> 8) * 0x1p-24f) : bits;
}

// Floats get numbers in 0..1; any other type gets the bytes of the random words.
template <class T> void randomise(Buffer<T>& buffer, uint32_t seed) {
    unsigned words = div_ceil(buffer.bytes(), 4);
    fill_random<<<div_ceil(words, 256), 256>>>((uint32_t*)buffer.data, words, seed, std::is_same_v<T, float>);
}

template <class T> __global__ void gather(const T* values, const uint32_t* probes, double* out) {
    out[blockIdx.x] = values[probes[blockIdx.x]];
}

// A probe counts scalars, so four to a colour pixel.
template <class T> std::vector<double> probe(const Request& request, const Buffer<T>& buffer) {
    using Scalar = std::conditional_t<std::is_same_v<T, uchar4>, uint8_t, T>;
    Buffer<uint32_t> probes(request.probes);
    Buffer<double> values(probes.len);
    gather<<<probes.len, 1>>>((const Scalar*)buffer.data, probes.data, values.data);
    sync_device();
    return values.download();
}

// `defined` says which probes the operation writes at all.
inline std::string reply(double micros, const std::vector<double>& values,
                         const std::function<bool(size_t)>& defined = nullptr) {
    std::ostringstream line;
    line.precision(12);
    line << "ok " << micros;
    for (size_t i = 0; i < values.size(); i++) {
        if (defined && !defined(i)) line << " -";
        else line << ' ' << values[i];
    }
    return line.str();
}

// The microseconds for `calls` calls and a sync.
template <class Call> double time_round(int calls, Call&& call) {
    auto start = std::chrono::steady_clock::now();
    for (int i = 0; i < calls; i++) call();
    sync_device();
    return std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start).count();
}

template <class Call> double time_median(int batch, Call&& call) {
    double warm_up = time_round(2, call) / 2;
    batch = std::clamp(int(250e3 / warm_up), 1, batch);
    std::vector<double> times;
    while (times.size() < 3 || (times.size() < 101 && std::accumulate(times.begin(), times.end(), 0.0) < 30e3))
        times.push_back(time_round(batch, call));
    std::sort(times.begin(), times.end());
    return times[times.size() / 2] / batch;
}

// Finds the fastest block shape, runs it once after `reset` for the suite to check, and times it.
template <class Launch, class Reset, class Probe>
std::string measure(const std::vector<dim3>& shapes, Launch&& launch, Reset&& reset, Probe&& read) {
    dim3 best = shapes[0];
    double least = 1e300;
    for (dim3 shape : shapes) {
        auto call = [&] { launch(shape); };
        time_round(1, call);
        int calls = std::clamp(int(2e3 / time_round(1, call)), 1, KERNEL_BATCH);
        double micros = std::min(time_round(calls, call), time_round(calls, call)) / calls;
        if (micros < least) least = micros, best = shape;
    }
    reset();
    launch(best);
    std::vector<double> values = read();
    return reply(time_median(KERNEL_BATCH, [&] { launch(best); }), values);
}

inline int serve(const std::function<std::string(const Request&)>& answer) {
    for (std::string line; std::getline(std::cin, line);) {
        Request request;
        std::istringstream fields(line);
        fields >> request.workload >> request.width >> request.height;
        for (uint32_t index; fields >> index;) request.probes.push_back(index);
        try {
            std::cout << answer(request) << std::endl;
        } catch (const std::exception& error) {
            std::cout << "error " << error.what() << std::endl;
        }
    }
    return 0;
}
