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
    var word = destination[index];
    for (var byte = 0u; byte < 4u; byte++) {
        if first + byte < job.len {
            let at = job.source + (first + byte) % job.period;
            word = insertBits(word, source[at / 4u] >> (at % 4u * 8u), byte * 8u, 8u);
        }
    }
    return word;
}

// A thread takes four words, a group's width apart, and reads them all before it writes one.
@compute @workgroup_size(256)
fn splice(
    @builtin(workgroup_id) group: vec3<u32>,
    @builtin(num_workgroups) groups: vec3<u32>,
    @builtin(local_invocation_index) lane: u32,
) {
    let last = (job.destination + job.len - 1u) / 4u;
    let is_aligned = (job.source | job.period | job.destination) % 4u == 0u;
    for (var index = job.destination / 4u + group.x * 1024u + lane; index <= last; index += groups.x * 1024u) {
        let at = index + vec4(0u, 256u, 512u, 768u);
        if is_aligned && at.w < last {
            let origin = job.source / 4u + (at - job.destination / 4u) % (job.period / 4u);
            let words = vec4(source[origin.x], source[origin.y], source[origin.z], source[origin.w]);
            destination[at.x] = words.x;
            destination[at.y] = words.y;
            destination[at.z] = words.z;
            destination[at.w] = words.w;
        } else {
            for (var i = 0; i < 4 && at[i] <= last; i++) {
                destination[at[i]] = new_word(at[i]);
            }
        }
    }
}
