//! What the stages report.

use crate::parse::ast::NodeId;

#[derive(Clone, Debug, PartialEq)]
pub struct Diagnostic {
    pub node: NodeId,
    pub message: String,
    /// rustc sees the body too and words this kind of mistake better. Such a message is shown only if
    /// rustc turns out to accept the body.
    pub left_to_rustc: bool,
}

impl Diagnostic {
    pub fn new(node: NodeId, message: impl Into<String>) -> Self {
        Self { node, message: message.into(), left_to_rustc: false }
    }

    pub fn for_rustc(node: NodeId, message: impl Into<String>) -> Self {
        Self { left_to_rustc: true, ..Self::new(node, message) }
    }
}

/// A message followed by what to write instead.
pub fn with_help(problem: impl AsRef<str>, help: impl AsRef<str>) -> String {
    format!("{}\nhelp: {}", problem.as_ref(), help.as_ref())
}
