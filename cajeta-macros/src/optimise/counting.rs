//! Turns `while` loops that only count into `For`, which is known to end and whose counter has a range.

use crate::ir::*;

/// A loop on constants is run here for at most this many rounds.
const MAX_ROUNDS: u32 = 1024;
/// A loop that may wrap around is written twice, up to this many statements.
const MAX_COPIED: usize = 400;

/// The result shares names until it is simplified. Gives whether it changed anything.
pub fn count_loops(function: &mut Function, program: &Program, callees: &[Effects]) -> bool {
    let mut body = std::mem::take(&mut function.body);
    let mut changed = false;
    rewrite(&mut body, &mut |stmt, out| {
        let mut code = Code::new(function);
        let counted = While::of(&stmt).and_then(|found| {
            found
                .with_constant_rounds(out, &mut code)
                .or_else(|| found.with_unit_step(program, callees, &mut code))
        });
        changed |= counted.is_some();
        out.extend(if counted.is_some() { code.block } else { vec![stmt] });
    });
    function.body = body;
    changed
}

/// A loop that starts by testing a variable, which every round sets exactly once.
struct While<'a> {
    label: Label,
    /// Only computes. The test comes next.
    header: &'a [Stmt],
    rest: &'a [Stmt],
    condition: Operand,
    /// The condition's value while the loop goes on.
    stays_if: bool,
    variable: VariableId,
    /// The variable's value in this round, and in the next.
    now: Value,
    next: Operand,
    ops: Map<Value, &'a Op>,
    assigned: Vec<VariableId>,
}

impl<'a> While<'a> {
    fn of(stmt: &'a Stmt) -> Option<Self> {
        let Stmt::Loop { label, body } = stmt else { return None };
        let test = body.iter().position(|stmt| !matches!(stmt, Stmt::Let(..)))?;
        let Stmt::If { condition, accept, reject } = &body[test] else { return None };
        let stays_if = match (&accept[..], &reject[..]) {
            ([], [Stmt::Break(target)]) if target == label => true,
            ([Stmt::Break(target)], []) if target == label => false,
            _ => return None,
        };
        let (header, rest, assigned) = (&body[..test], &body[test + 1..], assigned(body));
        let (now, variable) = header.iter().find_map(|stmt| match *stmt {
            Stmt::Let(now, Op::Get(variable)) if assigned.contains(&variable) => Some((now, variable)),
            _ => None,
        })?;
        let next = rest.iter().take_while(|stmt| !stmt.continues(*label)).find_map(|stmt| match *stmt {
            Stmt::Set(set, next) if set == variable => Some(next),
            _ => None,
        })?;
        let ops = body
            .iter()
            .filter_map(|stmt| if let Stmt::Let(value, op) = stmt { Some((*value, op)) } else { None });
        let (label, condition, ops) = (*label, *condition, ops.collect());
        let once = assigned.iter().filter(|&&set| set == variable).count() == 1;
        once.then_some(Self { label, header, rest, condition, stays_if, variable, now, next, ops, assigned })
    }

    /// What each round adds to the variable, if that is constant.
    fn step(&self) -> Option<i128> {
        let signed = |step: Constant| {
            if step.scalar.bits() == 32 { (step.bits as i32).into() } else { (step.bits as i64).into() }
        };
        match **self.ops.get(&self.next.value()?)? {
            Op::Binary(op, Operand::Value(now), Operand::Constant(step))
                if now == self.now && step.scalar.is_integer() =>
            {
                let step: i128 = signed(step);
                (op == Binary::Add).then_some(step).or((op == Binary::Sub).then_some(-step))
            }
            _ => None,
        }
    }

    /// Integers only: the device might round a float otherwise.
    fn evaluate(&self, operand: Operand, now: Constant, function: &Function, depth: u32) -> Option<Constant> {
        let Operand::Value(value) = operand else { return operand.constant() };
        let scalar = function.scalar_of(operand);
        if scalar.is_float() || depth > 4 {
            return None;
        }
        if value == self.now {
            return Some(now);
        }
        let mut op = (*self.ops.get(&value)?).clone();
        op.operands_mut(&mut |part| {
            *part = self.evaluate(*part, now, function, depth + 1).map_or(*part, Into::into)
        });
        fold(&op, scalar)
    }

    fn with_constant_rounds(&self, before: &[Stmt], code: &mut Code) -> Option<()> {
        let sets = |stmt: &Stmt| matches!(stmt, Stmt::Set(set, _) if *set == self.variable);
        let &Stmt::Set(_, Operand::Constant(start)) = before.iter().rfind(|stmt| stmt.contains(&sets))?
        else {
            return None;
        };
        let (mut now, mut rounds) = (start, 0);
        while self.evaluate(self.condition, now, code.function, 0)? == self.stays_if.into() {
            now = self.evaluate(self.next, now, code.function, 0)?;
            rounds = Some(rounds + 1).filter(|&rounds| rounds <= MAX_ROUNDS)?;
        }
        self.write(0u32.into(), rounds.into(), false, code, |code, round| {
            let step = Constant::integer(start.scalar, self.step()?);
            let round = code.cast(start.scalar, round);
            Some(code.scale_add(round, step, start))
        });
        Some(())
    }

    fn with_unit_step(&self, program: &Program, callees: &[Effects], code: &mut Code) -> Option<()> {
        let Op::Binary(op @ (Binary::Lt | Binary::Le), a, b) = **self.ops.get(&self.condition.value()?)?
        else {
            return None;
        };
        let (low, high, inclusive) =
            if self.stays_if { (a, b, op == Binary::Le) } else { (b, a, op == Binary::Lt) };
        let rises = match self.step()? {
            1 if low == self.now.into() => true,
            -1 if high == self.now.into() => false,
            _ => return None,
        };
        let bound = if rises { high } else { low };
        // An inclusive test against the type's last value never fails, and the variable wraps around.
        let scalar = code.function.scalar_of(bound);
        let last = Constant::integer(scalar, if rises { scalar.limits().1 } else { scalar.limits().0 });
        let may_wrap = inclusive && bound.constant().is_none_or(|bound| bound == last);
        let has_other_exit = self.rest.iter().any(|stmt| stmt.breaks(self.label))
            || Stmt::Loop { label: self.label, body: self.rest.to_vec() }.escapes();
        let ends_by_fault = may_wrap && Effects::of_block(self.rest, program, callees).faults;
        if changing(self.header, &self.assigned, program).contains(&bound)
            || (inclusive && has_other_exit)
            || (ends_by_fault && size(self.rest) > MAX_COPIED)
        {
            return None;
        }
        code.block.extend_from_slice(self.header);
        let sum = code.binary(Binary::Add, low, high);
        self.write(low, high, inclusive, code, |code, counter| {
            Some(if rises { counter } else { code.binary(Binary::Sub, sum, counter) })
        });
        // Without a fault to end it, such a loop would run for ever, and that is not kept.
        if ends_by_fault {
            let wraps = code.binary(Binary::Eq, bound, last);
            let onwards =
                code.nested(|code| self.write(0u32.into(), u32::MAX.into(), true, code, |_, _| None));
            code.when(wraps, onwards);
        }
        Some(())
    }

    /// `value` gives the variable from the counter, where there is a formula.
    fn write(
        &self,
        start: Operand,
        end: Operand,
        inclusive: bool,
        code: &mut Code,
        value: impl FnOnce(&mut Code, Operand) -> Option<Operand>,
    ) {
        let counter = code.function.new_value(code.function.scalar_of(start));
        let body = code.nested(|code| {
            let value = value(code, counter.into());
            code.block.extend(value.map(|value| Stmt::Set(self.variable, value)));
            code.block.extend(self.header.iter().chain(self.rest).cloned());
        });
        code.push(Stmt::For { label: self.label, counter, start, end, inclusive, body });
    }
}
