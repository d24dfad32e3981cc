//! Reads and writes a buffer of wide elements two or four words at a time, which drivers do not do unasked.
//!
//! WGSL lets a store to one lane rewrite the others. So a buffer is an array of vectors only if every store
//! to it is one of a run that fills a whole vector.

use super::builder::{Builder, Expr, Term};
use super::memory::{Place, accessed_scalar};
use crate::ir::*;

/// The lanes of the vectors that the buffer `argument` can be an array of, or 1.
pub fn lanes(program: &Program, argument: u32) -> u32 {
    let fit = |&lanes: &u32| {
        let test = Fit { program, argument, lanes };
        program.reached().all(|function| test.block(&function.body, function))
    };
    [4, 2].into_iter().find(fit).unwrap_or(1)
}

/// An access as that of its vector's first lane, and its own lane.
fn locate(access: Access, lanes: u32) -> (Access, usize) {
    let within = access.offset % (4 * lanes);
    (Access { offset: access.offset - within, ..access }, within as usize / 4)
}

struct Fit<'a> {
    program: &'a Program,
    argument: u32,
    lanes: u32,
}

impl Fit<'_> {
    fn block(&self, block: &[Stmt], function: &Function) -> bool {
        // The vectors whose stores have begun, with the lane that each waits for.
        let mut begun = Vec::<(Access, usize)>::new();
        let fits = block.iter().all(|stmt| {
            let own = stmt.access().and_then(|&access| match *self.program.space(access.memory) {
                Space::Buffer { argument, stride } if argument == self.argument => Some((access, stride)),
                _ => None,
            });
            let Some((access, stride)) = own else {
                let mut fits = begun.is_empty() || matches!(stmt, Stmt::Let(..) | Stmt::Store(..));
                stmt.blocks(&mut |inner| fits &= self.block(inner, function));
                return fits;
            };
            let is_lane = stride.is_multiple_of(4 * self.lanes)
                && (access.narrow, access.dynamic_offset) == (None, None)
                && accessed_scalar(stmt, function).is_some_and(|scalar| scalar.bits() == 32);
            is_lane
                && match stmt {
                    Stmt::Let(..) => begun.is_empty(),
                    Stmt::Store(..) => self.continues(&mut begun, access),
                    _ => false,
                }
        });
        fits && begun.is_empty()
    }

    /// Two vectors may be the same one, so each lane has to come to them in the same order.
    fn continues(&self, begun: &mut Vec<(Access, usize)>, access: Access) -> bool {
        let (vector, lane) = locate(access, self.lanes);
        begun.extend((lane == 0).then_some((vector, 0)));
        let next = begun.iter_mut().find(|(_, awaited)| *awaited == lane);
        let continues = next.filter(|(own, _)| *own == vector).map(|(_, awaited)| *awaited += 1).is_some();
        begun.retain(|&(_, awaited)| awaited < self.lanes as usize);
        continues
    }
}

/// The vectors that the current run of statements has touched.
#[derive(Default)]
pub struct Vectors {
    loaded: Map<Access, Expr>,
    begun: Vec<(Access, Vec<Term>)>,
}

impl Vectors {
    pub fn forget_loads(&mut self) {
        self.loaded.clear();
    }
}

impl Builder<'_, '_> {
    pub fn read_lane(&mut self, access: Access, place: &Place) -> Term {
        let (vector, lane) = locate(access, place.storage.lanes);
        let loaded = self.vectors.loaded.get(&vector).copied().unwrap_or_else(|| {
            let pointer = self.pointer(place, 0);
            self.emit(naga::Expression::Load { pointer }, &[])
        });
        self.vectors.loaded.insert(vector, loaded);
        Term::Computed(self.part(loaded, lane as u32), place.storage.scalar)
    }

    /// The store takes place with the vector's last lane.
    pub fn write_lane(&mut self, access: Access, place: &Place, value: Term) {
        let (vector, lane) = locate(access, place.storage.lanes);
        let begun = &mut self.vectors.begun;
        let at = begun.iter().position(|(own, terms)| *own == vector && terms.len() == lane);
        let at = at.unwrap_or_else(|| {
            begun.push((vector, Vec::new()));
            begun.len() - 1
        });
        begun[at].1.push(value);
        if lane + 1 == place.storage.lanes as usize {
            let (_, terms) = begun.remove(at);
            let (pointer, value) = (self.pointer(place, 0), self.vector(&terms));
            self.push(naga::Statement::Store { pointer, value });
        }
    }
}
