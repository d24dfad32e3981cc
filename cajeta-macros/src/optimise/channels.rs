//! Stores zero to the channels that an image's format lacks, so that nothing is computed for them.

use crate::ir::*;

pub fn drop_missing(program: &mut Program) {
    let arguments = program.arguments.clone();
    for function in program.all_functions_mut() {
        rewrite(&mut function.body, &mut |mut stmt, out| {
            if let Stmt::WriteTexel { argument, texel, .. } = &mut stmt
                && let ArgumentKind::Image { format, texel: scalar, .. } = &arguments[*argument as usize].kind
            {
                // Each channel has its letter in the name, before the type: `Rg16Float`.
                let letters = format.split(['U', 'S', 'F']).next().unwrap_or(format);
                let channels = letters.chars().filter(char::is_ascii_alphabetic).count();
                texel[channels.min(4)..].fill(Constant::zero(*scalar).into());
            }
            out.push(stmt);
        });
    }
}
