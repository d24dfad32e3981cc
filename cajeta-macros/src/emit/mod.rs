//! From the typed IR to validated WGSL, and the table that describes it to the runtime.

mod prepare;
mod shader;
mod table;

use proc_macro2::TokenStream;

use crate::ir::Program;
use crate::optimise::{self, Schedule};
use shader::{Options, Shader};

pub struct Request<'a> {
    pub name: &'a str,
    pub program: Program,
    /// The same kernel with sampling emulated in the shader, if it samples.
    pub fallback: Option<Program>,
    pub optimise: bool,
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
    loops_end: bool,
}

pub fn compile(request: Request) -> Result<Compiled, String> {
    let Request { name, mut program, mut fallback, optimise, krate } = request;
    let axes = prepare::normalise(&mut program);
    let (schedules, report) = match optimise {
        true => optimise::schedules(&program, axes),
        false => (Vec::new(), "The optimiser is off.".to_owned()),
    };
    let mut variants = Vec::new();
    for schedule in schedules {
        add_variants(&mut variants, schedule, axes, false, true)?;
    }
    add_variants(&mut variants, Schedule::plain(program.clone(), 0), axes, false, !optimise)?;
    let portable = &variants[variants.len() - 1].shader;
    let (wgsl, layout) = (portable.wgsl.clone(), table::layout(krate, &portable.interface, &program.sites)?);

    if let Some(fallback) = &mut fallback {
        let axes = prepare::normalise(fallback);
        let schedule = match optimise {
            true => Schedule::plain(optimise::simplified(fallback), 1),
            false => Schedule::plain(fallback.clone(), 0),
        };
        add_variants(&mut variants, schedule, axes, true, true)?;
    }
    let kernel = table::kernel(krate, name, &program, fallback.as_ref(), &variants)?;
    Ok(Compiled { wgsl, layout, kernel, report })
}

/// Adds the shaders for one schedule. The last of them asks least of the device.
fn add_variants(
    variants: &mut Vec<Variant>,
    schedule: Schedule,
    axes: usize,
    fallback: bool,
    immediates: bool,
) -> Result<(), String> {
    let Schedule { mut program, level, covers, helpers, min_groups } = schedule;
    let spins = program.spins();
    let workgroup = prepare::default_workgroup(&program, axes);
    prepare::finish(&mut program, workgroup);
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
            loops_end: level > 0 && !spins,
        });
        if !needs_second {
            break;
        }
    }
    Ok(())
}
