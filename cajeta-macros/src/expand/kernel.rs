//! What a kernel expands to: a type with `WGSL`, `LAYOUT` and `launch`.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{format_ident, quote};

use super::twin::Twin;
use super::{Unit, errors, names, racy};
use crate::check::{self, Instance, Passing, Ty};
use crate::diagnostic::Diagnostic;
use crate::emit::Compiled;
use crate::link::FunctionRef;

pub struct Kernel {
    pub entry: FunctionRef,
    /// `None` where a parameter is refused.
    pub passing: Vec<Option<Passing>>,
    /// `None` after an error.
    pub compiled: Option<Compiled>,
    pub explain: bool,
}

fn is_documentation(attribute: &syn::Attribute) -> bool {
    attribute.path().is_ident("doc") || attribute.path().is_ident("deprecated")
}

/// It has braces, so that it leaves the name free for functions and variables.
pub fn kernel_type(function: &syn::ItemFn) -> TokenStream {
    let (visibility, name) = (&function.vis, &function.sig.ident);
    let documentation = function.attrs.iter().filter(|attribute| is_documentation(attribute));
    quote! {
        #(#documentation)*
        #[allow(non_camel_case_types, dead_code, missing_debug_implementations, missing_copy_implementations)]
        #visibility struct #name {}
    }
}

pub(super) fn unwrapped(ty: &syn::Type) -> &syn::Type {
    match ty {
        syn::Type::Group(syn::TypeGroup { elem, .. }) | syn::Type::Paren(syn::TypeParen { elem, .. }) => {
            unwrapped(elem)
        }
        _ => ty,
    }
}

/// One parameter, from `launch` to a thread of the CPU device.
#[derive(Default)]
struct Parameter {
    declaration: TokenStream,
    /// Gives it to the launch.
    binding: TokenStream,
    /// Runs once on each OS thread.
    view: TokenStream,
    /// Runs once for each of the kernel's threads.
    argument: TokenStream,
    assertion: Option<TokenStream>,
}

struct Signature<'a> {
    krate: &'a TokenStream,
    waits: bool,
}

fn private(name: &str) -> Ident {
    Ident::new(name, Span::mixed_site())
}

impl Signature<'_> {
    /// `written` is what the parameter refers to, unless it is a value.
    fn parameter(
        &self,
        index: usize,
        name: &Ident,
        written: &syn::Type,
        ty: &Ty,
        passing: Passing,
        racy: bool,
    ) -> Parameter {
        let (krate, launch, worker, seen) =
            (self.krate, private("launch"), private("worker"), private(&format!("seen_{index}")));
        let resource = quote!(#worker.resource::<#written>(#index));
        let (view, argument) = match passing {
            Passing::Value => {
                let (declaration, binding) = (quote!(#name: #written), quote!(#launch.value(&#name);));
                // With a copy of its own, which no store can reach, a worker computes what depends on it only once.
                let (view, argument) = (quote!(let #seen = #name;), quote!(#seen));
                return Parameter { declaration, binding, view, argument, assertion: None };
            }
            Passing::Slice => (quote!(#worker.slice(#index)), quote!(#seen)),
            Passing::Atomics => (quote!(#worker.atomics(#index)), quote!(#seen)),
            Passing::MutableSlice if racy => (quote!(#worker.racy(#index)), quote!(#seen)),
            // Sound, since the twin gives the reference up before it waits.
            Passing::MutableSlice if self.waits => (
                quote!(#krate::__private::Loan::new(#worker.exclusive(#index))),
                quote!(unsafe { #seen.lend() }),
            ),
            Passing::MutableSlice => (quote!(#worker.exclusive(#index)), quote!(#seen)),
            Passing::Image if self.waits => (resource, quote!(&mut #seen.fork())),
            Passing::Image => (resource, quote!(&mut #seen)),
            Passing::Texture | Passing::Sampler | Passing::LinearTexture => (resource, quote!(&#seen)),
        };
        let (declared, binding) = match passing {
            Passing::Slice => (quote!(impl #krate::Input<#written>), quote!(input::<#written>(&#name))),
            Passing::Texture => (quote!(&impl #krate::Input<#written>), quote!(input::<#written>(#name))),
            Passing::MutableSlice | Passing::Atomics => {
                (quote!(&mut impl #krate::Output<#written>), quote!(output::<#written>(#name)))
            }
            Passing::Image => (quote!(&mut #written), quote!(output::<#written>(#name))),
            _ => (quote!(&#written), quote!(input::<#written>(#name))),
        };
        let assertion = match (written, ty.peeled().element()) {
            (syn::Type::Slice(slice), Some(element)) => names::layout_assertion(&slice.elem, element),
            _ => None,
        };
        let (declaration, binding, view) =
            (quote!(#name: #declared), quote!(#launch.#binding;), quote!(let mut #seen = #view;));
        Parameter { declaration, binding, view, argument, assertion }
    }
}

pub fn kernel(function: &mut syn::ItemFn, mut unit: Unit, mut kernel: Kernel) -> TokenStream {
    let (krate, entry) = (unit.krate.path.clone(), &kernel.entry);
    let typed = check::instance(&Instance::alone(entry.clone()));
    let signature = Signature { krate: &krate, waits: check::waits(entry) };
    let racy = kernel
        .compiled
        .as_ref()
        .and_then(|_| racy::accesses(entry, &typed, &kernel.passing, &function.block));

    let mut parameters = Vec::new();
    for (index, input) in function.sig.inputs.iter().enumerate() {
        let syn::FnArg::Typed(input) = input else { continue };
        let name = match &*input.pat {
            syn::Pat::Ident(pattern) => pattern.ident.clone(),
            _ => private(&format!("argument_{index}")),
        };
        let written = match (kernel.passing[index], unwrapped(&input.ty)) {
            (Some(Passing::Value), written) => Some(written),
            (Some(_), syn::Type::Reference(reference)) => Some(unwrapped(&reference.elem)),
            (Some(_), _) => {
                let problem =
                    "the `&` of a kernel's parameter must be written out, and not be part of an alias";
                unit.errors.push(Diagnostic::new(entry.parameters[index].ty.id, problem));
                kernel.compiled = None;
                None
            }
            (None, _) => None,
        };
        parameters.push(match written.zip(kernel.passing[index]).filter(|_| entry.generics.is_empty()) {
            Some((written, passing)) => {
                signature.parameter(index, &name, written, &typed.parameters[index], passing, racy.is_some())
            }
            None => Parameter { declaration: quote!(_: impl ::core::marker::Sized), ..Parameter::default() },
        });
    }
    let writes_slices = kernel.passing.contains(&Some(Passing::MutableSlice));
    let cores = format_ident!("{}", if racy.is_some() || !writes_slices { "All" } else { "One" });

    let twin = unit.keeps_bodies().then(|| {
        if let Some(twin) = Twin::of(&mut unit, &function.sig) {
            twin.of_kernel(racy).rewrite(&mut function.sig, &mut function.block);
        }
        let attributes = function
            .attrs
            .iter()
            .filter(|attribute| !is_documentation(attribute) && !attribute.path().is_ident("inline"));
        let signature = syn::Signature {
            ident: format_ident!("thread", span = function.sig.ident.span()),
            ..function.sig.clone()
        };
        let statements = &function.block;
        // A kernel has no other way to be given its arguments.
        quote!(#(#attributes)* #[inline(always)] #[allow(clippy::too_many_arguments)] #signature #statements)
    });

    let (name, stream, grid, launch, worker) =
        (&function.sig.ident, private("stream"), private("grid"), private("launch"), private("worker"));
    let all = |part: fn(&Parameter) -> &TokenStream| parameters.iter().map(part).collect::<Vec<_>>();
    let (declarations, bindings) =
        (all(|parameter| &parameter.declaration), all(|parameter| &parameter.binding));
    let (views, arguments) = (all(|parameter| &parameter.view), all(|parameter| &parameter.argument));
    let (wgsl, layout, body, extras) = match &kernel.compiled {
        Some(Compiled { wgsl, layout, kernel: table, report }) => {
            let run = match signature.waits {
                true => quote!(#worker.groups(|| async { Self::thread(#(#arguments),*).await })),
                false => quote!(#worker.threads(|| Self::thread(#(#arguments),*))),
            };
            let body = quote! {
                static __KERNEL: #krate::__private::Kernel = #table;
                let mut #launch = #krate::__private::Launch::new(#stream, &__KERNEL, #grid);
                #(#bindings)*
                #launch.run(#krate::__private::Cores::#cores, |#worker| { #(#views)* #run })
            };
            let explanation = kernel
                .explain
                .then(|| errors::warning(name.span(), &format!("what the optimiser chose\n{report}")));
            let assertions = parameters.iter().map(|parameter| &parameter.assertion);
            (wgsl.as_str(), layout.clone(), body, quote!(#explanation #(#assertions)*))
        }
        None => ("", quote!(#krate::__private::NO_LAYOUT), quote!(::core::unreachable!()), quote!()),
    };
    let (assertions, errors) = (unit.name_assertions(), unit.error_tokens());
    quote! {
        #[allow(dead_code, deprecated, non_local_definitions)]
        impl #name {
            /// The kernel as portable, unoptimised WGSL.
            pub const WGSL: &'static str = #wgsl;
            /// What it takes to run [`Self::WGSL`] from plain wgpu.
            pub const LAYOUT: #krate::Layout = #layout;

            /// Runs the kernel once for each thread of `grid`, after all work that was issued before.
            ///
            /// # Errors
            /// If an argument or the grid is refused, or the device cannot run the kernel. A fault is
            /// reported later, by `sync` or by a download.
            #[allow(unused_mut, unused_variables, non_snake_case, private_interfaces, private_bounds, clippy::all, clippy::pedantic)]
            pub fn launch(#stream: &mut #krate::KernelStream, #grid: impl #krate::Grid, #(#declarations),*) -> #krate::Result<()> {
                #body
            }

            #twin
        }
        #extras #assertions #errors
    }
}
