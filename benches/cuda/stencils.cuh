// The stencils. Each functor is the body of a kernel with one thread for each pixel (see `each_pixel`).
#pragma once

#include "images.cuh"

template <class View, int RADIUS> struct Weighted {
    View src;
    __device__ auto operator()(int x, int y) const {
        typename View::Value sum{};
#pragma unroll
        for (int dy = -RADIUS; dy <= RADIUS; dy++)
#pragma unroll
            for (int dx = -RADIUS; dx <= RADIUS; dx++)
                sum = sum + src.fetch_clamped(x + dx, y + dy) * (RADIUS == 1 ? weight3(dx, dy) : weight5(dx, dy));
        return sum;
    }
};

template <class View> struct Sobel {
    View src;
    __device__ auto operator()(int x, int y) const {
        auto at = [&](int dx, int dy) { return src.fetch_clamped(x + dx, y + dy); };
        auto nw = at(-1, -1), n = at(0, -1), ne = at(1, -1), w = at(-1, 0);
        auto e = at(1, 0), sw = at(-1, 1), s = at(0, 1), se = at(1, 1);
        auto gx = (ne + e * 2.0f + se) - (nw + w * 2.0f + sw);
        auto gy = (sw + s * 2.0f + se) - (nw + n * 2.0f + ne);
        return (magnitude(gx) + magnitude(gy)) * 0.125f;
    }
};

constexpr int GAUSSIAN_RADIUS = 8;

__host__ __device__ constexpr float gaussian(int offset) {
    constexpr float half[] = {0.1032f, 0.1000f, 0.0910f, 0.0779f, 0.0626f, 0.0472f, 0.0335f, 0.0223f, 0.0139f};
    return half[offset < 0 ? -offset : offset];
}

template <class View, int STEP_X, int STEP_Y> struct Gaussian {
    View src;
    __device__ auto operator()(int x, int y) const {
        typename View::Value sum{};
#pragma unroll
        for (int i = -GAUSSIAN_RADIUS; i <= GAUSSIAN_RADIUS; i++)
            sum = sum + src.fetch_clamped(x + i * STEP_X, y + i * STEP_Y) * gaussian(i);
        return sum;
    }
};

template <class View, int STEP_X, int STEP_Y> struct Blur {
    View src;
    int radius;
    const float* __restrict__ weights;
    __device__ auto operator()(int x, int y) const {
        typename View::Value sum{};
        for (int i = -radius; i <= radius; i++)
            sum = sum + src.fetch_clamped(x + i * STEP_X, y + i * STEP_Y) * __ldg(&weights[i + radius]);
        return sum;
    }
};

template <class View> struct Bilateral {
    View src;
    __device__ auto operator()(int x, int y) const {
        auto centre = src.fetch_clamped(x, y);
        typename View::Value sum{};
        float total = 0.0f;
#pragma unroll
        for (int dy = -3; dy <= 3; dy++)
#pragma unroll
            for (int dx = -3; dx <= 3; dx++) {
                auto texel = src.fetch_clamped(x + dx, y + dy);
                float weight = expf(-float(dx * dx + dy * dy) / 18.0f - rgb_squared(texel - centre) * 2.0f);
                sum = sum + texel * weight;
                total += weight;
            }
        return sum * (1.0f / total);
    }
};

template <class View> struct Heat {
    View src;
    __device__ auto operator()(int x, int y) const {
        auto centre = src.fetch_clamped(x, y);
        auto around = src.fetch_clamped(x - 1, y) + src.fetch_clamped(x + 1, y) + src.fetch_clamped(x, y - 1) +
                      src.fetch_clamped(x, y + 1);
        return centre + (around - centre * 4.0f) * 0.2f;
    }
};

template <class Image> std::string stencil(const Request& request, const std::string& name) {
    using View = typename Image::View;
    Image src(request.width, request.height), dst(request.width, request.height);
    src.randomise();
    if (name == "weighted3") return measure_pixels(request, dst, Weighted<View, 1>{src.view()});
    if (name == "weighted5") return measure_pixels(request, dst, Weighted<View, 2>{src.view()});
    if (name == "sobel") return measure_pixels(request, dst, Sobel<View>{src.view()});
    if (name == "bilateral") return measure_pixels(request, dst, Bilateral<View>{src.view()});
    if (name == "heat") return measure_pixels(request, dst, Heat<View>{src.view()});

    Image between(request.width, request.height);
    if (name == "gaussian")
        return measure_image(request, dst, [&](dim3 shape) {
            launch_pixels(shape, between, Gaussian<View, 1, 0>{src.view()});
            launch_pixels(shape, dst, Gaussian<View, 0, 1>{between.view()});
        });
    if (name != "gaussian-runtime") return "none";
    std::vector<float> taps;
    for (int i = -GAUSSIAN_RADIUS; i <= GAUSSIAN_RADIUS; i++) taps.push_back(gaussian(i));
    Buffer<float> weights(taps);
    return measure_image(request, dst, [&](dim3 shape) {
        launch_pixels(shape, between, Blur<View, 1, 0>{src.view(), GAUSSIAN_RADIUS, weights.data});
        launch_pixels(shape, dst, Blur<View, 0, 1>{between.view(), GAUSSIAN_RADIUS, weights.data});
    });
}
