//! Refuses input that would overflow the stack in syn, by bounding its depth from the tokens alone.

use proc_macro2::{Delimiter, Punct, Spacing, TokenStream, TokenTree};

/// How deep syn's parser may recurse.
const MAX_NESTING: usize = 128;
/// A chain of operators or calls parses in a loop, but it is dropped and visited by recursion.
const MAX_HEIGHT: usize = 2048;

/// Each is followed by an expression, a pattern or a type, which is parsed by recursion.
const OPENING_WORDS: [&str; 10] =
    ["become", "box", "break", "for", "if", "let", "match", "return", "while", "yield"];

pub fn limit_nesting(tokens: &TokenStream) -> syn::Result<()> {
    height(tokens.clone(), 0).map(drop)
}

/// The tokens of one statement, item, arm or element of a list, so far.
#[derive(Default)]
struct Run {
    /// Constructs that may last to the end of the run.
    open: usize,
    /// Operators that are waiting for their operand.
    prefixes: usize,
    /// `open` at the last `if`, where an `else` goes on from.
    open_at_if: usize,
    /// A comma ends the run only outside generic arguments and a closure's parameters.
    generics: usize,
    in_parameters: bool,
    /// The operator so far, while more of it may follow.
    joined: String,
    after_operand: bool,
    operations: usize,
    tallest_group: usize,
}

/// A bound on the height of the tree that `tokens` parse to.
fn height(tokens: TokenStream, outer: usize) -> syn::Result<usize> {
    let (mut run, mut tallest, mut previous) = (Run::default(), 0, None);
    for token in tokens {
        if run.ends_at(previous.as_ref(), &token) {
            run = Run::default();
        }
        let nesting = outer + run.open + run.prefixes + run.generics;
        match &token {
            _ if nesting > MAX_NESTING => {}
            TokenTree::Group(group) => {
                run.tallest_group = run.tallest_group.max(height(group.stream(), nesting + 1)?);
                let stands_alone = is(previous.as_ref(), '#') || previous.as_ref().is_some_and(is_block);
                if !stands_alone {
                    run.operations += 1;
                    run.operand();
                }
            }
            TokenTree::Punct(punct) => run.punctuation(punct, previous.as_ref()),
            _ if is(previous.as_ref(), '\'') => {}
            word => run.word(&word.to_string()),
        }
        tallest = tallest.max(run.operations + run.tallest_group);
        if nesting > MAX_NESTING || tallest > MAX_HEIGHT {
            return Err(syn::Error::new(token.span(), super::expr::too_deep()));
        }
        previous = Some(token);
    }
    Ok(tallest)
}

fn is(token: Option<&TokenTree>, letter: char) -> bool {
    matches!(token, Some(TokenTree::Punct(punct)) if punct.as_char() == letter)
}

fn is_block(token: &TokenTree) -> bool {
    matches!(token, TokenTree::Group(group) if group.delimiter() == Delimiter::Brace)
}

fn names_a_type(token: Option<&TokenTree>) -> bool {
    let Some(TokenTree::Ident(name)) = token else { return false };
    let name = name.to_string();
    name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase)
}

impl Run {
    fn ends_at(&self, previous: Option<&TokenTree>, token: &TokenTree) -> bool {
        match token {
            TokenTree::Punct(punct) => match punct.as_char() {
                ',' => self.generics == 0 && !self.in_parameters,
                '>' => is(previous, '='),
                letter => letter == ';',
            },
            TokenTree::Ident(word) => {
                previous.is_some_and(is_block) && word != "else" && word != "as" && word != "in"
            }
            _ => false,
        }
    }

    fn word(&mut self, word: &str) {
        match word {
            "else" => self.open = self.open.min(self.open_at_if),
            "as" => self.operations += 1,
            "mut" | "const" | "raw" | "move" | "async" => {}
            _ if OPENING_WORDS.contains(&word) => {
                if word == "if" {
                    self.open_at_if = self.open + self.prefixes;
                }
                self.open += 1 + std::mem::take(&mut self.prefixes);
                self.after_operand = false;
            }
            _ => self.operand(),
        }
    }

    fn operand(&mut self) {
        (self.prefixes, self.after_operand) = (0, true);
    }

    fn punctuation(&mut self, punct: &Punct, previous: Option<&TokenTree>) {
        let (letter, joined) = (punct.as_char(), std::mem::take(&mut self.joined));
        if punct.spacing() == Spacing::Joint && letter != '\'' {
            self.joined = format!("{joined}{letter}");
        }
        let after_operand = std::mem::replace(&mut self.after_operand, letter == '?');
        self.operations += usize::from(letter != '#');
        match (joined.as_str(), letter) {
            (_, '#') | (">" | "!", '=') => {}
            // The first half was taken for an assignment, or for the start of generic arguments.
            ("=" | "<", '=') | ("<", '<') => self.open = self.open.saturating_sub(1),
            (_, '<') if !after_operand || names_a_type(previous) => {
                self.generics += 1;
                self.open += std::mem::take(&mut self.prefixes);
            }
            ("-", '>') | (".", '.') | (_, '@') => self.open += 1,
            (_, '>') if self.generics > 0 => self.generics -= 1,
            (_, '|') if self.in_parameters => (self.in_parameters, self.open) = (false, self.open + 1),
            (_, '|') if !after_operand && joined != "|" => self.in_parameters = true,
            (_, '=' | '<') => self.open += 1,
            _ if after_operand => {}
            _ => self.prefixes += 1,
        }
    }
}
