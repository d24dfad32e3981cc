//! Builds a naga module from a prepared program, and prints it as WGSL that is known to parse.

mod atomics;
mod builder;
mod collective;
mod disguise;
mod interface;
mod memory;
mod ops;
mod statements;
mod textures;
mod vectors;

use std::error::Error;

pub use interface::{BindingKind, Interface, Resource, Word};
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};

use crate::ir::Program;
use builder::Builder;
use interface::Globals;

pub const ENTRY_POINT: &str = "main";

/// No device takes more words of immediates.
const MAX_IMMEDIATE_WORDS: usize = 64;

#[derive(Clone, Copy)]
pub struct Options {
    /// Whether to print it with immediates too.
    pub immediates: bool,
    /// Whether the device adds floats atomically by itself.
    pub float_atomics: bool,
}

pub struct Shader {
    /// With the parameter block as a uniform buffer, which is the last binding.
    pub wgsl: String,
    /// With the parameter block as immediates.
    pub immediate_wgsl: Option<String>,
    pub interface: Interface,
}

pub fn build(program: &Program, options: Options) -> Result<Shader, String> {
    let mut globals = Globals::new(program, options.float_atomics);
    let (mut function, inputs) = Builder::function(&mut globals, &program.entry);
    function.name = Some(ENTRY_POINT.into());
    for (argument, input) in function.arguments.iter_mut().zip(inputs) {
        argument.binding = Some(naga::Binding::BuiltIn(input));
    }
    let (parameters, sides) = (globals.parameter_block, globals.interface.workgroup);
    let workgroup_size =
        if globals.in_one_row { [sides.into_iter().fold(1, u32::saturating_mul), 1, 1] } else { sides };
    let (mut module, interface) = globals.finish();
    module.entry_points.push(naga::EntryPoint {
        name: ENTRY_POINT.into(),
        stage: naga::ShaderStage::Compute,
        early_depth_test: None,
        workgroup_size,
        workgroup_size_overrides: None,
        function,
        mesh_info: None,
        task_payload: None,
        incoming_ray_payload: None,
    });

    let info = validate(&module)?;
    let wgsl = print(&module, &info)?;
    validate(&naga::front::wgsl::parse_str(&wgsl).map_err(|error| error.message().to_owned())?)?;

    // The second form differs in one declaration, which is valid for any struct of words.
    let mut immediate_wgsl = None;
    if options.immediates
        && interface.parameters_are_words
        && interface.parameters.len() <= MAX_IMMEDIATE_WORDS
        && let Some(parameters) = parameters
    {
        let parameters = &mut module.global_variables[parameters];
        (parameters.space, parameters.binding) = (naga::AddressSpace::Immediate, None);
        immediate_wgsl = Some(print(&module, &info)?);
    }
    Ok(Shader { wgsl, immediate_wgsl, interface })
}

fn validate(module: &naga::Module) -> Result<ModuleInfo, String> {
    Validator::new(ValidationFlags::all(), Capabilities::all()).validate(module).map_err(|error| {
        let causes = std::iter::successors(Some(error.as_inner() as &dyn Error), |&error| error.source());
        causes.map(ToString::to_string).collect::<Vec<_>>().join(": ")
    })
}

fn print(module: &naga::Module, info: &ModuleInfo) -> Result<String, String> {
    naga::back::wgsl::write_string(module, info, naga::back::wgsl::WriterFlags::empty())
        .map_err(|error| error.to_string())
}
