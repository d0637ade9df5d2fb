//! One start of a program, with its expanded arguments.

use super::argument::Argument;
use super::scene::Scene;
use crate::shell::{Arguments, lists, program_name};

pub(super) struct Call<'a> {
    pub(super) program: &'a Argument,
    /// Without its folder and `.exe`, in lower case.
    pub(super) name: String,
    pub(super) arguments: &'a [Argument],
    pub(super) scene: &'a Scene<'a>,
    /// Where it runs. A wrapper or an option may make that another folder than the shell's.
    pub(super) folder: Argument,
    /// What it reads on standard input, if that is known.
    pub(super) input: Option<&'a [Argument]>,
}

impl<'a> Call<'a> {
    pub(super) fn new(
        words: &'a [Argument],
        scene: &'a Scene<'a>,
        folder: Argument,
        input: Option<&'a [Argument]>,
    ) -> Option<Self> {
        let (program, arguments) = words.split_first()?;
        Some(Self { program, name: program_name(&program.text), arguments, scene, folder, input })
    }

    pub(super) fn is(&self, names: &str) -> bool {
        lists(names, &self.name)
    }

    pub(super) fn line(&self, valued: &str) -> Arguments<Argument> {
        Arguments::parse(self.arguments, valued)
    }

    /// An argument as a path from the folder in which the whole line starts.
    pub(super) fn path(&self, argument: &Argument) -> Argument {
        self.folder.join(&self.scene.shell.as_path(argument))
    }

    /// The same call in the folder that an option names.
    pub(super) fn moved_to<'b>(&self, folders: impl IntoIterator<Item = &'b Argument>) -> Self {
        let folder = folders.into_iter().fold(self.folder.clone(), |from, to| from.join(&self.scene.shell.as_path(to)));
        Self { folder, name: self.name.clone(), ..*self }
    }

    pub(super) fn input_text(&self) -> Option<Argument> {
        self.input.map(|lines| Argument::joined(lines, "\n"))
    }
}
