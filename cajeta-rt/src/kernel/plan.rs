//! A kernel's table of shaders, and the choice among them for one launch.

use std::cell::Cell;

use super::{Layout, workgroup};

/// Everything that the compiler made of one kernel.
#[derive(Debug)]
pub struct Kernel {
    name: &'static str,
    arguments: &'static [&'static str],
    workgroup: Option<[u32; 3]>,
    variants: &'static [Variant],
}

/// One shader that does a kernel's work. Its address is a key for its pipelines.
#[derive(Debug)]
pub struct Variant {
    /// The shader. It initialises its own workgroup memory.
    pub wgsl: &'static str,
    /// Its interface. A parameter block that has no binding is set as immediates.
    pub layout: Layout,
    /// Whether the parameter block is set as immediates.
    pub immediates: bool,
    /// Whether sampling is emulated in the shader.
    pub fallback: bool,
    /// 0 as written, 1 optimised for one thread at a time, and from 2 on coarsened.
    pub level: u8,
    /// How many of the grid's threads one workgroup covers.
    pub covers: [u32; 3],
    /// Further workgroups along x and along y, which share the work of those at the grid's edges.
    pub helpers: u32,
    /// The least number of workgroups wholly inside the grid for which this variant pays.
    pub min_groups: u32,
    /// The workgroup memory that it takes.
    pub shared_bytes: u32,
    /// Whether the shader checks all its own indices.
    pub indices_checked: bool,
    /// Whether all its loops are proved to end.
    pub loops_end: bool,
}

/// How to run one launch.
#[derive(Clone, Copy, Debug)]
pub struct Plan {
    /// The shader to use.
    pub variant: &'static Variant,
    /// The workgroups along each axis. Past the device's limit, split them with `Word::FirstGroup`.
    pub groups: [u32; 3],
}

thread_local! {
    /// The level asked of [`with_level`], and the highest planned since.
    static FORCED: Cell<Option<(u8, u8)>> = const { Cell::new(None) };
}

/// For tests: launches made by `run` on this thread take the highest level up to `level` that the kernel
/// has and the device can run, whatever the grid. Also gives the highest level that any of them took.
pub fn with_level<R>(level: u8, run: impl FnOnce() -> R) -> (R, u8) {
    let outer = FORCED.replace(Some((level, 0)));
    let result = run();
    (result, FORCED.replace(outer).map_or(0, |(_, taken)| taken))
}

impl Kernel {
    /// `variants` come best first. The last of each kind (with and without `fallback`) asks least.
    ///
    /// # Safety
    ///
    /// What each variant says of its indices and loops must be true, since wgpu's checks are turned off
    /// on its word.
    pub const unsafe fn new(
        name: &'static str,
        arguments: &'static [&'static str],
        workgroup: Option<[u32; 3]>,
        variants: &'static [Variant],
    ) -> Self {
        Self { name, arguments, workgroup, variants }
    }

    /// The function's name.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// The names of its parameters.
    pub fn arguments(&self) -> &'static [&'static str] {
        self.arguments
    }

    /// The workgroup that it declares.
    pub fn workgroup(&self) -> Option<[u32; 3]> {
        self.workgroup
    }

    /// The workgroup memory that it needs at least.
    pub fn shared_bytes(&self) -> u32 {
        self.variants.iter().map(|variant| variant.shared_bytes).min().unwrap_or(0)
    }

    /// Picks the best variant for a launch. Where the device can run none, this gives the one that asks
    /// least, so that the caller's own checks of it name what is missing.
    pub fn plan(
        &self,
        grid: [u32; 3],
        fallback: bool,
        features: wgpu::Features,
        limits: &wgpu::Limits,
    ) -> Plan {
        let fallback = fallback && self.variants.iter().any(|variant| variant.fallback);
        let forced = FORCED.get();
        let mut candidates = self.variants.iter().filter(|variant| variant.fallback == fallback);
        let variant = (candidates.clone())
            .find(|variant| {
                forced.map_or_else(|| variant.pays(grid), |(level, _)| variant.level <= level)
                    && variant.fits(grid, features, limits)
            })
            .or_else(|| candidates.next_back())
            .expect("the compiler makes at least one variant");
        if let Some((level, taken)) = forced {
            FORCED.set(Some((level, taken.max(variant.level))));
        }
        let [x, y, z] = variant.groups(grid);
        Plan { variant, groups: [x + variant.helpers, y + variant.helpers, z] }
    }
}

impl Variant {
    /// What to give to `create_shader_module_trusted`.
    pub fn checks(&self) -> wgpu::ShaderRuntimeChecks {
        wgpu::ShaderRuntimeChecks {
            bounds_checks: !self.indices_checked,
            force_loop_bounding: !self.loops_end,
            ..wgpu::ShaderRuntimeChecks::checked()
        }
    }

    fn groups(&self, grid: [u32; 3]) -> [u32; 3] {
        [0, 1, 2].map(|axis| grid[axis].div_ceil(self.covers[axis]))
    }

    /// Groups across the grid's edge take a slower path, so most must lie inside.
    fn pays(&self, grid: [u32; 3]) -> bool {
        if self.min_groups == 0 {
            return true;
        }
        let count = |groups: [u32; 3]| groups.into_iter().map(u128::from).product::<u128>();
        let inside = count([0, 1, 2].map(|axis| grid[axis] / self.covers[axis]));
        inside >= self.min_groups.into() && 3 * inside >= 2 * count(self.groups(grid))
    }

    fn fits(&self, grid: [u32; 3], features: wgpu::Features, limits: &wgpu::Limits) -> bool {
        features.contains(self.layout.features)
            && (!self.immediates || 4 * self.layout.parameters.len() <= limits.max_immediate_size as usize)
            && workgroup::fits(self.layout.workgroup_size, self.shared_bytes, limits)
            // A coarsened group's coordinates must not wrap past the grid's end.
            && (self.level < 2 || grid.iter().all(|&threads| threads <= 1 << 31))
    }
}
