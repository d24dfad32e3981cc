//! From the typed IR to validated WGSL, and the table that describes it to the runtime.

mod prepare;
mod shader;
mod table;

use proc_macro2::TokenStream;

use crate::optimise::{Schedule, Schedules};
use shader::{Options, Shader};

pub struct Request<'a> {
    pub name: &'a str,
    pub schedules: Schedules,
    /// The same kernel with sampling emulated in the shader, if it samples.
    pub fallback: Option<Schedules>,
    /// The path of the `cajeta` crate.
    pub krate: &'a TokenStream,
}

pub struct Compiled {
    /// The portable, unoptimised shader.
    pub wgsl: String,
    /// A constant expression for its `Layout`.
    pub layout: TokenStream,
    /// A constant expression for the `Kernel`.
    pub kernel: TokenStream,
    /// What the optimiser chose, and why.
    pub report: String,
}

/// Mirrors `cajeta_rt::__private::Variant`.
struct Variant {
    shader: Shader,
    fallback: bool,
    level: u8,
    covers: [u32; 3],
    helpers: u32,
    min_groups: u32,
    indices_checked: bool,
    loops_end: bool,
}

pub fn compile(request: Request) -> Result<Compiled, String> {
    let Request { name, schedules: Schedules { all, axes, report }, fallback, krate } = request;
    let mut variants = Vec::new();
    for (at, schedule) in all.iter().enumerate() {
        // A launch takes the kernel as written only where there is nothing better.
        add_variants(&mut variants, schedule, axes, false, schedule.level > 0 || at == 0)?;
    }
    let (program, portable) = (&all[all.len() - 1].program, &variants[variants.len() - 1].shader);
    let (wgsl, layout) = (portable.wgsl.clone(), table::layout(krate, &portable.interface, &program.sites)?);

    if let Some(Schedules { all, axes, .. }) = &fallback {
        add_variants(&mut variants, &all[0], *axes, true, true)?;
    }
    let fallback = fallback.as_ref().map(|fallback| &fallback.all[0].program);
    let kernel = table::kernel(krate, name, program, fallback, &variants)?;
    Ok(Compiled { wgsl, layout, kernel, report })
}

/// Adds the shaders for one schedule. The last of them asks least of the device.
fn add_variants(
    variants: &mut Vec<Variant>,
    schedule: &Schedule,
    axes: usize,
    fallback: bool,
    immediates: bool,
) -> Result<(), String> {
    let Schedule { level, covers, helpers, min_groups, .. } = *schedule;
    let mut program = schedule.program.clone();
    let spins = program.spins();
    let workgroup = prepare::default_workgroup(&program, axes);
    let is_checked = prepare::finish(&mut program, workgroup);
    // Only a shader that does use the device's float atomics needs a second one without them.
    for float_atomics in [true, false] {
        let shader = shader::build(&program, Options { immediates, float_atomics })?;
        let needs_second = shader.interface.features.contains("SHADER_FLOAT32_ATOMIC");
        let covers = covers.unwrap_or(shader.interface.workgroup);
        variants.push(Variant {
            shader,
            fallback,
            level,
            covers,
            helpers,
            min_groups,
            indices_checked: level > 0 && is_checked,
            loops_end: level > 0 && !spins,
        });
        if !needs_second {
            break;
        }
    }
    Ok(())
}
