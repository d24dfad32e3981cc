// Copies bytes between any two offsets, which a buffer copy cannot. The source repeats every `period` bytes.

struct Job {
    source: u32,
    period: u32,
    destination: u32,
    len: u32,
}

@group(0) @binding(0) var<storage, read> job: Job;
@group(0) @binding(1) var<storage, read> source: array<u32>;
@group(0) @binding(2) var<storage, read_write> destination: array<u32>;

@compute @workgroup_size(128)
fn splice(@builtin(global_invocation_id) id: vec3<u32>, @builtin(num_workgroups) groups: vec3<u32>) {
    let index = job.destination / 4u + id.y * groups.x * 128u + id.x;
    if index > (job.destination + job.len - 1u) / 4u {
        return;
    }
    var word = destination[index];
    for (var byte = 0u; byte < 4u; byte++) {
        // A byte ahead of the range wraps around to past its end.
        let position = index * 4u + byte - job.destination;
        if position < job.len {
            let at = job.source + position % job.period;
            word = insertBits(word, source[at / 4u] >> (at % 4u * 8u), byte * 8u, 8u);
        }
    }
    destination[index] = word;
}
