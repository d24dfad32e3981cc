// The suite's weighted stencils and rotations in NVIDIA's NPP library.

#include <nppi_filtering_functions.h>
#include <nppi_geometry_transforms.h>

#include <cmath>

#include "peer.cuh"

void check(NppStatus status) {
    if (status < NPP_SUCCESS) throw std::runtime_error("NPP status " + std::to_string(status));
}

NppStreamContext default_stream() {
    cudaDeviceProp device;
    check(cudaGetDeviceProperties(&device, 0));
    NppStreamContext context{};
    context.nMultiProcessorCount = device.multiProcessorCount;
    context.nMaxThreadsPerMultiProcessor = device.maxThreadsPerMultiProcessor;
    context.nMaxThreadsPerBlock = device.maxThreadsPerBlock;
    context.nSharedMemPerBlock = device.sharedMemPerBlock;
    context.nCudaDevAttrComputeCapabilityMajor = device.major;
    context.nCudaDevAttrComputeCapabilityMinor = device.minor;
    return context;
}

// `Scalar` and `operation` are NPP's; both formats have four bytes to a pixel.
template <class Pixel, class Scalar, class Operation>
std::string filter(const Request& request, int radius, Operation operation) {
    Buffer<Pixel> src(request.len()), dst(request.len());
    randomise(src, FIRST);
    std::vector<float> taps;
    for (int dy = -radius; dy <= radius; dy++)
        for (int dx = -radius; dx <= radius; dx++) taps.push_back(radius == 1 ? weight3(dx, dy) : weight5(dx, dy));
    Buffer<float> weights(taps);
    NppiSize size{request.width, request.height}, window{2 * radius + 1, 2 * radius + 1};
    NppStreamContext context = default_stream();
    double micros = time_median(KERNEL_BATCH, [&] {
        check(operation((Scalar*)src.data, size.width * 4, size, {0, 0}, (Scalar*)dst.data, size.width * 4, size,
                        weights.data, window, {radius, radius}, NPP_BORDER_REPLICATE, context));
    });
    return reply(micros, probe(request, dst));
}

template <class Pixel, class Scalar, class Operation> std::string rotate(const Request& request, Operation operation) {
    Buffer<Pixel> src(request.len()), dst(request.len());
    randomise(src, FIRST);
    // From an output pixel to its source: a rotation of the unit square about its middle.
    double w = request.width, h = request.height, c = std::cos(ANGLE), s = std::sin(ANGLE);
    double map[2][3] = {{c, -s * w / h}, {s * h / w, c}};
    double middle[2] = {(w - 1) / 2, (h - 1) / 2};
    for (int axis : {0, 1}) map[axis][2] = middle[axis] - map[axis][0] * middle[0] - map[axis][1] * middle[1];

    NppiSize size{request.width, request.height};
    NppiRect whole{0, 0, size.width, size.height};
    NppStreamContext context = default_stream();
    double micros = time_median(KERNEL_BATCH, [&] {
        check(operation((Scalar*)src.data, size, size.width * 4, whole, (Scalar*)dst.data, size.width * 4, whole, map,
                        NPPI_INTER_LINEAR, context));
    });
    // NPP does not clamp: it skips a pixel whose source is outside the picture.
    return reply(micros, probe(request, dst), [&](size_t i) {
        size_t pixel = request.probes[i] / (sizeof(Pixel) / sizeof(Scalar));
        double x = pixel % size.width, y = pixel / size.width;
        auto inside = [&](int axis) {
            return std::abs(map[axis][0] * x + map[axis][1] * y + map[axis][2] - middle[axis]) < middle[axis] - 1;
        };
        return inside(0) && inside(1);
    });
}

int main() {
    return serve([](const Request& request) -> std::string {
        const std::string& name = request.workload;
        int radius = name.rfind("weighted3", 0) == 0 ? 1 : 2;
        if (name == "weighted3-f32" || name == "weighted5-f32")
            return filter<float, Npp32f>(request, radius, nppiFilterBorder_32f_C1R_Ctx);
        if (name == "weighted3-rgba8" || name == "weighted5-rgba8")
            return filter<uchar4, Npp8u>(request, radius, nppiFilterBorder32f_8u_C4R_Ctx);
        if (name == "rotate-f32") return rotate<float, Npp32f>(request, nppiWarpAffineBack_32f_C1R_Ctx);
        if (name == "rotate-rgba8") return rotate<uchar4, Npp8u>(request, nppiWarpAffineBack_8u_C4R_Ctx);
        return "none";
    });
}
