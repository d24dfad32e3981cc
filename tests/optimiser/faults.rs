//! No fault is lost or invented, and the thread that is named is the user's.

use cajeta::Result;
use cajeta::prelude::*;

use crate::common::expect_fault;
use crate::levels::{COARSENED, PLAIN, agree};

/// Checks the fault of a launch in which exactly one thread faults.
#[track_caller]
fn faults(
    top: u8,
    thread: [u32; 3],
    message: &str,
    launch: impl Fn(&Device, &mut KernelStream) -> Result<()>,
) {
    agree(top, |device| {
        let mut stream = KernelStream::new(device);
        launch(device, &mut stream)?;
        let fault = expect_fault(stream.sync());
        assert_eq!((fault.thread.to_array(), fault.message.as_str()), (thread, message));
        Ok(vec![fault.kernel])
    });
}

#[kernel]
fn next(xs: &[u32], ys: &mut [u32]) {
    ys[thread_index()] = xs[thread_index() + 1];
}

#[test]
fn the_last_thread_of_a_whole_group_reads_past_the_end() {
    faults(
        COARSENED,
        [4095, 0, 0],
        "index out of bounds: the len is 4096 but the index is 4096",
        |device, stream| {
            next::launch(
                stream,
                4096,
                &KernelBuffer::new(device, 4096)?,
                &mut KernelBuffer::new(device, 4096)?,
            )
        },
    );
}

#[kernel]
fn lookup(src: &Texture2D, table: &[f32], dst: &mut Image2D<R32Float>) {
    let id = thread_id().as_ivec3();
    let mut sum = 0.0;
    for dx in -2..=2 {
        sum += src.fetch_clamped(id.x + dx, id.y + dx).x;
    }
    let own = src.fetch(id.x as u32, id.y as u32).x;
    dst.store(id.x as u32, id.y as u32, Vec4::splat(sum + table[own as usize]));
}

#[test]
fn a_fault_on_data_in_the_interior() {
    faults(
        COARSENED,
        [70, 101, 0],
        "index out of bounds: the len is 4 but the index is 9",
        |device, stream| {
            let mut texels = vec![0.0; 192 * 192];
            texels[101 * 192 + 70] = 9.0;
            let mut src: Texture2D = Texture2D::new(device, 192, 192)?;
            src.upload(&texels)?;
            lookup::launch(
                stream,
                [192, 192],
                &src,
                &KernelBuffer::new(device, 4)?,
                &mut Image2D::new(device, 192, 192)?,
            )
        },
    );
}

#[kernel]
fn guarded(uses_mask: bool, mask: &[u32], divisor: u32, ys: &mut [u32]) {
    let i = thread_index();
    let mut y = i as u32;
    if uses_mask {
        y &= mask[i];
    }
    for word in mask {
        y += word / divisor;
    }
    ys[i] = y;
}

#[test]
fn a_check_that_is_never_reached_does_not_fault() {
    agree(COARSENED, |device| {
        let mut ys = KernelBuffer::new(device, 4096)?;
        let mut stream = KernelStream::new(device);
        guarded::launch(&mut stream, 4096, false, &KernelBuffer::new(device, 0)?, 0, &mut ys)?;
        stream.sync()?;
        ys.download()
    });
}

#[device]
fn follow(links: &[u32], mut at: u32) -> u32 {
    while at != 0 {
        at = links[at as usize];
    }
    at
}

#[kernel(workgroup = [64])]
fn rounds(links: &[u32], count: u32, ys: &mut [u32]) {
    #[shared]
    let mut tile = [0u32; 64];
    let lane = local_index();
    let mut step = count;
    while step > 0 {
        tile[lane] = follow(links, links[lane]) + step;
        barrier();
        ys[lane] += tile[63 - lane];
        barrier();
        step /= 2;
    }
}

#[test]
fn a_fault_in_a_callee_leaves_nobody_at_a_barrier() {
    faults(
        COARSENED,
        [37, 0, 0],
        "index out of bounds: the len is 64 but the index is 99",
        |device, stream| {
            let mut links = [0; 64];
            links[37] = 99;
            rounds::launch(
                stream,
                64,
                &KernelBuffer::from_slice(device, &links)?,
                9,
                &mut KernelBuffer::new(device, 64)?,
            )
        },
    );
}

#[test]
fn guards_against_faults_do_not_change_results() {
    agree(COARSENED, |device| {
        let (links, mut ys) = (KernelBuffer::new(device, 64)?, KernelBuffer::new(device, 64)?);
        rounds::launch(&mut KernelStream::new(device), 64, &links, 9, &mut ys)?;
        ys.download()
    });
}

#[kernel(workgroup = [32])]
fn endless(ys: &mut [u32]) {
    let mut round = 0;
    loop {
        if local_index() == 5 {
            ys[round] = 1;
        }
        barrier();
        round += 1;
    }
}

#[test]
fn one_threads_fault_ends_a_loop_with_a_barrier() {
    faults(PLAIN, [5, 0, 0], "index out of bounds: the len is 3 but the index is 3", |device, stream| {
        endless::launch(stream, 32, &mut KernelBuffer::new(device, 3)?)
    });
}

#[device]
fn exchange(xs: &[u32], limit: u32) -> u32 {
    #[shared]
    let mut tile = [0u32; 32];
    let lane = local_index();
    if limit > 0 {
        tile[lane] = xs[lane];
        barrier();
        if tile[31 - lane] > limit {
            return 1000;
        }
    }
    xs[lane] + 1
}

#[kernel(workgroup = [32])]
fn leaves_early(xs: &[u32], limit: u32, ys: &mut [u32]) {
    let first = exchange(xs, limit);
    barrier();
    ys[local_index()] = first;
}

#[test]
fn some_threads_leave_a_callee_between_barriers() {
    agree(COARSENED, |device| {
        let xs = KernelBuffer::from_slice(device, &Vec::from_iter(0..32))?;
        let mut ys = KernelBuffer::new(device, 32)?;
        leaves_early::launch(&mut KernelStream::new(device), 32, &xs, 20, &mut ys)?;
        ys.download()
    });
}

#[test]
fn a_loop_that_wraps_past_its_bound_goes_on_to_its_fault() {
    #[kernel]
    fn down(last: u32, out: &mut [u32]) {
        let mut at = 3u32;
        while at >= last {
            out[at as usize] = at;
            at = at.wrapping_sub(1);
        }
    }

    #[kernel]
    fn up(last: i32, out: &mut [i32]) {
        let mut at = last - 3;
        while at <= last {
            out[last.wrapping_sub(at) as u32 as usize] = at;
            at = at.wrapping_add(1);
        }
    }

    let message = "index out of bounds: the len is 4 but the index is 4294967295";
    faults(COARSENED, [0; 3], message, |device, stream| {
        down::launch(stream, 1, 0, &mut KernelBuffer::new(device, 4)?)
    });
    faults(COARSENED, [0; 3], message, |device, stream| {
        up::launch(stream, 1, i32::MAX, &mut KernelBuffer::new(device, 4)?)
    });
}
