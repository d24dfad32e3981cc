// Images of `float` or `uchar4` pixels, in two kinds that a kernel uses alike: an array read as a texture
// and written as a surface, and linear memory.
#pragma once

#include "peer.cuh"

__device__ inline float4 operator+(float4 a, float4 b) { return {a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w}; }
__device__ inline float4 operator-(float4 a, float4 b) { return {a.x - b.x, a.y - b.y, a.z - b.z, a.w - b.w}; }
__device__ inline float4 operator*(float4 a, float k) { return {a.x * k, a.y * k, a.z * k, a.w * k}; }
__device__ inline float magnitude(float a) { return fabsf(a); }
__device__ inline float4 magnitude(float4 a) { return {fabsf(a.x), fabsf(a.y), fabsf(a.z), fabsf(a.w)}; }
__device__ inline float rgb_squared(float a) { return a * a; }
__device__ inline float rgb_squared(float4 a) { return a.x * a.x + a.y * a.y + a.z * a.z; }

__device__ inline float decode(float stored) { return stored; }
__device__ inline float4 decode(uchar4 stored) {
    return make_float4(stored.x, stored.y, stored.z, stored.w) * (1.0f / 255.0f);
}
__device__ inline float encode(float value) { return value; }
__device__ inline uchar4 encode(float4 value) {
    auto level = [](float channel) { return uint8_t(__float2uint_rn(__saturatef(channel) * 255.0f)); };
    return {level(value.x), level(value.y), level(value.z), level(value.w)};
}

template <class Pixel> using ValueOf = std::conditional_t<std::is_same_v<Pixel, float>, float, float4>;

struct Texture {
    cudaTextureObject_t object = 0;

    Texture(const cudaResourceDesc& resource, const cudaTextureDesc& desc) {
        check(cudaCreateTextureObject(&object, &resource, &desc, nullptr));
    }
    Texture(const Texture&) = delete;
    ~Texture() { cudaDestroyTextureObject(object); }
};

// Nearest and clamped in texel coordinates, or linear and clamped in normalised ones.
template <class Pixel> cudaTextureDesc texture_desc(bool filtered) {
    cudaTextureDesc desc{};
    std::fill_n(desc.addressMode, 3, cudaAddressModeClamp);
    desc.filterMode = filtered ? cudaFilterModeLinear : cudaFilterModePoint;
    desc.normalizedCoords = filtered;
    desc.readMode = std::is_same_v<Pixel, float> ? cudaReadModeElementType : cudaReadModeNormalizedFloat;
    return desc;
}

template <class Pixel> struct Array {
    cudaResourceDesc resource{};

    Array(cudaExtent extent, unsigned flags) {
        cudaChannelFormatDesc channels = cudaCreateChannelDesc<Pixel>();
        resource.resType = cudaResourceTypeArray;
        check(cudaMalloc3DArray(&resource.res.array.array, &channels, extent, flags));
    }
    Array(const Array&) = delete;
    ~Array() { cudaFreeArray(handle()); }

    cudaArray_t handle() const { return resource.res.array.array; }
};

template <class Pixel> struct ArrayImage {
    struct View {
        using Value = ValueOf<Pixel>;
        cudaTextureObject_t texture;
        cudaSurfaceObject_t surface;
        int width, height;

        __device__ Value fetch_clamped(int x, int y) const { return tex2D<Value>(texture, x, y); }
        __device__ void store(int x, int y, Value value) const {
            surf2Dwrite(encode(value), surface, x * sizeof(Pixel), y);
        }
    };

    int width, height;
    Array<Pixel> array;
    Texture texture;
    cudaSurfaceObject_t surface = 0;

    ArrayImage(int width, int height)
        : width(width), height(height), array(make_cudaExtent(width, height, 0), cudaArraySurfaceLoadStore),
          texture(array.resource, texture_desc<Pixel>(false)) {
        check(cudaCreateSurfaceObject(&surface, &array.resource));
    }
    ~ArrayImage() { cudaDestroySurfaceObject(surface); }

    View view() const { return {texture.object, surface, width, height}; }
    void write(const Pixel* from) {
        size_t row = width * sizeof(Pixel);
        check(cudaMemcpy2DToArray(array.handle(), 0, 0, from, row, row, height, cudaMemcpyDefault));
    }
    void read(Pixel* to) const {
        size_t row = width * sizeof(Pixel);
        check(cudaMemcpy2DFromArray(to, row, array.handle(), 0, 0, row, height, cudaMemcpyDefault));
    }
    void clear() { write(Buffer<Pixel>(size_t(width) * height).data); }
    void randomise() {
        Buffer<Pixel> pixels(size_t(width) * height);
        ::randomise(pixels, FIRST);
        write(pixels.data);
    }
    std::vector<double> probe(const Request& request) const {
        Buffer<Pixel> pixels(size_t(width) * height);
        read(pixels.data);
        return ::probe(request, pixels);
    }
};

template <class Pixel> struct LinearImage {
    struct View {
        using Value = ValueOf<Pixel>;
        Pixel* __restrict__ pixels;
        int width, height;

        __device__ Value fetch_clamped(int x, int y) const {
            return decode(__ldg(&pixels[min(max(y, 0), height - 1) * width + min(max(x, 0), width - 1)]));
        }
        __device__ void store(int x, int y, Value value) const { pixels[y * width + x] = encode(value); }
    };

    int width, height;
    Buffer<Pixel> pixels;

    LinearImage(int width, int height) : width(width), height(height), pixels(size_t(width) * height) {}

    View view() const { return {pixels.data, width, height}; }
    void clear() { pixels.clear(); }
    void randomise() { ::randomise(pixels, FIRST); }
    std::vector<double> probe(const Request& request) const { return ::probe(request, pixels); }
};

// One thread for each pixel of `dst`, which gets `pixel(x, y)`.
template <class View, class Function> __global__ void each_pixel(View dst, Function pixel) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < dst.width && y < dst.height) dst.store(x, y, pixel(x, y));
}

const std::vector<dim3> PLANE_SHAPES = {{16, 8}, {8, 32}, {16, 16}, {32, 4}, {32, 8}, {64, 4}, {32, 16}, {128, 2}};

inline dim3 blocks(dim3 shape, int width, int height) { return {div_ceil(width, shape.x), div_ceil(height, shape.y)}; }

template <class Image, class Function> void launch_pixels(dim3 shape, const Image& dst, Function pixel) {
    each_pixel<<<blocks(shape, dst.width, dst.height), shape>>>(dst.view(), pixel);
}

template <class Image, class Launch> std::string measure_image(const Request& request, Image& dst, Launch launch) {
    return measure(PLANE_SHAPES, launch, [&] { dst.clear(); }, [&] { return dst.probe(request); });
}

template <class Image, class Function> std::string measure_pixels(const Request& request, Image& dst, Function pixel) {
    return measure_image(request, dst, [&](dim3 shape) { launch_pixels(shape, dst, pixel); });
}
