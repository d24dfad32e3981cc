//! Proves that an open loop ends.
//!
//! A variable that gains the same odd amount in every round takes every value of its type. So a round comes
//! in which it equals any fixed bound, and if that round leaves the loop, the loop ends.

use super::*;

/// Whether the `Loop` with this label and body is sure to be left.
pub fn ends(label: Label, body: &[Stmt], program: &Program) -> bool {
    let (assigned, mut ops) = (assigned(body), Map::default());
    walk(body, &mut |stmt| {
        if let Stmt::Let(value, op) = stmt {
            ops.insert(Operand::from(*value), op);
        }
    });
    let mut counters = Set::default();
    for stmt in body.iter().take_while(|stmt| !stmt.continues(label)) {
        if let Stmt::Set(variable, next) = *stmt
            && let Some(&&Op::Binary(Binary::Add | Binary::Sub, now, Operand::Constant(step))) =
                ops.get(&next)
            && ops.get(&now) == Some(&&Op::Get(variable))
            && step.scalar.is_integer()
            && step.bits % 2 == 1
            && assigned.iter().filter(|&&set| set == variable).count() == 1
        {
            counters.extend([now, next]);
        }
    }
    if counters.is_empty() {
        return false;
    }
    let changing = changing(body, &assigned, program);
    ops.iter().any(|(&comparison, op)| {
        let &&Op::Binary(op, a, b) = op else { return false };
        let bound = if counters.contains(&a) { b } else { a };
        let counts = op.compares() && (counters.contains(&a) || counters.contains(&b));
        let at_bound = matches!(op, Binary::Eq | Binary::Le);
        // There are values on both sides of such a bound.
        let is_inner = bound.constant().is_some_and(|bound| {
            let (min, max) = bound.scalar.limits();
            bound.scalar.is_integer() && (min + 1..max).contains(&bound.as_integer())
        });
        let leaves = |verdict| {
            let values = Map::from_iter([(comparison, verdict), (true.into(), true), (false.into(), false)]);
            Round { label, values, variables: Map::default() }.leaves(body) == Some(true)
        };
        counts && !changing.contains(&bound) && (leaves(at_bound) || (is_inner && leaves(!at_bound)))
    })
}

/// The values of `block` that may differ between the rounds of a loop that sets the `assigned` variables.
pub fn changing(block: &[Stmt], assigned: &[VariableId], program: &Program) -> Set<Operand> {
    let mut changing = Set::default();
    walk(block, &mut |stmt| {
        let mut changes = match stmt {
            Stmt::Let(_, Op::Get(variable)) => assigned.contains(variable),
            Stmt::Let(..) => stmt.access().is_some_and(|access| !program.is_read_only(access.memory)),
            _ => true,
        };
        stmt.operands(&mut |part| changes |= changing.contains(part));
        changing.extend(stmt.results().iter().filter(|_| changes).map(|&result| Operand::from(result)));
    });
    changing
}

/// One round, of which some `Bool`s are known.
struct Round {
    label: Label,
    values: Map<Operand, bool>,
    variables: Map<VariableId, bool>,
}

impl Round {
    /// `None` if the round may go on past `block`; otherwise whether it is sure to leave the loop there.
    fn leaves(&mut self, block: &[Stmt]) -> Option<bool> {
        block.iter().find_map(|stmt| {
            match *stmt {
                Stmt::Let(value, ref op) => {
                    self.values.extend(self.verdict(op).map(|known| (value.into(), known)))
                }
                Stmt::Set(variable, value) => match self.values.get(&value) {
                    Some(&known) => _ = self.variables.insert(variable, known),
                    None => _ = self.variables.remove(&variable),
                },
                Stmt::If { condition, ref accept, ref reject } if self.values.contains_key(&condition) => {
                    return self.leaves(if self.values[&condition] { accept } else { reject });
                }
                _ if stmt.continues(self.label) => return Some(false),
                _ if stmt.is_exit() => return Some(true),
                _ => {
                    assigned(std::slice::from_ref(stmt)).iter().for_each(|set| _ = self.variables.remove(set))
                }
            }
            None
        })
    }

    fn verdict(&self, op: &Op) -> Option<bool> {
        let known = |operand| self.values.get(&operand).copied();
        match *op {
            Op::Get(variable) => self.variables.get(&variable).copied(),
            Op::Unary(Unary::Not, a) => known(a).map(|a| !a),
            Op::Binary(op @ (Binary::And | Binary::Or), a, b) => {
                Some(op == Binary::Or).filter(|&decisive| [known(a), known(b)].contains(&Some(decisive)))
            }
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    fn is_proved(repetition: &str) -> bool {
        let kernel = format!(
            "fn k(n: u32, xs: &mut [u32]) {{ let (mut i, mut m) = (xs[0], n); {repetition} xs[0] = i + m; }}"
        );
        let expansion = crate::pipeline::kernel(Default::default(), kernel.parse().unwrap()).to_string();
        assert!(expansion.contains("loops_end : false"), "the portable shader is missing: {expansion}");
        expansion.contains("loops_end : true")
    }

    #[test]
    fn a_counter_that_must_meet_its_bound_ends_a_loop() {
        for repetition in [
            "while i < n && m > 3 { m = m * m; i += 1; }",
            "while i < n && xs[i as usize] != 0 { i += 3; }",
            "loop { m = m * m; i += 1; if m < 3 || i == n { break; } }",
            "loop { m += xs[1]; if i > 100 { return; } i += 1; }",
            "while i != 0 { i -= 1; }",
        ] {
            assert!(is_proved(repetition), "{repetition}");
        }
    }

    #[test]
    fn a_counter_that_can_miss_its_bound_does_not() {
        for repetition in [
            "while i != n { i += 2; }",
            "while i <= n && m > 3 { m = m * m; i += 1; }",
            "while i != m { i += 1; m += xs[1]; }",
            "while i != xs[1] { i += 1; xs[1] += 1; }",
            "while i < n || m > 3 { m = m * m; i += 1; }",
            "while i != n { i += 1; if xs[1] > 3 { i -= 1; } }",
            "loop { i += 1; if xs[1] > 3 { continue; } if i == n { break; } }",
            "loop { if i == n { break; } if xs[1] > 3 { continue; } i += 1; }",
        ] {
            assert!(!is_proved(repetition), "{repetition}");
        }
    }
}
