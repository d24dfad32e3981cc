// What launches and transfers cost. Transfers use pageable memory, as a `Vec` is.
#pragma once

#include "images.cuh"

// The parameter makes a second kernel, which only the first launch runs.
template <bool ONCE> __global__ void count_from(unsigned first, unsigned* __restrict__ out) {
    out[threadIdx.x] = first + threadIdx.x;
}

inline std::string run_launch(const Request& request, bool sync_each) {
    Buffer<unsigned> out(request.len());
    unsigned first = 0;
    auto launch = [&] {
        count_from<false><<<1, out.len>>>(++first, out.data);
        if (sync_each) check(cudaDeviceSynchronize());
    };
    launch();
    std::vector<double> values = probe(request, out);
    return reply(time_median(sync_each ? KERNEL_BATCH : LAUNCH_BATCH, launch), values);
}

inline std::string run_first_launch(const Request& request) {
    Buffer<unsigned> out(request.len());
    sync_device();
    double micros = time_round(1, [&] { count_from<true><<<1, out.len>>>(1, out.data); });
    return reply(micros, probe(request, out));
}

inline std::string run_transfer(const Request& request, bool upload, bool texture) {
    Buffer<float> buffer(request.len());
    ArrayImage<float> image(request.width, request.height);
    randomise(buffer, FIRST);
    image.randomise();
    std::vector<float> host = upload ? buffer.download() : std::vector<float>(buffer.len);
    if (upload) buffer.clear(), image.clear();

    double micros = time_median(buffer.bytes() > 1 << 20 ? 1 : KERNEL_BATCH, [&] {
        if (texture) upload ? image.write(host.data()) : image.read(host.data());
        else if (upload) check(cudaMemcpy(buffer.data, host.data(), buffer.bytes(), cudaMemcpyHostToDevice));
        else check(cudaMemcpy(host.data(), buffer.data, buffer.bytes(), cudaMemcpyDeviceToHost));
    });
    if (!upload) return reply(micros, probe(request, Buffer<float>(host)));
    return reply(micros, texture ? image.probe(request) : probe(request, buffer));
}
