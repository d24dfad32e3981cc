//! Fetches the texels around a workgroup once, into shared memory, and reads them from there.

use std::collections::BTreeMap;

use super::coarsen::Arrangement;
use super::guard::{Claims, Guard};
use super::polynomial::Polynomial;
use super::symbols::Symbols;
use crate::ir::*;

/// How far reads may reach in all, along one axis or along each of two, where only the launch tells.
const OPEN_REACH: [u32; 2] = [32, 16];
/// Reads that are further apart than this do not share a tile.
const MAX_REACH: i64 = 64;

/// The reads of one texture at small offsets from the thread's own position.
pub struct Tile {
    pub argument: u32,
    /// By the first result of each read, its offsets.
    pub reads: Map<Value, [Polynomial; 2]>,
    /// The least and the greatest offset along each axis.
    low: [Polynomial; 2],
    high: [Polynomial; 2],
    /// The channels that are used.
    pub channels: Vec<usize>,
    claims: Claims,
}

pub fn candidates(
    entry: &Function,
    program: &Program,
    symbols: &Symbols,
    guard: &Guard,
    used: &Set<Value>,
) -> Vec<Tile> {
    let mut tiles = BTreeMap::<_, Tile>::new();
    walk(&entry.body, &mut |stmt| {
        let mut join = || {
            let (argument, at) = symbols.fetch(stmt, entry, program)?;
            let ArgumentKind::Texture { shape: Shape::D2, .. } = program.arguments[argument as usize].kind
            else {
                return None;
            };
            let offset = |axis: usize| {
                let offset = at[axis].clone().plus(&symbols.thread[axis].into(), -1)?;
                (!symbols.follows_thread(&offset)).then_some(offset)
            };
            let offsets = [offset(0)?, offset(1)?];
            let mut claims = Claims::default();
            let mut extremes = |greatest| {
                let mut along = |axis: usize| guard.extreme(&offsets[axis], greatest, symbols, &mut claims);
                Some([along(0)?, along(1)?])
            };
            let (low, high) = (extremes(false)?, extremes(true)?);
            let key = (argument, [&low, &high].map(|ends| ends.each_ref().map(|end| end.with_constant(0))));
            let tile = tiles.entry(key).or_insert_with(|| {
                let (reads, channels, claims) = Default::default();
                Tile { argument, reads, low: low.clone(), high: high.clone(), channels, claims }
            });
            let widened = [0, 1].map(|axis| {
                (
                    tile.low[axis].constant.min(low[axis].constant),
                    tile.high[axis].constant.max(high[axis].constant),
                )
            });
            for (axis, (low, high)) in widened.into_iter().enumerate() {
                (tile.low[axis].constant, tile.high[axis].constant) = (low, high);
            }
            tile.claims.join(claims);
            tile.channels.extend((0..4).filter(|&channel| used.contains(&stmt.results()[channel])));
            tile.channels.sort_unstable();
            tile.channels.dedup();
            tile.reads.insert(stmt.results()[0], offsets)
        };
        join();
    });
    let is_compact = |tile: &Tile| {
        (0..2).all(|axis| {
            tile.span(axis).is_some_and(|span| (0..=MAX_REACH).contains(&span.as_constant().unwrap_or(0)))
        })
    };
    tiles.into_values().filter(is_compact).collect()
}

impl Tile {
    fn span(&self, axis: usize) -> Option<Polynomial> {
        self.high[axis].clone().plus(&self.low[axis], -1)
    }

    /// How many more texels than threads it holds along each axis.
    pub fn reach(&self) -> [u32; 2] {
        let spans = [0, 1].map(|axis| self.span(axis).and_then(|span| span.as_constant()));
        let open = OPEN_REACH[usize::from(spans == [None, None])];
        spans.map(|span| span.map_or(open, |span| span as u32))
    }

    pub fn size(&self, arrangement: &Arrangement) -> [u32; 2] {
        [0, 1].map(|axis| arrangement.covers()[axis] + self.reach()[axis])
    }

    pub fn bytes(&self, arrangement: &Arrangement) -> u32 {
        let [width, height] = self.size(arrangement);
        (4 * width * height * self.channels.len() as u32).next_multiple_of(16)
    }

    /// Sends the reads in `body` to shared memory, which the statements added to `code` fill.
    ///
    /// Texels past the texture's edge are clamped to it. That is what a clamped read asks for, and any
    /// other read has been checked to lie inside.
    pub fn apply(
        &self,
        body: &mut Block,
        arrangement: &Arrangement,
        program: &mut Program,
        symbols: &Symbols,
        guard: &mut Guard,
        code: &mut Code,
    ) {
        guard.add(self.claims.clone());
        for axis in 0..2 {
            let slack = self
                .span(axis)
                .and_then(|span| Polynomial::from(i64::from(self.reach()[axis])).plus(&span, -1));
            guard.require_at_least_zero(slack.unwrap_or((-1).into()));
        }
        let ArgumentKind::Texture { texel: scalar, .. } = program.arguments[self.argument as usize].kind
        else {
            return;
        };
        let [width, height] = self.size(arrangement);
        let (texels, channels) = (width * height, self.channels.len() as u32);
        let memory =
            program.new_memory("tile", Space::Shared { scalar, len: texels * channels, atomic: false });
        let slot = |code: &mut Code, texel: Operand, channel: u32| {
            Access::element(memory, code.binary(Binary::Add, texel, channel * texels))
        };

        let words = program.new_memory("size", Space::Words { argument: self.argument });
        let bounds = [0, 1].map(|axis| {
            let low = self.low[axis].write(Scalar::U32, code);
            let size = code.op(Scalar::I32, Op::Load(Access::element(words, (axis as u32).into())));
            (code.binary(Binary::Add, symbols.edges[axis][0], low), code.binary(Binary::Sub, size, 1i32))
        });
        let (lane, lanes) = (code.builtin(Builtin::LocalIndex), arrangement.lanes());
        let mut stores = Vec::new();
        for round in 0..texels.div_ceil(lanes) {
            let texel = code.binary(Binary::Add, lane, round * lanes);
            let within = [code.binary(Binary::Rem, texel, width), code.binary(Binary::Div, texel, width)];
            let at = within.into_iter().zip(bounds).map(|(within, (first, last))| {
                let position = code.binary(Binary::Add, first, within);
                let position = code.cast(Scalar::I32, position);
                let position = code.binary(Binary::Max, position, 0i32);
                let position = code.binary(Binary::Min, position, last);
                code.cast(Scalar::U32, position)
            });
            let read = TexelRead::Fetch { at: at.collect(), level: Some(0u32.into()) };
            let results = [(); 4].map(|()| code.function.new_value(scalar));
            code.push(Stmt::ReadTexel { argument: self.argument, read, results });
            // All fetches are under way before the first store waits for one.
            stores.extend(code.nested(|code| {
                let store = code.nested(|code| {
                    for (at, &channel) in (0..).zip(&self.channels) {
                        let slot = slot(code, texel, at);
                        code.push(Stmt::Store(slot, results[channel].into()));
                    }
                });
                let inside = code.binary(Binary::Lt, texel, texels);
                code.when(inside, store);
            }));
        }
        code.block.extend(stores);

        rewrite(body, &mut |stmt, out| {
            let Some(offsets) = stmt.results().first().and_then(|first| self.reads.get(first)) else {
                return out.push(stmt);
            };
            out.extend(code.nested(|code| {
                let [column, row] = [0, 1].map(|axis| code.builtin(Builtin::LocalId(axis)));
                let own = code.scale_add(row, width, column);
                let [across, down] = [0, 1].map(|axis| {
                    let [offset, low] =
                        [&offsets[axis], &self.low[axis]].map(|part| part.write(Scalar::U32, code));
                    code.binary(Binary::Sub, offset, low)
                });
                let shift = code.scale_add(down, width, across);
                let texel = code.binary(Binary::Add, own, shift);
                for (at, &channel) in (0..).zip(&self.channels) {
                    let slot = slot(code, texel, at);
                    code.push(Stmt::Let(stmt.results()[channel], Op::Load(slot)));
                }
            }));
        });
    }
}
