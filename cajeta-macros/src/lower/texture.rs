//! What the library's textures, images and samplers are built on.

use super::{Flow, Lowerer, Tree, scalar_of};
use crate::check::Typed;
use crate::ir::{Access, Op, Operand, Sampling, Scalar, Stmt, TexelRead};
use crate::parse::ast::NodeId;

impl Lowerer {
    fn resource(&mut self, id: NodeId, tree: &Tree) -> Flow<u32> {
        match tree.clone().peeled() {
            Tree::Resource(argument) => Ok(argument),
            Tree::Absent => Err(super::Stop),
            _ => Err(self.refuse(
                id,
                "which texture, image or sampler this is must be known when the kernel is compiled",
                "use each in its own branch of the `if`",
            )),
        }
    }

    pub(super) fn argument_word(&mut self, argument: u32, word: Operand) -> Operand {
        self.op(Scalar::U32, Op::Load(Access::element(self.resources[argument as usize].words, word)))
    }

    pub(super) fn texture_intrinsic(
        &mut self,
        id: NodeId,
        name: &str,
        signature: &Typed,
        arguments: &[Tree],
    ) -> Flow {
        if name == "emulating" {
            self.emulating.1 = true;
            return Ok(Operand::from(self.emulating.0).into());
        }
        let argument = self.resource(id, &arguments[0])?;
        let mut lists = Vec::new();
        for (tree, ty) in arguments.iter().zip(&signature.parameters) {
            let mut list = Vec::new();
            self.scalars(id, tree, ty, &mut list)?;
            lists.push(list);
        }
        let number = |list: &[Operand]| list[0].constant().map_or(0, |number| number.bits as u32);
        let read = match (name, &lists[1..]) {
            ("word", [word]) => return Ok(self.argument_word(argument, word[0]).into()),
            ("specialised", [word]) => {
                return Ok(self.op(Scalar::U32, Op::Specialised { argument, word: number(word) }).into());
            }
            ("elements", []) => {
                return self.buffer_slice(id, argument, signature.result.peeled(), true).map(Tree::reference);
            }
            ("store_texel", [at, texel]) => {
                self.push(Stmt::WriteTexel {
                    argument,
                    at: at.clone(),
                    texel: [0, 1, 2, 3].map(|lane| texel[lane]),
                });
                return Ok(Tree::UNIT);
            }
            ("fetch_texel", [at, level]) => TexelRead::Fetch { at: at.clone(), level: Some(level[0]) },
            ("load_texel", [at]) => TexelRead::Fetch { at: at.clone(), level: None },
            (_, [_, at, rest @ ..]) => {
                let how = match (name, rest) {
                    ("gather_texels", [channel]) => Sampling::Gather { channel: number(channel) as u8 },
                    (_, [dx, dy]) => Sampling::Gradients { dx: dx.clone(), dy: dy.clone() },
                    _ => Sampling::Level(rest[0][0]),
                };
                TexelRead::Sample { sampler: self.resource(id, &arguments[1])?, at: at.clone(), how }
            }
            _ => return Err(self.ill_formed(id)),
        };
        let texel =
            signature.result.lane().and_then(|lane| lane.primitive()).ok_or_else(|| self.ill_formed(id))?;
        let results = [(); 4].map(|()| self.builder.function.new_value(scalar_of(texel)));
        self.push(Stmt::ReadTexel { argument, read, results });
        Ok(Tree::Parts(results.map(|result| Operand::from(result).into()).to_vec()))
    }
}
