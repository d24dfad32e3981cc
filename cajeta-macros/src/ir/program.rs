//! Questions about a whole program.

use super::*;

impl Program {
    /// The callees in order, and then the entry.
    pub fn all_functions(&self) -> impl Iterator<Item = &Function> {
        self.functions.iter().chain([&self.entry])
    }

    pub fn all_functions_mut(&mut self) -> impl Iterator<Item = &mut Function> {
        self.functions.iter_mut().chain([&mut self.entry])
    }

    /// For each callee, whether a launch can reach it.
    pub fn reachable(&self) -> Vec<bool> {
        let mut seen = vec![false; self.functions.len()];
        let mark = |function: &Function, seen: &mut Vec<bool>| {
            walk(&function.body, &mut |stmt| {
                if let Stmt::Call { function, .. } = stmt {
                    seen[function.0 as usize] = true;
                }
            });
        };
        mark(&self.entry, &mut seen);
        for (at, function) in self.functions.iter().enumerate().rev() {
            if seen[at] {
                mark(function, &mut seen);
            }
        }
        seen
    }

    /// The functions that a launch can reach, the entry last.
    pub fn reached(&self) -> impl Iterator<Item = &Function> {
        let reachable = self.reachable().into_iter().chain([true]);
        self.all_functions().zip(reachable).filter_map(|(function, reachable)| reachable.then_some(function))
    }

    pub fn space(&self, memory: MemoryId) -> &Space {
        &self.memories[memory.0 as usize].space
    }

    pub fn new_memory(&mut self, name: &str, space: Space) -> MemoryId {
        self.memories.push(Memory { name: name.to_owned(), space });
        MemoryId(self.memories.len() as u32 - 1)
    }

    /// Whether nothing writes it during a launch.
    pub fn is_read_only(&self, memory: MemoryId) -> bool {
        match *self.space(memory) {
            Space::Words { .. } | Space::Constant(_) => true,
            Space::Buffer { argument, .. } => {
                self.arguments[argument as usize].kind == ArgumentKind::Buffer { writable: false }
            }
            Space::Private { .. } | Space::Shared { .. } => false,
        }
    }

    pub fn is_private(&self, memory: MemoryId) -> bool {
        matches!(self.space(memory), Space::Private { .. })
    }

    /// Whether it is to a fixed word of the kernel's parameters, which is always there to read.
    pub fn is_fixed_parameter(&self, access: &Access) -> bool {
        matches!(self.space(access.memory), Space::Words { .. }) && access.index.constant().is_some()
    }

    pub fn is_image(&self, argument: u32) -> bool {
        matches!(self.arguments[argument as usize].kind, ArgumentKind::Image { .. })
    }
}
