//! Replaces parts of a program by other parts of the corpus, or by lines of `fragments.txt`.

use std::collections::HashMap;
use std::sync::LazyLock;

use fastrand::Rng;

use super::corpus::{Corpus, Item};
use super::sites::Kind;

/// Around each limit on nesting, and far past them all.
const DEPTHS: [usize; 8] = [3, 12, 30, 60, 120, 390, 1000, 3000];

static FRAGMENTS: LazyLock<HashMap<Kind, Vec<&str>>> = LazyLock::new(|| {
    let sections = include_str!("fragments.txt").split("\n== ").skip(1);
    let sections = sections.map(|section| section.split_once('\n').expect("a heading"));
    let fragments = |lines: &'static str| lines.lines().flat_map(|line| line.split(" ¦ ")).collect();
    sections.map(|(kind, lines)| (kind, fragments(lines.trim_end()))).collect()
});

/// The items of a program, one of which has been changed in a few places.
pub fn mutant(corpus: &Corpus, seed: u64) -> Vec<String> {
    let mut rng = Rng::with_seed(seed);
    let program = corpus.program(corpus.kernels[rng.usize(..corpus.kernels.len())]);
    let victim = program[if rng.bool() { 0 } else { rng.usize(..program.len()) }];
    let mut mutator = Mutator { corpus, victim: &corpus.items[victim], rng };
    let text = |&at: &usize| if at == victim { mutator.mutated() } else { corpus.items[at].text.clone() };
    program.iter().rev().map(text).collect()
}

struct Mutator<'a> {
    corpus: &'a Corpus,
    victim: &'a Item,
    rng: Rng,
}

impl<'a> Mutator<'a> {
    fn mutated(&mut self) -> String {
        let (mut text, sites) = (self.victim.text.clone(), &self.victim.sites.0);
        let count = [1, 1, 1, 1, 2, 2, 4][self.rng.usize(..7)];
        let mut chosen: Vec<_> = (0..count).map(|_| self.site(sites)).collect();
        // From the end, so that the ranges before stay true.
        chosen.sort_by_key(|(_, range)| std::cmp::Reverse(range.end));
        let mut intact = text.len();
        for (kind, range) in chosen {
            if range.end <= intact {
                intact = range.start;
                let replacement = self.replacement(kind, &text[range.clone()]);
                text.replace_range(range.clone(), &format!(" {replacement} "));
            }
        }
        text
    }

    /// Names are most of the sites, and a change to one mostly ends at "not found".
    fn site<'s, T>(&mut self, sites: &'s [(Kind, T)]) -> &'s (Kind, T) {
        let draws = [(); 2].map(|()| &sites[self.rng.usize(..sites.len())]);
        draws[usize::from(draws[0].0 == "name")]
    }

    fn replacement(&mut self, kind: Kind, old: &str) -> String {
        match self.rng.u8(..20) {
            0..8 if kind == "method" => self.builtin().to_owned(),
            0..5 => self.part_of(self.victim, kind).to_owned(),
            5 => {
                let donor = &self.corpus.items[self.rng.usize(..self.corpus.items.len())];
                self.part_of(donor, kind).to_owned()
            }
            6 => self.nested(kind, old),
            _ => self.fragment(kind, old),
        }
    }

    fn builtin(&mut self) -> &'a str {
        self.rng.choice(&self.corpus.builtins).expect("the library has functions")
    }

    fn part_of(&mut self, item: &'a Item, kind: Kind) -> &'a str {
        let parts: Vec<_> = item.sites.0.iter().filter(|(found, _)| *found == kind).collect();
        self.rng.choice(parts).map_or(FRAGMENTS[kind][0], |(_, range)| &item.text[range.clone()])
    }

    fn fragment(&mut self, kind: Kind, old: &str) -> String {
        let fragment = self.rng.choice(&FRAGMENTS[kind]).expect("a fragment");
        self.filled(fragment, old)
    }

    fn filled(&mut self, fragment: &str, old: &str) -> String {
        let mut text = String::new();
        for (at, part) in fragment.split('`').enumerate() {
            text += &match part {
                _ if at % 2 == 0 => part.to_owned(),
                "" => old.to_owned(),
                "builtin" => self.builtin().to_owned(),
                _ => {
                    let kind = *FRAGMENTS.get_key_value(part).expect("a kind of site").0;
                    let own = self.part_of(self.victim, kind);
                    if self.rng.u8(..3) == 0 { self.fragment(kind, own) } else { own.to_owned() }
                }
            };
        }
        text
    }

    /// One fragment, many times around `old`.
    fn nested(&mut self, kind: Kind, old: &str) -> String {
        let wrappers: Vec<_> = FRAGMENTS[kind].iter().filter(|it| it.matches("``").count() == 1).collect();
        let Some(wrapper) = self.rng.choice(wrappers) else { return self.fragment(kind, old) };
        let filled = self.filled(wrapper, "\0");
        let (before, after) = filled.split_once('\0').expect("the wrapper has a hole");
        let depth = DEPTHS[self.rng.usize(..DEPTHS.len())].min(1 + 100_000 / filled.len());
        [before.repeat(depth), after.repeat(depth)].join(old)
    }
}
