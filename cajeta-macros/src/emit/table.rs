//! The constant expressions that describe a kernel's shaders to the runtime.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use super::Variant;
use super::shader::{BindingKind, ENTRY_POINT, Interface, Resource, Word};
use crate::ir::{Map, Program, Scalar, Shape, Site};

/// A `Layout` for the shader's form with a uniform buffer.
pub fn layout(krate: &TokenStream, interface: &Interface, sites: &[Site]) -> Result<TokenStream, String> {
    let (imports, layout) = (imports(krate), bare_layout(interface, &fault_sites(sites)?));
    Ok(quote!({ #imports #layout }))
}

/// A `Kernel`. `variants` come best first.
pub fn kernel(
    krate: &TokenStream,
    name: &str,
    program: &Program,
    fallback: Option<&Program>,
    variants: &[Variant],
) -> Result<TokenStream, String> {
    let sites = fault_sites(&program.sites)?;
    let fallback_sites = fault_sites(fallback.map_or(&[], |fallback| &fallback.sites))?;
    let mut layouts = Vec::new();
    let mut rows = Vec::new();
    for (at, variant) in variants.iter().enumerate() {
        let Variant {
            shader,
            fallback,
            level,
            covers: [x, y, z],
            helpers,
            min_groups,
            indices_checked,
            loops_end,
        } = variant;
        let constant = format_ident!("LAYOUT_{at}");
        let (list, fallback_list) = (quote!(SITES[0]), quote!(SITES[1]));
        let layout = bare_layout(&shader.interface, if *fallback { &fallback_list } else { &list });
        layouts.push(quote!(const #constant: Layout = #layout;));

        let shared_bytes = shader.interface.shared_bytes;
        let row = |wgsl: &str, immediates: bool, layout| {
            quote!(Variant {
                wgsl: #wgsl, layout: #layout, immediates: #immediates, fallback: #fallback, level: #level,
                covers: [#x, #y, #z], helpers: #helpers, min_groups: #min_groups,
                shared_bytes: #shared_bytes, indices_checked: #indices_checked, loops_end: #loops_end,
            })
        };
        if let Some(wgsl) = &shader.immediate_wgsl {
            let bindings = shader.interface.bindings.len() - 1;
            let layout = quote!(Layout {
                bindings: #constant.bindings.split_at(#bindings).0,
                features: #constant.features.union(wgpu::Features::IMMEDIATES),
                ..#constant
            });
            rows.push(row(wgsl, true, layout));
        }
        rows.push(row(&shader.wgsl, false, quote!(#constant)));
    }
    let imports = imports(krate);
    let arguments = program.arguments.iter().map(|argument| &argument.name);
    let workgroup = match program.workgroup {
        Some([x, y, z]) => quote!(::core::option::Option::Some([#x, #y, #z])),
        None => quote!(::core::option::Option::None),
    };
    // Sound, since `indices_checked` and `loops_end` are set only where this compiler has proved them.
    Ok(quote!({
        #imports
        use #krate::__private::{Kernel, Variant};
        const SITES: [&[FaultSite]; 2] = [#sites, #fallback_sites];
        #(#layouts)*
        const VARIANTS: &[Variant] = &[#(#rows),*];
        unsafe { Kernel::new(#name, &[#(#arguments),*], #workgroup, VARIANTS) }
    }))
}

fn imports(krate: &TokenStream) -> TokenStream {
    quote! {
        #[allow(unused_imports)]
        use #krate::{Binding, BindingKind, FaultSite, Layout, Word, wgpu};
    }
}

fn bare_layout(interface: &Interface, sites: &TokenStream) -> TokenStream {
    let [x, y, z] = interface.workgroup;
    let bindings = interface.bindings.iter().map(|(kind, resource)| binding(*kind, resource));
    let [parameters, constants] =
        [&interface.parameters, &interface.constants].map(|words| words.iter().map(word));
    let features = interface.features.iter().map(|feature| format_ident!("{feature}"));
    quote!(Layout {
        entry_point: #ENTRY_POINT,
        workgroup_size: [#x, #y, #z],
        bindings: &[#(#bindings),*],
        parameters: &[#(#parameters),*],
        constants: &[#(#constants),*],
        features: wgpu::Features::empty()#(.union(wgpu::Features::#features))*,
        fault_sites: #sites,
    })
}

fn word(word: &Word) -> TokenStream {
    match *word {
        Word::Zero => quote!(Word::Zero),
        Word::GridSize(axis) => quote!(Word::GridSize(#axis)),
        Word::FirstGroup(axis) => quote!(Word::FirstGroup(#axis)),
        Word::Kernel => quote!(Word::Kernel),
        Word::Hardware => quote!(Word::Hardware),
        Word::Argument { index, word } => {
            let (index, word) = (index as u16, word as u16);
            quote!(Word::Argument { index: #index, word: #word })
        }
    }
}

fn binding(kind: BindingKind, resource: &Resource) -> TokenStream {
    let kind = match kind {
        BindingKind::Argument { index, part } => {
            let (index, part) = (index as u16, part as u16);
            quote!(Argument { index: #index, part: #part })
        }
        BindingKind::Fault => quote!(Fault),
        BindingKind::Parameters => quote!(Parameters),
    };
    let buffer = |ty| {
        let none = quote!(::core::option::Option::None);
        quote!(Buffer { ty: wgpu::BufferBindingType::#ty, has_dynamic_offset: false, min_binding_size: #none })
    };
    let ty = match *resource {
        Resource::Uniform => buffer(quote!(Uniform)),
        Resource::Buffer { writable } => {
            let read_only = !writable;
            buffer(quote!(Storage { read_only: #read_only }))
        }
        Resource::Texture { shape, texel, sampled } => {
            let sample_type = match texel {
                Scalar::I32 => quote!(Sint),
                Scalar::U32 => quote!(Uint),
                _ => quote!(Float { filterable: #sampled }),
            };
            let view = view(shape);
            quote!(Texture { sample_type: wgpu::TextureSampleType::#sample_type, #view, multisampled: false })
        }
        Resource::Image { shape, ref format, read, written } => {
            let access = match (read, written) {
                (true, true) => quote!(ReadWrite),
                (true, false) => quote!(ReadOnly),
                (false, _) => quote!(WriteOnly),
            };
            let (format, view) = (format_ident!("{format}"), view(shape));
            quote!(StorageTexture {
                access: wgpu::StorageTextureAccess::#access, format: wgpu::TextureFormat::#format, #view
            })
        }
        Resource::Sampler => quote!(Sampler(wgpu::SamplerBindingType::Filtering)),
    };
    quote!(Binding { kind: BindingKind::#kind, ty: wgpu::BindingType::#ty })
}

fn view(shape: Shape) -> TokenStream {
    let dimension = format_ident!("{}", format!("{:?}", if shape == Shape::D1 { Shape::D2 } else { shape }));
    quote!(view_dimension: wgpu::TextureViewDimension::#dimension)
}

/// A `&[FaultSite]`. Sites that say the same share one function.
fn fault_sites(sites: &[Site]) -> Result<TokenStream, String> {
    let mut names = Map::default();
    let mut messages = Vec::new();
    let mut rows = Vec::new();
    for Site { file, line, column, format, arguments } in sites {
        let name = names
            .entry((format, arguments))
            .or_insert_with(|| format_ident!("message_{}", messages.len()))
            .clone();
        if names.len() > messages.len() {
            let arguments: TokenStream = arguments.join(",").parse().map_err(|error| format!("{error}"))?;
            messages.push(quote! {
                #[allow(unused, clippy::all)]
                fn #name(words: &[::core::primitive::u32]) -> ::std::string::String {
                    ::std::format!(#format, #arguments)
                }
            });
        }
        rows.push(quote!(FaultSite { file: #file, line: #line, column: #column, message: #name }));
    }
    Ok(quote!({ #(#messages)* &[#(#rows),*] }))
}
