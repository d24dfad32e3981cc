// Copies bytes between any two offsets, which a buffer copy cannot. The source repeats every `period` bytes.

struct Job {
    source: u32,
    period: u32,
    destination: u32,
    len: u32,
}

@group(0) @binding(0) var<uniform> job: Job;
@group(0) @binding(1) var<storage, read> source: array<u32>;
@group(0) @binding(2) var<storage, read_write> destination: array<u32>;

fn new_word(index: u32) -> u32 {
    // A byte ahead of the range wraps around to past its end.
    let first = index * 4u - job.destination;
    let start = job.source + first % job.period;
    if first < job.len && job.len - first >= 4u && (start | job.period | job.destination) % 4u == 0u {
        return source[start / 4u];
    }
    var word = destination[index];
    for (var byte = 0u; byte < 4u; byte++) {
        if first + byte < job.len {
            let at = job.source + (first + byte) % job.period;
            word = insertBits(word, source[at / 4u] >> (at % 4u * 8u), byte * 8u, 8u);
        }
    }
    return word;
}

@compute @workgroup_size(256)
fn splice(@builtin(global_invocation_id) id: vec3<u32>, @builtin(num_workgroups) groups: vec3<u32>) {
    let last = (job.destination + job.len - 1u) / 4u;
    for (var index = job.destination / 4u + id.x; index <= last; index += groups.x * 256u) {
        destination[index] = new_word(index);
    }
}
