//! A workspace's findings as a change to those that a binding has already.
//!
//! A keystroke changes one stretch of them, and to send the others again would be half of its cost.

use serde::Serialize;

use super::argument::{Argument, Arguments, Held};
use super::success;
use crate::{Diagnostic, Result, Workspace};

/// What Python and Node call for `Workspace.diagnostics`. Its one argument, `known`, is the `serial` of an earlier answer.
pub(super) const OPERATION: &str = "Workspace.diagnostics.splice";

/// The findings of the last answer.
#[derive(Debug, Default)]
pub(super) struct Sent {
    serial: u32,
    findings: Vec<Diagnostic>,
}

/// The findings are the first `head` of the known ones, then `between`, then the last `tail` of the known ones.
#[derive(Serialize)]
struct Splice<'a> {
    serial: u32,
    head: usize,
    between: &'a [Diagnostic],
    tail: usize,
}

pub(super) fn run(mut arguments: Arguments<'_>, sent: &mut Sent) -> Result<String> {
    let mut workspace: Held<'_, Workspace> = Argument::take_receiver(&mut arguments)?;
    let known: Option<u32> = Argument::take(&mut arguments, "known")?;
    arguments.finish()?;
    let findings = workspace.diagnostics()?;

    // Of two calls that overlap, the second does not know the answer to the first.
    let before = if known == Some(sent.serial) { &sent.findings[..] } else { &[] };
    let head = equal_pairs(before.iter().zip(&findings));
    let tail = equal_pairs(before[head..].iter().rev().zip(findings[head..].iter().rev()));
    let serial = sent.serial.wrapping_add(1);
    let answer = success(Splice { serial, head, between: &findings[head..findings.len() - tail], tail })?;
    *sent = Sent { serial, findings };
    Ok(answer)
}

fn equal_pairs<'a>(pairs: impl Iterator<Item = (&'a Diagnostic, &'a Diagnostic)>) -> usize {
    pairs.take_while(|(one, other)| one == other).count()
}
