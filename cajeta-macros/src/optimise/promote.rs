//! Turns a thread's own array into variables, where every index into it is constant.

use crate::ir::*;

/// Gives whether it changed anything.
pub fn promote(program: &mut Program) -> bool {
    promote_from(0, program)
}

/// The same for an entry that shares its callees with another form of itself, which may use their arrays too.
pub fn promote_in_entry(program: &mut Program) -> bool {
    promote_from(program.functions.len(), program)
}

fn promote_from(first_function: usize, program: &mut Program) -> bool {
    // For each array, the one function that uses it; `None` once it is known to stay an array.
    let mut owners = Map::<MemoryId, Option<usize>>::default();
    for (at, function) in program.all_functions().enumerate() {
        walk(&function.body, &mut |stmt| {
            if let Some(access) = stmt.access()
                && program.is_private(access.memory)
            {
                let owner = owners.entry(access.memory).or_insert(Some(at));
                *owner = owner.filter(|&owner| owner == at && access.index.constant().is_some());
            }
        });
    }
    owners.retain(|_, owner| owner.is_some_and(|at| at >= first_function));
    if owners.is_empty() {
        return false;
    }
    for function in program.all_functions_mut() {
        let mut elements = Map::default();
        let mut body = std::mem::take(&mut function.body);
        rewrite(&mut body, &mut |stmt, out| {
            let mut element = |access: Access, like: Operand| {
                let fresh = || function.new_variable(None, function.scalar_of(like));
                *elements.entry((access.memory, access.index)).or_insert_with(fresh)
            };
            out.push(match stmt {
                Stmt::Let(value, Op::Load(access)) if owners.contains_key(&access.memory) => {
                    Stmt::Let(value, Op::Get(element(access, value.into())))
                }
                Stmt::Store(access, value) if owners.contains_key(&access.memory) => {
                    Stmt::Set(element(access, value), value)
                }
                stmt => stmt,
            });
        });
        function.body = body;
    }
    true
}
