// The suite's kernels in CUDA. With the argument `linear`, only the stencils, on linear memory.

#include "buffers.cuh"
#include "runtime.cuh"
#include "sampling.cuh"
#include "stencils.cuh"
#include "varied.cuh"

template <template <class> class Image> std::string answer_stencil(const Request& request) {
    size_t dash = request.workload.rfind('-');
    std::string name = request.workload.substr(0, dash), format = request.workload.substr(dash + 1);
    if (format == "f32") return stencil<Image<float>>(request, name);
    if (format == "rgba8") return stencil<Image<uchar4>>(request, name);
    return "none";
}

std::string answer(const Request& request) {
    const std::string& name = request.workload;
    if (name == "rotate-f32" || name == "rotate-software") return rotate<float>(request);
    if (name == "rotate-rgba8") return rotate<uchar4>(request);
    if (name == "rotate-texels") return rotate<float, true>(request);
    if (name == "rotate-border") return rotate<float>(request, true);
    if (name == "bicubic") return bicubic(request);
    if (name == "ray-march") return ray_march(request);
    if (name == "double" || name == "copy") return run_double(request, name == "copy");
    if (name == "axpy-i16") return run_axpy(request);
    if (name == "histogram") return run_reduction(request, histogram, 256);
    if (name == "sum") return run_reduction(request, sum, 1);
    if (name == "scan") return run_scan(request);
    if (name == "matmul") return run_matmul(request);
    if (name == "life") return run_life(request);
    if (name == "bounce") return run_bounce(request);
    if (name == "box-mean" || name == "jacobi" || name == "kepler" || name == "fir") return run_float_map(request);
    if (name == "median") return run_filter<float, Median>(request, 1);
    if (name == "dilate") return run_filter<uchar4, Dilate>(request, 1, 3);
    if (name == "unsharp") return run_filter<uchar4, Unsharp>(request, 1, 0.8f, 0.05f);
    if (name == "halve") return run_filter<uchar4, Halve>(request, 2);
    if (name == "launch" || name == "launch-sync") return run_launch(request, name == "launch-sync");
    if (name == "first-launch") return run_first_launch(request);
    if (name == "upload" || name == "download") return run_transfer(request, name == "upload", false);
    if (name == "upload-texture" || name == "download-texture")
        return run_transfer(request, name == "upload-texture", true);
    return answer_stencil<ArrayImage>(request);
}

int main(int argc, char** argv) {
    bool linear = argc > 1 && std::string(argv[1]) == "linear";
    return serve(linear ? answer_stencil<LinearImage> : answer);
}
