// The kernels in varied styles, line for line as in suite/src/kernels/varied.rs.
#pragma once

#include "buffers.cuh"

__device__ inline int thread_y() { return blockIdx.y * blockDim.y + threadIdx.y; }

__global__ void seed_life(unsigned len, const unsigned* words, uint8_t* cells) {
    if (thread_index() < len) cells[thread_index()] = words[thread_index()] & 1;
}

__global__ void life(const uint8_t* __restrict__ cells, unsigned width, unsigned height, uint8_t* __restrict__ next) {
    unsigned x = thread_index(), y = thread_y();
    if (x >= width || y >= height) return;
    unsigned rows[] = {(y + height - 1) % height, y, (y + 1) % height};
    unsigned columns[] = {(x + width - 1) % width, x, (x + 1) % width};
    uint8_t neighbours = 0;
    for (unsigned row : rows)
        for (unsigned column : columns) neighbours += cells[row * width + column];
    uint8_t alive = cells[y * width + x];
    neighbours -= alive;
    next[y * width + x] = (alive == 1 && neighbours == 2) || neighbours == 3;
}

__device__ inline int clamp_index(int i, int len) { return i < 0 ? 0 : i >= len ? len - 1 : i; }

__global__ void box_mean(const float* __restrict__ src, int width, int height, float* __restrict__ dst) {
    int x = thread_index(), y = thread_y();
    if (x >= width || y >= height) return;
    float sum = 0.0f;
    for (int row = y - 2; row <= y + 2; row++) {
        int start = clamp_index(row, height) * width;
        for (int column = x - 2; column <= x + 2; column++) sum += src[start + clamp_index(column, width)];
    }
    dst[y * width + x] = sum / 25.0f;
}

__global__ void jacobi(const float* __restrict__ u, const float* __restrict__ source, unsigned width, unsigned height,
                       float* __restrict__ next) {
    unsigned i = thread_index(), x = i % width, y = i / width;
    if (y >= height) return;
    if (x == 0 || y == 0 || x == width - 1 || y == height - 1) next[i] = u[i];
    else next[i] = 0.25f * (u[i - 1] + u[i + 1] + u[i - width] + u[i + width] - source[i]);
}

__global__ void kepler(unsigned len, const float* __restrict__ mean, float eccentricity, float* __restrict__ eccentric) {
    unsigned i = thread_index();
    if (i >= len) return;
    float angle = mean[i];
    for (int rounds = 1;; rounds++) {
        float step = (angle - eccentricity * sinf(angle) - mean[i]) / (1.0f - eccentricity * cosf(angle));
        angle -= step;
        if (fabsf(step) < 1e-4f || rounds == 20) break;
    }
    eccentric[i] = angle;
}

__global__ void fir(unsigned len, const float* __restrict__ signal, const float* __restrict__ taps, unsigned count,
                    float* __restrict__ filtered) {
    unsigned n = thread_index();
    if (n >= len) return;
    float sum = 0.0f;
    for (unsigned delay = 0; delay < count; delay++)
        if (delay <= n) sum += taps[delay] * signal[n - delay];
    filtered[n] = sum;
}

struct Particle {
    float3 position, velocity;
};

__device__ inline float3 advanced(float3 a, float3 rate, float time) {
    return {a.x + rate.x * time, a.y + rate.y * time, a.z + rate.z * time};
}

__global__ void bounce(unsigned len, float3 gravity, float time_step, Particle* __restrict__ particles) {
    if (thread_index() >= len) return;
    Particle particle = particles[thread_index()];
    particle.velocity = advanced(particle.velocity, gravity, time_step);
    particle.position = advanced(particle.position, particle.velocity, time_step);
    if (particle.position.y < 0.0f) {
        particle.position.y = -particle.position.y;
        particle.velocity.y *= -0.5f;
    }
    particles[thread_index()] = particle;
}

using ColourView = ArrayImage<uchar4>::View;

__device__ inline float4 greater(float4 a, float4 b) {
    return {fmaxf(a.x, b.x), fmaxf(a.y, b.y), fmaxf(a.z, b.z), fmaxf(a.w, b.w)};
}

// The texture unit clamps for these kernels, which saves them the clamps that cajeta's have by hand.
struct Median {
    ArrayImage<float>::View src;
    __device__ float operator()(int x, int y) const {
        float window[9];
#pragma unroll
        for (int i = 0; i < 9; i++) window[i] = src.fetch_clamped(x + i % 3 - 1, y + i / 3 - 1);
#pragma unroll
        for (int low = 0; low < 5; low++)
#pragma unroll
            for (int high = low + 1; high < 9; high++) {
                float a = window[low], b = window[high];
                window[low] = fminf(a, b), window[high] = fmaxf(a, b);
            }
        return window[4];
    }
};

struct Dilate {
    ColourView src;
    int radius;
    __device__ float4 operator()(int centre_x, int centre_y) const {
        float4 brightest{};
        for (int dy = -radius; dy <= radius; dy++)
            for (int dx = -radius; dx <= radius; dx++) {
                int x = centre_x + dx, y = centre_y + dy;
                bool outside = x < 0 || y < 0 || x >= src.width || y >= src.height;
                if (outside || dx * dx + dy * dy > radius * radius) continue;
                brightest = greater(brightest, src.fetch_clamped(x, y));
            }
        return brightest;
    }
};

struct Unsharp {
    ColourView src;
    float amount, threshold;
    __device__ float4 operator()(int x, int y) const {
        auto at = [&](int dx, int dy) { return src.fetch_clamped(x + dx, y + dy); };
        auto limit = [&](float value) { return fminf(fmaxf(value, -threshold), threshold); };
        float4 centre = at(0, 0);
        float4 blurred = centre * 0.5f + at(-1, 0) * 0.125f + at(1, 0) * 0.125f + at(0, -1) * 0.125f + at(0, 1) * 0.125f;
        float4 detail = centre - blurred;
        float4 noise = {limit(detail.x), limit(detail.y), limit(detail.z), limit(detail.w)};
        return centre + (detail - noise) * amount;
    }
};

struct Halve {
    ColourView src;
    __device__ float4 operator()(int x, int y) const {
        auto at = [&](int dx, int dy) { return src.fetch_clamped(2 * x + dx, 2 * y + dy); };
        return (at(0, 0) + at(1, 0) + at(0, 1) + at(1, 1)) * 0.25f;
    }
};

// Runs `Function{source, parameters...}` for each pixel of a picture that is `shrink` times smaller.
template <class Pixel, class Function, class... Parameters>
std::string run_filter(const Request& request, int shrink, Parameters... parameters) {
    ArrayImage<Pixel> src(request.width, request.height);
    ArrayImage<Pixel> dst(div_ceil(request.width, shrink), div_ceil(request.height, shrink));
    src.randomise();
    return measure_pixels(request, dst, Function{src.view(), parameters...});
}

inline std::string run_life(const Request& request) {
    Buffer<unsigned> words(request.len());
    Buffer<uint8_t> cells(words.len), next(words.len);
    randomise(words, FIRST);
    seed_life<<<div_ceil(words.len, 256), 256>>>(words.len, words.data, cells.data);
    return measure_buffer(request, next, PLANE_SHAPES, [&](dim3 shape) {
        life<<<blocks(shape, request.width, request.height), shape>>>(cells.data, request.width, request.height, next.data);
    });
}

inline std::string run_bounce(const Request& request) {
    unsigned len = div_ceil(request.len(), 8);
    Buffer<float> floats(6 * size_t(len));
    auto launch = [&](dim3 shape) {
        bounce<<<div_ceil(len, shape.x), shape>>>(len, {0.0f, -32.0f, 0.0f}, 0.0625f, (Particle*)floats.data);
    };
    return measure(LINE_SHAPES, launch, [&] { randomise(floats, FIRST); }, [&] { return probe(request, floats); });
}

inline std::string run_float_map(const Request& request) {
    const std::string& name = request.workload;
    int width = request.width, height = request.height;
    Buffer<float> x(request.len()), other(name == "fir" ? 16 : x.len), y(x.len);
    randomise(x, FIRST);
    randomise(other, SECOND);
    if (name == "box-mean")
        return measure_buffer(request, y, PLANE_SHAPES, [&](dim3 shape) {
            box_mean<<<blocks(shape, width, height), shape>>>(x.data, width, height, y.data);
        });
    return measure_buffer(request, y, LINE_SHAPES, [&](dim3 shape) {
        unsigned count = div_ceil(y.len, shape.x);
        if (name == "jacobi") jacobi<<<count, shape>>>(x.data, other.data, width, height, y.data);
        else if (name == "kepler") kepler<<<count, shape>>>(y.len, x.data, 0.6f, y.data);
        else fir<<<count, shape>>>(y.len, x.data, other.data, other.len, y.data);
    });
}
