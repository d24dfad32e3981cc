//! Refuses input that would overflow the stack of syn's recursive parser.

use proc_macro2::{Delimiter, TokenStream, TokenTree};

const MAX_NESTING: usize = 128;
/// A chain of operators or calls parses in a loop, but it is dropped and visited by recursion.
const MAX_CHAIN: usize = 2048;

pub fn limit_nesting(tokens: &TokenStream) -> syn::Result<()> {
    scan(tokens.clone(), 0)
}

fn scan(tokens: TokenStream, outer: usize) -> syn::Result<()> {
    let (mut nesting, mut chain, mut prefixes, mut after_operand) = (outer, 0, 0, false);
    for token in tokens {
        chain += 1;
        match &token {
            TokenTree::Group(group) => {
                if nesting + prefixes < MAX_NESTING {
                    scan(group.stream(), nesting + prefixes + 1)?;
                } else {
                    nesting = MAX_NESTING + 1;
                }
                if group.delimiter() == Delimiter::Brace {
                    (nesting, chain) = (if nesting > MAX_NESTING { nesting } else { outer }, 0);
                }
                (prefixes, after_operand) = (0, true);
            }
            TokenTree::Punct(punct) => {
                match punct.as_char() {
                    ';' | ',' => (nesting, chain) = (outer, 0),
                    '<' | '@' => nesting += 1,
                    '>' => nesting = outer.max(nesting.saturating_sub(1)),
                    '=' | '|' if after_operand && punct.spacing() == proc_macro2::Spacing::Alone => {
                        nesting += usize::from(punct.as_char() == '=');
                    }
                    _ => prefixes += 1,
                }
                after_operand = false;
            }
            TokenTree::Ident(word) if word == "return" || word == "break" || word == "mut" => prefixes += 1,
            _ => (prefixes, after_operand) = (0, true),
        }
        if nesting + prefixes > MAX_NESTING || chain > MAX_CHAIN {
            return Err(syn::Error::new(token.span(), super::expr::too_deep()));
        }
    }
    Ok(())
}
