use cajeta::prelude::*;

/// Threads in a group of the histogram, the sum and the scan.
#[device]
pub const GROUP: usize = 256;
/// Elements for each thread of the histogram and the sum.
#[device]
pub const ITEMS: usize = 16;
#[device]
const TILE: usize = 16;

twice! {
    #[kernel]
    fn double(x: &[f32], y: &mut [f32]) {
        let i = thread_index();
        y[i] = 2.0 * x[i];
    }

    #[kernel]
    fn axpy(a: f32, x: &LinearTexture<f32, i16>, y: &mut [f32]) {
        let i = thread_index();
        y[i] += a * x[i];
    }

    #[kernel(workgroup = [256])]
    fn histogram(x: &[u32], bins: &[AtomicU32]) {
        #[shared]
        let counts = [const { AtomicU32::new(0) }; GROUP];
        let lane = local_index();
        for item in 0..ITEMS {
            let i = (group_id().x as usize * ITEMS + item) * GROUP + lane;
            if i < x.len() {
                counts[(x[i] & 255) as usize].fetch_add(1, Ordering::Relaxed);
            }
        }
        barrier();
        bins[lane].fetch_add(counts[lane].load(Ordering::Relaxed), Ordering::Relaxed);
    }

    #[kernel(workgroup = [256])]
    fn sum(x: &[u32], total: &[AtomicU32]) {
        #[shared]
        let mut partial = [0u32; GROUP];
        let lane = local_index();
        let mut own = 0u32;
        for item in 0..ITEMS {
            let i = (group_id().x as usize * ITEMS + item) * GROUP + lane;
            if i < x.len() {
                own = own.wrapping_add(x[i]);
            }
        }
        partial[lane] = own;
        barrier();
        for round in 1..=8 {
            let half = GROUP >> round;
            if lane < half {
                partial[lane] = partial[lane].wrapping_add(partial[lane + half]);
            }
            barrier();
        }
        if lane == 0 {
            total[0].fetch_add(partial[0], Ordering::Relaxed);
        }
    }

    #[kernel(workgroup = [256])]
    fn scan_groups(x: &[u32], y: &mut [u32], totals: &mut [u32]) {
        #[shared]
        let mut partial = [0u32; GROUP];
        let (lane, group) = (local_index(), group_id().x as usize);
        let i = group * GROUP + lane;
        let mut own = if i < x.len() { x[i] } else { 0 };
        for round in 0..8 {
            partial[lane] = own;
            barrier();
            if lane >= 1 << round {
                own = own.wrapping_add(partial[lane - (1 << round)]);
            }
            barrier();
        }
        if i < y.len() {
            y[i] = own;
        }
        if lane == GROUP - 1 {
            totals[group] = own;
        }
    }

    #[kernel]
    fn add_earlier_groups(totals: &[u32], y: &mut [u32]) {
        let i = thread_index();
        if i >= GROUP {
            y[i] = y[i].wrapping_add(totals[i / GROUP - 1]);
        }
    }

    #[kernel(workgroup = [16, 16])]
    fn matmul(n: usize, a: &[f32], b: &[f32], c: &mut [f32]) {
        #[shared]
        let mut a_tile = [[0.0f32; TILE]; TILE];
        #[shared]
        let mut b_tile = [[0.0f32; TILE]; TILE];
        let (x, y) = (local_id().x as usize, local_id().y as usize);
        let (column, row) = (thread_id().x as usize, thread_id().y as usize);
        let mut total = 0.0;
        for tile in 0..n / TILE {
            a_tile[y][x] = a[row * n + tile * TILE + x];
            b_tile[y][x] = b[(tile * TILE + y) * n + column];
            barrier();
            for k in 0..TILE {
                total += a_tile[y][k] * b_tile[k][x];
            }
            barrier();
        }
        c[row * n + column] = total;
    }
}
