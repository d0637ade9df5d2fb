//! The costly steps of a resolve. A keystroke changes one file, so most of them need not be taken again.

use std::borrow::Cow;
use std::fmt;
use std::path::PathBuf;

use super::reader::{Reader, Step};
use super::{Context, Options, agents, hooks, instructions, read_context, skills};
use crate::Result;

pub(super) struct Steps<'a> {
    pub(super) context: Step<Context<'a>>,
    pub(super) skills: Step<skills::Skills>,
    pub(super) agents: Step<agents::Agents>,
    pub(super) instructions: Step<instructions::Instructions>,
    pub(super) hooks: Step<hooks::Hooks>,
}

impl<'a> Steps<'a> {
    /// `options` has what its `cli_args` set in it.
    pub(super) fn take(reader: &mut Reader<'_>, cwd: PathBuf, options: Cow<'a, Options>) -> Result<Self> {
        let context = reader.step(|reader| read_context(reader, cwd, options)).transpose()?;
        let skills = reader.step(|reader| skills::resolve(&context.result, reader));
        let agents = reader.step(|reader| agents::resolve(&context.result, reader));
        let instructions = reader.step(|reader| instructions::resolve(&context.result, reader));
        let hooks = reader.step(|reader| hooks::resolve(&context.result, reader, &agents.result.hooks));
        Ok(Self { context, skills, agents, instructions, hooks })
    }

    /// Takes again those whose files have changed. None if those of the context have, on which all the others rest.
    pub(super) fn renewed(mut self, reader: &mut Reader<'_>) -> Option<Self> {
        let context = reader.replay(&self.context).then_some(&self.context.result)?;
        let earlier_hooks_of_agents = self.agents.result.hooks.clone();
        reader.renew(&mut self.skills, |reader| skills::resolve(context, reader));
        reader.renew(&mut self.agents, |reader| agents::resolve(context, reader));
        reader.renew(&mut self.instructions, |reader| instructions::resolve(context, reader));
        let hooks_of_agents = &self.agents.result.hooks;
        if *hooks_of_agents != earlier_hooks_of_agents || !reader.replay(&self.hooks) {
            self.hooks = reader.step(|reader| hooks::resolve(context, reader, hooks_of_agents));
        }
        Some(self)
    }
}

/// The context holds the settings, and so secrets.
impl fmt::Debug for Steps<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Steps").finish_non_exhaustive()
    }
}
