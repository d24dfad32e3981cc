//! Grows a well-typed kernel from the grammar.
//!
//! | Hole | Becomes |
//! |---|---|
//! | `TYPE` | an expression of that type |
//! | `:TYPE` | the type's name |
//! | `%section`, `%section TYPE` | one of the section's rules, with `T` as it is or as given |
//! | `$section` | the same, but chosen once for the kernel |
//! | `?a b c` | one of the words |
//! | `+x`, `+x TYPE`, `+mut x TYPE` | a new name; with a type, a variable from the next `;` or `{` on |
//! | `@x` | that name again |
//! | `variable`, `=TYPE` | a variable of type `T` or a part of one; a place that can be assigned to |
//! | `shadow TYPE` | the name of a mutable variable, declared again |
//! | `known TEXT TYPE`, `known mut TEXT TYPE` | nothing, but `TEXT` is a variable from the next `;` or `{` on |
//! | `label KIND`, `label KIND TYPE`, `exit` | a label on a `loop` or a `block`; a jump out of one, or a `return` |
//! | `item section` | the name of a new item; `@inputs` passes it the inputs that it reads |
//! | `statement` | a statement |
//! | `pure` | nothing, but the rest of the rule neither assigns nor jumps |
//! | `effect`, `kernel` | nothing, but the rule is dropped in pure code, or outside the kernel's own body |
//!
//! In a type, `T` is the type wanted, `E` its element, `U` and `Z` its unsigned and signed forms and `V` a
//! vector of it. `I` is some integer, `F` some float, `N` some number, `A` any type and `M` the type of a
//! place. A rule with a hole that cannot be filled is dropped. `{{` and `}}` are braces that open no scope.

use std::collections::HashMap;

use fastrand::Rng;

use crate::types::{self, Palette};
use crate::{grammar, source};

/// About how many operations and statements a kernel has.
const FUEL: u32 = 20;
const MAX_DEPTH: u32 = 5;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Variable,
    Mutable,
    Exit,
    /// It only hides an outer entry.
    Hidden,
}

#[derive(Clone)]
struct Entry {
    text: String,
    /// For an exit, the type of the value that it takes.
    ty: Option<String>,
    kind: Kind,
}

/// What the holes of one rule share, and hand on to its sections.
#[derive(Clone, Default)]
struct Context {
    /// Type variables and names.
    bound: HashMap<String, String>,
    pending: Vec<Entry>,
    depth: u32,
    pure: bool,
    in_item: bool,
}

struct Generator {
    rng: Rng,
    palette: Palette,
    scope: Vec<Entry>,
    chosen: HashMap<String, String>,
    items: String,
    names: u32,
    fuel: u32,
}

/// The source of a module that holds the kernel and its `CASE`.
pub fn module(seed: u64) -> String {
    let mut rng = Rng::with_seed(seed);
    let (palette, scope) = (Palette::new(&mut rng), vec![exit("return", None)]);
    let mut generator =
        Generator { rng, palette, scope, chosen: HashMap::new(), items: String::new(), names: 0, fuel: FUEL };
    let context = Context::default();
    let kernel = generator.section("kernel", &context).expect("a kernel");
    source::module(seed, &std::mem::take(&mut generator.items), &kernel, |ty| {
        generator.section("argument", &context.wanting(ty.to_owned())).expect("an argument")
    })
}

fn exit(text: &str, ty: Option<String>) -> Entry {
    Entry { text: text.to_owned(), ty, kind: Kind::Exit }
}

impl Context {
    fn wanting(&self, ty: String) -> Self {
        let mut inner = self.clone();
        inner.bound.insert("T".to_owned(), ty);
        inner
    }

    fn deeper(&self) -> Self {
        Self { bound: HashMap::new(), depth: self.depth + 1, ..self.clone() }
    }
}

impl Generator {
    fn section(&mut self, name: &str, context: &Context) -> Option<String> {
        let classes = context.bound.get("T").map(|ty| types::classes(ty)).unwrap_or_default();
        let mut rules = grammar::rules(name, &classes);
        self.rng.shuffle(&mut rules);
        rules.into_iter().find_map(|rule| {
            let before = (self.scope.len(), self.items.len(), self.fuel);
            let text = self.rule(rule, Context { pending: Vec::new(), ..context.clone() });
            if text.is_none() {
                self.scope.truncate(before.0);
                self.items.truncate(before.1);
                self.fuel = before.2;
            }
            text
        })
    }

    fn rule(&mut self, rule: &str, mut context: Context) -> Option<String> {
        let (mut text, mut scopes) = (String::new(), Vec::new());
        for (at, part) in rule.split('`').enumerate() {
            if at % 2 == 1 {
                text += &self.hole(part, &mut context)?;
                continue;
            }
            for letter in part.replace("{{", "").replace("}}", "").chars() {
                match letter {
                    '{' => scopes.push(self.scope.len()),
                    '}' => self.scope.truncate(scopes.pop().expect("balanced braces")),
                    _ => {}
                }
                if letter == '{' || letter == ';' {
                    self.scope.append(&mut context.pending);
                }
            }
            text += &part.replace("{{", "{").replace("}}", "}");
        }
        Some(text)
    }

    fn hole(&mut self, hole: &str, context: &mut Context) -> Option<String> {
        let (sigil, rest) = hole.split_at(1);
        match sigil {
            ":" => self.ty(rest, context),
            "%" => match rest.split_once(' ') {
                Some((name, ty)) => {
                    let ty = self.ty(ty, context)?;
                    self.section(name, &context.wanting(ty))
                }
                None => self.section(rest, context),
            },
            "$" => {
                let text = self.chosen.get(rest).cloned().or_else(|| self.section(rest, context))?;
                self.chosen.insert(rest.to_owned(), text.clone());
                Some(text)
            }
            "?" => self.rng.choice(rest.split(' ').collect::<Vec<_>>()).map(str::to_owned),
            "+" => {
                let (kind, key, ty) = self.declaration(rest, context)?;
                let text = self.fresh(key);
                context.bound.insert(key.to_owned(), text.clone());
                context.pending.push(Entry { text: text.clone(), ty, kind });
                Some(if kind == Kind::Mutable { format!("mut {text}") } else { text })
            }
            "@" => Some(context.bound[rest].clone()),
            "=" => {
                let ty = self.ty(rest, context).filter(|_| !context.pure)?;
                self.place(|kind, found| kind == Kind::Mutable && found == ty).map(|(text, _)| text)
            }
            _ => self.command(hole, context),
        }
    }

    fn command(&mut self, hole: &str, context: &mut Context) -> Option<String> {
        match hole.split_once(' ').unwrap_or((hole, "")) {
            ("variable", _) => self.place(|_, ty| ty == context.bound["T"]).map(|(text, _)| text),
            ("statement", _) => {
                let section = if self.spend(context) { "statement" } else { "assignment" };
                self.section(section, &context.deeper())
            }
            ("known", rest) => {
                let (kind, text, ty) = self.declaration(rest, context)?;
                context.pending.push(Entry { text: text.to_owned(), ty, kind });
                Some(String::new())
            }
            ("shadow", ty) => {
                let is_name = |entry: &Entry| entry.kind == Kind::Mutable && entry.text.starts_with('v');
                let Entry { text, kind, .. } = self.pick(self.visible().filter(is_name).collect())?;
                let ty = Some(self.ty(ty, context)?);
                context.pending.push(Entry { text: text.clone(), ty, kind });
                Some(text)
            }
            ("label", rest) => self.label(rest, context),
            ("exit", _) => {
                let exits = self.visible().filter(|entry| entry.kind == Kind::Exit).collect();
                match self.pick(exits).filter(|_| !context.pure)? {
                    Entry { text, ty: Some(ty), .. } => {
                        Some(format!("{text} {}", self.expression(ty, context)?))
                    }
                    Entry { text, .. } => Some(text),
                }
            }
            ("item", section) => self.item(section, context),
            ("pure", _) => {
                context.pure = true;
                Some(String::new())
            }
            ("effect", _) => (!context.pure).then(String::new),
            ("kernel", _) => (!context.in_item).then(String::new),
            _ => self.ty(hole, context).and_then(|ty| self.expression(ty, context)),
        }
    }

    fn expression(&mut self, ty: String, context: &Context) -> Option<String> {
        let section = if self.spend(context) { "expression" } else { "leaf" };
        self.section(section, &context.deeper().wanting(ty))
    }

    /// Whether to grow any further here.
    fn spend(&mut self, context: &Context) -> bool {
        let grows = context.depth == 0 || self.fuel > 0 && self.rng.u32(..MAX_DEPTH) >= context.depth;
        self.fuel = self.fuel.saturating_sub(grows.into());
        grows
    }

    fn fresh(&mut self, stem: &str) -> String {
        self.names += 1;
        format!("{stem}{}", self.names)
    }

    fn declaration<'a>(
        &mut self,
        text: &'a str,
        context: &mut Context,
    ) -> Option<(Kind, &'a str, Option<String>)> {
        let (kind, text) =
            text.strip_prefix("mut ").map_or((Kind::Variable, text), |rest| (Kind::Mutable, rest));
        match text.split_once(' ') {
            Some((name, ty)) => Some((kind, name, Some(self.ty(ty, context)?))),
            None => Some((Kind::Hidden, text, None)),
        }
    }

    fn label(&mut self, text: &str, context: &mut Context) -> Option<String> {
        let ((_, kind, ty), label) = (self.declaration(text, context)?, self.fresh("'l"));
        context.bound.insert("label".to_owned(), label.clone());
        context.pending.push(exit(&format!("break {label}"), ty.clone()));
        let bare = [exit("break", ty), exit("continue", None)];
        if kind == "loop" {
            context.pending.extend(bare.into_iter().chain([exit(&format!("continue {label}"), None)]));
        } else {
            context.pending.extend(bare.map(|entry| Entry { kind: Kind::Hidden, ..entry }));
        }
        Some(format!("{label}:"))
    }

    /// The item's rule has `NAME` for its name and `INPUTS` for its first parameters.
    fn item(&mut self, section: &str, context: &mut Context) -> Option<String> {
        // The item and its user must mean the same by them.
        for variable in ["A", "I", "M"] {
            self.ty(variable, context);
        }
        let outer = std::mem::replace(&mut self.scope, vec![exit("return", context.bound.get("T").cloned())]);
        let text = self.section(section, &Context { pure: false, in_item: true, ..context.clone() });
        self.scope = outer;
        let (text, name) = (text?, self.fresh(section));
        let (mut parameters, mut arguments) = (String::new(), String::new());
        for (input, ty) in source::parameters(&text) {
            parameters += &format!("{input}: {ty}, ");
            arguments += &format!("{input}, ");
        }
        self.items += &(text.replace("NAME", &name).replace("INPUTS ", &parameters) + "\n");
        context.bound.insert("inputs".to_owned(), arguments);
        Some(name)
    }

    fn ty(&mut self, written: &str, context: &mut Context) -> Option<String> {
        let words = written.split_inclusive(|letter: char| !letter.is_alphanumeric());
        let substituted =
            words.map(|word| match word.trim_end_matches(|letter: char| !letter.is_alphanumeric()) {
                name if name.len() == 1 && name.starts_with(char::is_uppercase) => {
                    Some(self.type_variable(name, context)? + &word[1..])
                }
                _ => Some(word.to_owned()),
            });
        substituted.collect()
    }

    fn type_variable(&mut self, name: &str, context: &mut Context) -> Option<String> {
        let wanted = context.bound.get("T");
        let ty = match name {
            "E" => return Some(types::opened(wanted?)?.1.to_owned()),
            "U" => return Some(format!("u{}", &wanted?[1..])),
            "Z" => return Some(format!("i{}", &wanted?[1..])),
            "V" => return types::vector_of(wanted?).map(str::to_owned),
            _ if context.bound.contains_key(name) => return context.bound.get(name).cloned(),
            "I" => self.palette.integer(&mut self.rng),
            "F" => self.palette.float()?,
            "N" => self.palette.number(&mut self.rng),
            "A" => self.palette.any(&mut self.rng),
            "M" => self.place(|kind, _| kind == Kind::Mutable)?.1,
            _ => panic!("`{name}` is no type variable here"),
        };
        context.bound.insert(name.to_owned(), ty.clone());
        Some(ty)
    }

    /// What is in scope and not shadowed, the oldest first.
    fn visible(&self) -> impl Iterator<Item = Entry> {
        let is_shadowed =
            |at: usize| self.scope[at + 1..].iter().any(|later| later.text == self.scope[at].text);
        (0..self.scope.len()).filter(move |&at| !is_shadowed(at)).map(|at| self.scope[at].clone())
    }

    /// Prefers the later ones, so that what an inner scope declares is used.
    fn pick<T>(&mut self, choices: Vec<T>) -> Option<T> {
        let at = [(); 2].map(|()| self.rng.usize(..choices.len().max(1)));
        choices.into_iter().nth(at[0].max(at[1]))
    }

    /// A variable or a part of one, with its type.
    fn place(&mut self, fits: impl Fn(Kind, &str) -> bool) -> Option<(String, String)> {
        let mut places = Vec::new();
        for Entry { mut text, mut ty, kind } in self.visible().collect::<Vec<_>>() {
            while let Some(whole) = ty.take().filter(|_| matches!(kind, Kind::Variable | Kind::Mutable)) {
                if fits(kind, &whole) {
                    places.push((text.clone(), whole.clone()));
                }
                if let Some((container, element)) = types::opened(&whole)
                    && let Some(selector) = self.rng.choice(container.selectors)
                {
                    text += selector;
                    ty = Some(element.to_owned());
                }
            }
        }
        self.pick(places)
    }
}
