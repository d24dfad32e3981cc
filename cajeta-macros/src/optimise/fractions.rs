//! Turns float arithmetic on a thread's coordinate into integer arithmetic, where no step of it rounds.
//!
//! `floor((x + 0.5) * 0.5)` becomes a shift, which shows that neighbouring threads read the same texels.

use crate::ir::*;

/// The coordinates for which this holds. The guard of the interior keeps to them.
pub const MAX_COORDINATE: u32 = 1 << 20;
/// Every whole number up to here is an `f32`.
const MAX_EXACT: f64 = (1 << 24) as f64;
/// The most binary places.
const MAX_PLACES: u32 = 8;

/// `slope * coordinate + intercept`, exactly.
#[derive(Clone, Copy, PartialEq)]
struct Line {
    coordinate: Value,
    slope: f64,
    intercept: f64,
}

impl Line {
    /// How many binary places its values have, if they are all `f32`s.
    fn places(self) -> Option<u32> {
        let reach = self.slope.abs() * 2.0 * f64::from(MAX_COORDINATE) + self.intercept.abs();
        let places = (0..=MAX_PLACES).find(|&places| {
            [self.slope, self.intercept].iter().all(|part| (part * f64::from(1 << places)).fract() == 0.0)
        })?;
        // A falling line could give a zero of either sign.
        (self.slope > 0.0 && reach * f64::from(1 << places) <= MAX_EXACT).then_some(places)
    }

    /// Its value as an `i32` with that many binary places.
    fn fixed(self, places: u32, code: &mut Code) -> Operand {
        let [slope, intercept] =
            [self.slope, self.intercept].map(|part| (part * f64::from(1 << places)) as i32);
        let coordinate = code.cast(Scalar::I32, self.coordinate.into());
        code.scale_add(coordinate, slope, intercept)
    }

    fn floor(self, code: &mut Code) -> Option<Operand> {
        let places = self.places()?;
        let fixed = self.fixed(places, code);
        Some(code.binary(Binary::Shr, fixed, places))
    }
}

/// Gives whether it changed anything.
pub fn make_whole(entry: &mut Function) -> bool {
    let mut body = std::mem::take(&mut entry.body);
    let mut known = Known::default();
    let mut changed = false;
    rewrite(&mut body, &mut |stmt, out| {
        let Stmt::Let(value, op) = stmt else { return out.push(stmt) };
        let mut code = Code::new(entry);
        let whole = known.replace(value, &op, &mut code);
        changed |= whole.is_some();
        code.push(Stmt::Let(value, whole.unwrap_or(op)));
        out.extend(code.block);
    });
    entry.body = body;
    changed
}

#[derive(Default)]
struct Known {
    lines: Map<Operand, Line>,
    /// Values that are the floor of a line.
    floors: Map<Operand, Line>,
}

impl Known {
    fn replace(&mut self, value: Value, op: &Op, code: &mut Code) -> Option<Op> {
        let scalar = code.function.scalar_of(value.into());
        match (op, scalar) {
            (Op::Unary(Unary::Floor, a), _) => {
                let line = *self.lines.get(a)?;
                self.floors.insert(value.into(), line);
                Some(Op::Cast(line.floor(code)?))
            }
            (Op::Cast(a), Scalar::I32 | Scalar::U32) if code.function.scalar_of(*a) == Scalar::F32 => {
                let line = self.floors.get(a).filter(|line| scalar.is_signed() || line.intercept >= 0.0);
                let line = line.or(self.lines.get(a).filter(|line| line.intercept >= 0.0))?;
                Some(Op::Cast(line.floor(code)?))
            }
            (Op::Binary(Binary::Sub, a, b), _)
                if self.floors.get(b).is_some_and(|line| self.lines.get(a) == Some(line)) =>
            {
                let (line, places) = (self.lines[a], self.lines[a].places()?);
                let fixed = line.fixed(places, code);
                let fraction = code.binary(Binary::And, fixed, (1i32 << places) - 1);
                Some(Op::Binary(
                    Binary::Mul,
                    code.cast(Scalar::F32, fraction),
                    0.5f32.powi(places as i32).into(),
                ))
            }
            _ => {
                let line = self.line(value, op, scalar).filter(|line| line.places().is_some())?;
                self.lines.insert(value.into(), line);
                None
            }
        }
    }

    fn line(&self, value: Value, op: &Op, scalar: Scalar) -> Option<Line> {
        match (op, scalar) {
            (Op::Builtin(Builtin::ThreadId(0 | 1)), _) => {
                Some(Line { coordinate: value, slope: 1.0, intercept: 0.0 })
            }
            (Op::Cast(a), Scalar::I32 | Scalar::F32) => self.lines.get(a).copied(),
            (&Op::Binary(op, a, b), Scalar::F32) => {
                let commutes = matches!(op, Binary::Add | Binary::Mul);
                let (a, b) = if commutes && a.constant().is_some() { (b, a) } else { (a, b) };
                let (line, number) = (*self.lines.get(&a)?, b.constant()?.as_float());
                // With few binary places on both sides, nothing below rounds as an `f64`.
                (number * f64::from(1 << MAX_PLACES)).fract().eq(&0.0).then_some(())?;
                let scaled =
                    |by: f64| Line { slope: line.slope * by, intercept: line.intercept * by, ..line };
                match op {
                    Binary::Add => Some(Line { intercept: line.intercept + number, ..line }),
                    Binary::Sub => Some(Line { intercept: line.intercept - number, ..line }),
                    Binary::Mul => Some(scaled(number)),
                    Binary::Div => (number.log2().fract() == 0.0).then(|| scaled(number.recip())),
                    _ => None,
                }
            }
            _ => None,
        }
    }
}
