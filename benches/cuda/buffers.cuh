// The kernels on buffers, and the device's own copy.
#pragma once

#include <deque>

#include "images.cuh"

constexpr unsigned GROUP = 256, ITEMS = 16, TILE = 16;

__device__ inline unsigned thread_index() { return blockIdx.x * blockDim.x + threadIdx.x; }

__global__ void twice(unsigned len, const float* __restrict__ x, float* __restrict__ y) {
    unsigned i = thread_index();
    if (i < len) y[i] = 2.0f * x[i];
}

__global__ void axpy(unsigned len, float a, cudaTextureObject_t x, float* __restrict__ y) {
    unsigned i = thread_index();
    if (i < len) y[i] += a * tex1Dfetch<float>(x, i);
}

__global__ void histogram(unsigned len, const unsigned* __restrict__ x, unsigned* __restrict__ bins) {
    __shared__ unsigned counts[GROUP];
    counts[threadIdx.x] = 0;
    __syncthreads();
    for (unsigned item = 0; item < ITEMS; item++) {
        unsigned i = (blockIdx.x * ITEMS + item) * GROUP + threadIdx.x;
        if (i < len) atomicAdd(&counts[x[i] & 255], 1);
    }
    __syncthreads();
    atomicAdd(&bins[threadIdx.x], counts[threadIdx.x]);
}

__global__ void sum(unsigned len, const unsigned* __restrict__ x, unsigned* __restrict__ total) {
    __shared__ unsigned partial[GROUP];
    unsigned own = 0;
    for (unsigned item = 0; item < ITEMS; item++) {
        unsigned i = (blockIdx.x * ITEMS + item) * GROUP + threadIdx.x;
        if (i < len) own += x[i];
    }
    partial[threadIdx.x] = own;
    __syncthreads();
    for (unsigned round = 1; round <= 8; round++) {
        unsigned half = GROUP >> round;
        if (threadIdx.x < half) partial[threadIdx.x] += partial[threadIdx.x + half];
        __syncthreads();
    }
    if (threadIdx.x == 0) atomicAdd(total, partial[0]);
}

__global__ void scan_groups(unsigned len, const unsigned* __restrict__ x, unsigned* __restrict__ y,
                            unsigned* __restrict__ totals) {
    __shared__ unsigned partial[GROUP];
    unsigned i = blockIdx.x * GROUP + threadIdx.x;
    unsigned own = i < len ? x[i] : 0;
    for (unsigned round = 0; round < 8; round++) {
        partial[threadIdx.x] = own;
        __syncthreads();
        if (threadIdx.x >= 1u << round) own += partial[threadIdx.x - (1u << round)];
        __syncthreads();
    }
    if (i < len) y[i] = own;
    if (threadIdx.x == GROUP - 1) totals[blockIdx.x] = own;
}

__global__ void add_earlier_groups(unsigned len, const unsigned* __restrict__ totals, unsigned* __restrict__ y) {
    unsigned i = thread_index();
    if (i < len && i >= GROUP) y[i] += totals[i / GROUP - 1];
}

__global__ void matmul(int n, const float* __restrict__ a, const float* __restrict__ b, float* __restrict__ c) {
    __shared__ float a_tile[TILE][TILE], b_tile[TILE][TILE];
    int x = threadIdx.x, y = threadIdx.y;
    int column = blockIdx.x * TILE + x, row = blockIdx.y * TILE + y;
    float total = 0.0f;
    for (int tile = 0; tile < n / int(TILE); tile++) {
        a_tile[y][x] = a[row * n + tile * int(TILE) + x];
        b_tile[y][x] = b[(tile * int(TILE) + y) * n + column];
        __syncthreads();
        for (int k = 0; k < int(TILE); k++) total += a_tile[y][k] * b_tile[k][x];
        __syncthreads();
    }
    c[row * n + column] = total;
}

const std::vector<dim3> LINE_SHAPES = {128, 256, 512, 1024};

template <class T, class Launch>
std::string measure_buffer(const Request& request, Buffer<T>& out, const std::vector<dim3>& shapes, Launch launch) {
    return measure(shapes, launch, [&] { out.clear(); }, [&] { return probe(request, out); });
}

inline std::string run_double(const Request& request, bool copy_only) {
    Buffer<float> x(request.len()), y(request.len());
    randomise(x, FIRST);
    if (copy_only)
        return measure_buffer(request, y, {1}, [&](dim3) {
            check(cudaMemcpyAsync(y.data, x.data, x.bytes(), cudaMemcpyDeviceToDevice));
        });
    return measure_buffer(request, y, LINE_SHAPES, [&](dim3 shape) {
        twice<<<div_ceil(y.len, shape.x), shape>>>(y.len, x.data, y.data);
    });
}

inline std::string run_axpy(const Request& request) {
    Buffer<short> x(request.len());
    Buffer<float> y(request.len());
    randomise(x, FIRST);
    cudaResourceDesc resource{};
    resource.resType = cudaResourceTypeLinear;
    resource.res.linear = {x.data, cudaCreateChannelDesc<short>(), x.bytes()};
    Texture texture(resource, texture_desc<short>(false));
    auto launch = [&](dim3 shape) { axpy<<<div_ceil(y.len, shape.x), shape>>>(y.len, 0.75f, texture.object, y.data); };
    return measure(LINE_SHAPES, launch, [&] { randomise(y, SECOND); }, [&] { return probe(request, y); });
}

template <class Kernel> std::string run_reduction(const Request& request, Kernel kernel, size_t outputs) {
    Buffer<unsigned> x(request.len()), out(outputs);
    randomise(x, FIRST);
    return measure_buffer(request, out, {GROUP}, [&](dim3 shape) {
        kernel<<<div_ceil(x.len, GROUP * ITEMS), shape>>>(x.len, x.data, out.data);
    });
}

// `scratch` holds, for each level, the groups' totals and their own scan.
inline void scan(dim3 shape, Buffer<unsigned>& x, Buffer<unsigned>& y, std::deque<Buffer<unsigned>>::iterator scratch) {
    Buffer<unsigned>&totals = scratch[0], &scanned = scratch[1];
    scan_groups<<<totals.len, GROUP>>>(x.len, x.data, y.data, totals.data);
    if (totals.len == 1) return;
    scan(shape, totals, scanned, scratch + 2);
    add_earlier_groups<<<div_ceil(y.len, shape.x), shape>>>(y.len, scanned.data, y.data);
}

inline std::string run_scan(const Request& request) {
    Buffer<unsigned> x(request.len()), y(request.len());
    randomise(x, FIRST);
    std::deque<Buffer<unsigned>> scratch;
    size_t len = x.len;
    do {
        len = div_ceil(len, GROUP);
        scratch.emplace_back(len);
        scratch.emplace_back(len);
    } while (len > 1);
    return measure_buffer(request, y, LINE_SHAPES, [&](dim3 shape) { scan(shape, x, y, scratch.begin()); });
}

inline std::string run_matmul(const Request& request) {
    int n = std::clamp(request.height, 16, 2048) / TILE * TILE;
    Buffer<float> a(n * n), b(n * n), c(n * n);
    randomise(a, FIRST);
    randomise(b, SECOND);
    return measure_buffer(request, c, {{TILE, TILE}}, [&](dim3 shape) {
        matmul<<<dim3(n / TILE, n / TILE), shape>>>(n, a.data, b.data, c.data);
    });
}
