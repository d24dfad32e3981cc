//! Shared variables in a twin, and other references that the threads of a group have in common.
//!
//! The threads take turns, and each holds real references only during its turn: a `Loan` keeps the place,
//! and gives a new reference after every wait. The borrow checker sees to it that no older one is used.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{format_ident, quote, quote_spanned};

use super::twin::{Twin, dereferenced};
use crate::parse::ast::{LocalId, NodeId};
use crate::parse::is_shared;

/// A variable of the user's that the twin holds by reference.
struct Variable {
    local: LocalId,
    name: Ident,
    /// `None` if no thread can write it.
    loan: Option<Ident>,
    /// The user's code means the place, and not a reference to it.
    is_place: bool,
}

/// Those that are in scope.
#[derive(Default)]
pub struct Loans(Vec<Variable>);

impl Loans {
    pub fn mark(&self) -> usize {
        self.0.len()
    }

    pub fn end_scope(&mut self, mark: usize) {
        self.0.truncate(mark);
    }
}

impl Twin<'_> {
    /// Gives the names of the variable and of its loan.
    fn add_variable(
        &mut self,
        local: LocalId,
        written: &Ident,
        lent: bool,
        is_place: bool,
    ) -> (Ident, Ident) {
        let locals = &self.function.locals;
        let own = &locals[local.0].name;
        // It is assigned to after each wait, so no other variable may hide it.
        let name = match own == "self" || locals.iter().filter(|other| other.name == *own).count() > 1 {
            true => format_ident!("{own}_{}", local.0, span = Span::mixed_site().located_at(written.span())),
            false => written.clone(),
        };
        // If a reference is kept across a wait, this name is rustc's message.
        let loan = format_ident!("{own}_across_a_barrier_{}", local.0, span = written.span());
        self.loans.0.push(Variable { local, name: name.clone(), loan: lent.then(|| loan.clone()), is_place });
        (name, loan)
    }

    /// Any reference that a waiting function takes may lead to what the group shares.
    pub(super) fn lend_parameters(&mut self, signature: &syn::Signature) -> TokenStream {
        let (function, typed, krate) =
            (self.function.clone(), self.typed.clone(), self.unit.krate.path.clone());
        let mut loans = TokenStream::new();
        for ((input, parameter), ty) in
            signature.inputs.iter().zip(&function.parameters).zip(&typed.parameters)
        {
            let (Some((target, mutable)), Some(local)) = (ty.target(), parameter.pattern.variable()) else {
                continue;
            };
            let is_racy = self.racy.as_ref().is_some_and(|racy| racy.slices.contains(&local));
            let written = match input {
                _ if target.is_resource() || is_racy || (self.is_kernel && !mutable) => continue,
                syn::FnArg::Receiver(receiver) => Ident::new("self", receiver.self_token.span),
                syn::FnArg::Typed(syn::PatType { pat, .. }) => match &**pat {
                    syn::Pat::Ident(pattern) => pattern.ident.clone(),
                    _ => continue,
                },
            };
            let (name, loan) = self.add_variable(local, &written, true, false);
            loans.extend(quote!(let mut #loan = #krate::__private::Loan::new(#written);));
            loans.extend(first_view(&name, &loan));
        }
        loans
    }

    pub(super) fn shared_variable(&mut self, declaration: &mut syn::Local) -> Option<TokenStream> {
        let attributes = declaration.attrs.len();
        declaration.attrs.retain(|attribute| !is_shared(attribute));
        let id = self.unit.source.node_of(declaration).filter(|_| declaration.attrs.len() < attributes)?;
        let (pattern, ty) = match &declaration.pat {
            syn::Pat::Type(typed) => (&*typed.pat, Some(&typed.ty)),
            pattern => (pattern, None),
        };
        let (syn::Pat::Ident(pattern), Some(init)) = (pattern, &declaration.init) else { return None };
        let (krate, value, ty) =
            (self.unit.krate.path.clone(), &init.expr, ty.map_or(quote!(_), |ty| quote!(#ty)));
        let made = self.awaited(pattern.ident.span(), quote!(#krate::__private::Shared::<#ty>::new(#value)));
        let mutable = pattern.mutability.is_some();
        let (name, loan) =
            self.add_variable(*self.unit.source.variables.get(&id)?, &pattern.ident, mutable, true);
        let owner = Ident::new("shared", Span::mixed_site());
        // Sound, since a variable is either `mut` in all threads, and then only lent, or else in none.
        let view = match mutable {
            true => [quote!(let mut #loan = #owner.loan();), first_view(&name, &loan)].into_iter().collect(),
            false => quote!(let #name = unsafe { #owner.get() };),
        };
        Some(quote!(let #owner = #made; #view))
    }

    /// What stands for a use of a variable.
    pub(super) fn variable(&self, id: NodeId) -> Option<TokenStream> {
        let local = self.unit.source.variables.get(&id)?;
        let Variable { name, is_place, .. } =
            self.loans.0.iter().find(|variable| variable.local == *local)?;
        let (mut name, used) = (name.clone(), self.unit.source.span(id));
        name.set_span(name.span().located_at(used));
        Some(if *is_place { dereferenced(used, &quote!(#name)) } else { quote!(#name) })
    }

    pub(super) fn awaited(&self, span: Span, call: TokenStream) -> TokenStream {
        let renewals = self.loans.0.iter().filter_map(|Variable { name, loan, .. }| {
            let mut loan = loan.clone()?;
            loan.set_span(loan.span().located_at(span));
            let view = view(&loan);
            Some(quote!(#name = #view; _ = &#name;))
        });
        let (renewals, result) =
            (renewals.collect::<TokenStream>(), Ident::new("result", Span::mixed_site()));
        if renewals.is_empty() {
            quote!(#call.await)
        } else {
            quote!(({ let #result = #call.await; #renewals #result }))
        }
    }
}

/// Sound, since every wait is followed by a new view, which ends the old one.
fn view(loan: &Ident) -> TokenStream {
    let call = quote_spanned!(loan.span()=> #loan.view());
    quote!(unsafe { #call })
}

fn first_view(name: &Ident, loan: &Ident) -> TokenStream {
    let view = view(loan);
    quote!(let mut #name = #view; _ = &mut #name;)
}
