//! The macros of std that device code may call.

use proc_macro2::Span;
use syn::parse::ParseStream;
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;

use super::ast::{Expr, ExprKind, LocalId, Operator};
use super::{Parser, unsupported};

/// What `assert!` says when it is given no message, as a format string.
pub fn assertion_format(call: &syn::Macro) -> String {
    let condition = call.tokens.to_string().replace('\n', " ").replace('{', "{{").replace('}', "}}");
    format!("assertion failed: {}", condition.trim_end_matches([',', ' ']))
}

pub fn matches_arguments(input: ParseStream) -> syn::Result<(Vec<syn::Expr>, syn::Pat)> {
    let mut exprs = vec![input.parse()?];
    input.parse::<syn::Token![,]>()?;
    let pattern = syn::Pat::parse_multi_with_leading_vert(input)?;
    if input.parse::<Option<syn::Token![if]>>()?.is_some() {
        exprs.push(input.parse()?);
    }
    input.parse::<Option<syn::Token![,]>>()?;
    Ok((exprs, pattern))
}

/// A format string that takes its arguments by position.
#[derive(Default)]
struct Message {
    format: String,
    arguments: Vec<Expr>,
}

impl Parser<'_> {
    pub(super) fn macro_call(&mut self, call: &syn::Macro) -> Expr {
        let span = call.path.span();
        let name = super::last_name(&call.path);
        let parsed = match name.strip_prefix("debug_").unwrap_or(&name) {
            "matches" => call
                .parse_body_with(matches_arguments)
                .map(|(exprs, pattern)| (self.matches_macro(span, &exprs[0], &pattern, exprs.get(1)), exprs)),
            plain @ ("assert" | "assert_eq" | "assert_ne" | "panic" | "unreachable" | "todo"
            | "unimplemented") => call
                .parse_body_with(Punctuated::<syn::Expr, syn::Token![,]>::parse_terminated)
                .and_then(|list| {
                    let exprs: Vec<_> = list.into_iter().collect();
                    let kind = self.fault(plain, call, &exprs)?;
                    Ok((self.make(span, kind), exprs))
                }),
            "print" | "println" | "eprint" | "eprintln" | "dbg" => {
                let help = "write the value to a buffer, or put it in the message of an `assert!`";
                return self.refuse(span, unsupported(&format!("`{name}!`: a GPU cannot print"), help));
            }
            "vec" | "format" => {
                return self.refuse(
                    span,
                    unsupported(&format!("`{name}!`: a GPU thread has no heap"), "use an array"),
                );
            }
            _ => {
                let what = format!("`{name}!`: macros are not yet expanded when a kernel is translated");
                return self.refuse(span, unsupported(&what, "write a `#[device]` function or constant"));
            }
        };
        let (expr, arguments) = match parsed {
            Ok(parsed) => parsed,
            Err(error) => return self.refuse(error.span(), error.to_string()),
        };
        self.remember(call, expr.id);
        self.source.macro_arguments.insert(expr.id, arguments);
        if !name.starts_with("debug_") {
            return expr;
        }
        // A kernel means what a release build means.
        let condition = Box::new(self.make(span, ExprKind::Bool(false)));
        self.make(span, ExprKind::If { condition, accept: Box::new(expr), reject: None })
    }

    fn fault(&mut self, name: &str, call: &syn::Macro, exprs: &[syn::Expr]) -> syn::Result<ExprKind> {
        let span = call.path.span();
        let (condition, Message { format, arguments }) = match (name, exprs) {
            ("assert", [condition]) => {
                let format = assertion_format(call);
                (Some(self.boxed(condition)), Message { format, arguments: Vec::new() })
            }
            ("assert", [condition, message @ ..]) => {
                (Some(self.boxed(condition)), self.message("", message)?)
            }
            ("assert_eq", [left, right, message @ ..]) => {
                return self.comparison(span, "==", [left, right], message);
            }
            ("assert_ne", [left, right, message @ ..]) => {
                return self.comparison(span, "!=", [left, right], message);
            }
            ("panic", []) => (None, self.message("explicit panic", exprs)?),
            ("panic", _) => (None, self.message("", exprs)?),
            ("unreachable", _) => (None, self.message("internal error: entered unreachable code", exprs)?),
            ("todo", _) => (None, self.message("not yet implemented", exprs)?),
            ("unimplemented", _) => (None, self.message("not implemented", exprs)?),
            _ => return Err(syn::Error::new(span, format!("`{name}!` needs more arguments"))),
        };
        Ok(ExprKind::Assert { condition, format, arguments })
    }

    fn comparison(
        &mut self,
        span: Span,
        sign: &str,
        sides: [&syn::Expr; 2],
        message: &[syn::Expr],
    ) -> syn::Result<ExprKind> {
        let mut statements = Vec::new();
        let sides = sides.map(|side| {
            let (local, value) = (self.new_local("side".to_owned(), false, span), self.expr(side));
            let pattern = self.binding(local, span);
            statements.push(self.synthetic_let(pattern, value));
            local
        });
        let Message { mut format, mut arguments } =
            self.message(&format!("assertion `left {sign} right` failed"), message)?;
        format += &format!("\n  left: {{{}:?}}\n right: {{{}:?}}", arguments.len(), arguments.len() + 1);
        let mut read = |local: LocalId| self.make(span, ExprKind::Local(local));
        arguments.extend(sides.map(&mut read));
        let [left, right] = sides.map(&mut read).map(Box::new);
        let operator = if sign == "==" { Operator::Eq } else { Operator::Ne };
        let condition = Some(Box::new(self.make(span, ExprKind::Binary(operator, left, right))));
        let tail = Some(Box::new(self.make(span, ExprKind::Assert { condition, format, arguments })));
        Ok(ExprKind::Block { statements, tail })
    }

    fn message(&mut self, prefix: &str, exprs: &[syn::Expr]) -> syn::Result<Message> {
        let mut message = Message { format: prefix.to_owned(), ..Message::default() };
        let Some((first, rest)) = exprs.split_first() else { return Ok(message) };
        let syn::Expr::Lit(syn::ExprLit { lit: syn::Lit::Str(text), .. }) = first else {
            return Err(syn::Error::new(first.span(), "the message must be a string literal"));
        };
        let mut names = Vec::new();
        for argument in rest {
            let (name, value) = match argument {
                syn::Expr::Assign(named) => {
                    (quote::ToTokens::to_token_stream(&named.left).to_string(), &*named.right)
                }
                value => (String::new(), value),
            };
            names.push(name);
            message.arguments.push(self.expr(value));
        }
        if !prefix.is_empty() {
            message.format += ": ";
        }
        let malformed = || syn::Error::new(text.span(), "device code cannot use this format string");
        let (written, mut next) = (text.value(), 0..);
        let mut remaining = written.as_str();
        while let Some((before, after)) = remaining.split_once('{') {
            message.format += before;
            if let Some(after) = after.strip_prefix('{') {
                message.format += "{{";
                remaining = after;
                continue;
            }
            let (placeholder, after) = after.split_once('}').ok_or_else(malformed)?;
            let (name, style) = placeholder.split_once(':').unwrap_or((placeholder, ""));
            let position = match (name.parse().ok(), names.iter().position(|known| known == name)) {
                _ if name.is_empty() => next.next().filter(|at| *at < rest.len()),
                (Some(position), _) | (_, Some(position)) => Some(position).filter(|at| *at < names.len()),
                _ => {
                    let mut ident: syn::Ident = syn::parse_str(name).map_err(|_| malformed())?;
                    ident.set_span(text.span());
                    names.push(name.to_owned());
                    message.arguments.push(self.path_expr(&syn::parse_quote!(#ident)));
                    Some(names.len() - 1)
                }
            };
            let position = position.filter(|_| !style.contains(['$', '*'])).ok_or_else(malformed)?;
            message.format += &format!("{{{position}:{style}}}");
            remaining = after;
        }
        message.format += remaining;
        Ok(message)
    }
}
