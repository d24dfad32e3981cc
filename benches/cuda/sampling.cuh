// The rotations, the bicubic enlargement and the ray march.
#pragma once

#include "images.cuh"

template <class Value, bool IN_TEXELS> struct Rotate {
    cudaTextureObject_t src;
    float width, height, angle;
    __device__ Value operator()(int x, int y) const {
        float px = (x + 0.5f) / width - 0.5f, py = (y + 0.5f) / height - 0.5f;
        float u = px * cosf(angle) - py * sinf(angle) + 0.5f;
        float v = py * cosf(angle) + px * sinf(angle) + 0.5f;
        return IN_TEXELS ? tex2D<Value>(src, u * width, v * height) : tex2D<Value>(src, u, v);
    }
};

template <class Pixel, bool IN_TEXELS = false> std::string rotate(const Request& request, bool border = false) {
    ArrayImage<Pixel> src(request.width, request.height), dst(request.width, request.height);
    src.randomise();
    cudaTextureDesc desc = texture_desc<Pixel>(true);
    desc.normalizedCoords = !IN_TEXELS;
    if (border) {
        std::fill_n(desc.addressMode, 3, cudaAddressModeBorder);
        std::fill_n(desc.borderColor, 4, 0.25f);
    }
    Texture texture(src.array.resource, desc);
    Rotate<ValueOf<Pixel>, IN_TEXELS> pixel{texture.object, float(dst.width), float(dst.height), ANGLE};
    return measure_pixels(request, dst, pixel);
}

__device__ inline void catmull_rom(float t, float (&weights)[4]) {
    weights[0] = t * (-0.5f + t * (1.0f - 0.5f * t));
    weights[1] = 1.0f + t * t * (1.5f * t - 2.5f);
    weights[2] = t * (0.5f + t * (2.0f - 1.5f * t));
    weights[3] = t * t * (0.5f * t - 0.5f);
}

struct Bicubic {
    ArrayImage<uchar4>::View src;
    __device__ float4 operator()(int x, int y) const {
        float u = (x + 0.5f) * 0.5f - 0.5f, v = (y + 0.5f) * 0.5f - 0.5f;
        float across[4], down[4];
        catmull_rom(u - floorf(u), across);
        catmull_rom(v - floorf(v), down);
        int left = int(floorf(u)) - 1, top = int(floorf(v)) - 1;
        float4 sum{};
#pragma unroll
        for (int j = 0; j < 4; j++)
#pragma unroll
            for (int i = 0; i < 4; i++) sum = sum + src.fetch_clamped(left + i, top + j) * (across[i] * down[j]);
        return sum;
    }
};

inline std::string bicubic(const Request& request) {
    ArrayImage<uchar4> src(div_ceil(request.width, 2), div_ceil(request.height, 2));
    ArrayImage<uchar4> dst(request.width, request.height);
    src.randomise();
    return measure_pixels(request, dst, Bicubic{src.view()});
}

struct RayMarch {
    cudaTextureObject_t volume;
    float width, height;
    __device__ float operator()(int x, int y) const {
        float u = (x + 0.5f) / width * 0.8f, v = (y + 0.5f) / height * 0.9f;
        float opacity = 0.0f;
        for (int step = 0; step < 256; step++) {
            float t = (step + 0.25f) / 256.0f;
            opacity += (1.0f - opacity) * 0.01f * tex3D<float>(volume, u + 0.2f * t, v + 0.1f * t, t);
        }
        return opacity;
    }
};

inline std::string ray_march(const Request& request) {
    constexpr size_t SIDE = 512;
    Buffer<uint8_t> bytes(SIDE * SIDE * SIDE);
    randomise(bytes, FIRST);
    cudaMemcpy3DParms copy{};
    copy.extent = make_cudaExtent(SIDE, SIDE, SIDE);
    Array<uint8_t> volume(copy.extent, cudaArrayDefault);
    copy.srcPtr = make_cudaPitchedPtr(bytes.data, SIDE, SIDE, SIDE);
    copy.dstArray = volume.handle();
    copy.kind = cudaMemcpyDeviceToDevice;
    check(cudaMemcpy3D(&copy));
    Texture texture(volume.resource, texture_desc<uint8_t>(true));
    ArrayImage<float> dst(std::min(request.width, 2048), std::min(request.height, 2048));
    return measure_pixels(request, dst, RayMarch{texture.object, float(dst.width), float(dst.height)});
}
