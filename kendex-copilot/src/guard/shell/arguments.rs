//! A program's arguments after expansion, sorted into options and operands.

use std::rc::Rc;

use super::Selection;

/// One argument, as the program gets it.
#[derive(Debug, Clone, Default)]
pub(super) struct Argument {
    /// What is known only at run time stands in it as it was written, such as `$DIR/a.txt`.
    pub(super) text: String,
    pub(super) certainty: Certainty,
    /// In PowerShell, whether a comma joins it to the argument before it.
    pub(super) continues_list: bool,
}

#[derive(Debug, Clone, Default)]
pub(super) enum Certainty {
    #[default]
    Known,
    /// Part of the text is known only at run time.
    Unknown,
    /// It stands for each path that a `find` selects in the folder that the text names.
    Found(Rc<Selection>),
    /// It stands for some of the paths in the folder that the text names.
    SomewhereBelow,
}

impl Argument {
    pub(super) fn known(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }

    pub(super) fn unknown(text: impl Into<String>) -> Self {
        Self { text: text.into(), certainty: Certainty::Unknown, continues_list: false }
    }

    pub(super) fn is_known(&self) -> bool {
        matches!(self.certainty, Certainty::Known)
    }

    /// Another text that is as certain as this one, such as a part of it.
    pub(super) fn with_text(&self, text: impl Into<String>) -> Self {
        Self { text: text.into(), certainty: self.certainty.clone(), continues_list: false }
    }

    /// The last name of the path.
    pub(super) fn file_name(&self) -> &str {
        self.text.trim_end_matches('/').rsplit('/').next().unwrap_or_default()
    }

    /// `path`, taken from this folder.
    pub(super) fn join(&self, path: &Self) -> Self {
        let has_drive = path.text.as_bytes().get(1) == Some(&b':');
        if self.text.is_empty() || has_drive || path.text.starts_with(['/', '\\', '~', '$']) {
            return path.clone();
        }
        let text = format!("{}/{}", self.text.trim_end_matches('/'), path.text);
        if self.is_known() { path.with_text(text) } else { self.with_text(text) }
    }

    /// Several arguments as one text.
    pub(super) fn joined(arguments: &[Self], separator: &str) -> Self {
        let text = arguments.iter().map(|argument| argument.text.as_str()).collect::<Vec<_>>().join(separator);
        match arguments {
            [only] => only.clone(),
            _ if arguments.iter().all(Self::is_known) => Self::known(text),
            _ => Self::unknown(text),
        }
    }
}

/// Whether `name` is among the names that spaces separate in `list`.
pub(super) fn lists(list: &str, name: &str) -> bool {
    list.split_ascii_whitespace().any(|listed| listed == name)
}

/// Arguments as `getopt` reads them. Lists of options are written with spaces between them, as in `"-t --target"`.
#[derive(Default)]
pub(super) struct CommandLine {
    options: Vec<(String, Option<Argument>)>,
    pub(super) operands: Vec<Argument>,
    /// How many operands come before `--`, if there is one.
    pub(super) before_dashes: Option<usize>,
}

impl CommandLine {
    /// Options may stand anywhere. Those in `valued` take a value.
    pub(super) fn parse(arguments: &[Argument], valued: &str) -> Self {
        Self::read(arguments, valued, false)
    }

    /// Options end at the first operand, as for a program that runs another.
    pub(super) fn parse_leading(arguments: &[Argument], valued: &str) -> Self {
        Self::read(arguments, valued, true)
    }

    fn read(arguments: &[Argument], valued: &str, ends_at_operand: bool) -> Self {
        let mut line = Self::default();
        let mut rest = arguments.iter();
        while let Some(argument) = rest.next() {
            let text = argument.text.as_str();
            if text == "--" {
                line.before_dashes = Some(line.operands.len());
                break;
            } else if !text.starts_with('-') || text == "-" {
                line.operands.push(argument.clone());
                if ends_at_operand {
                    break;
                }
            } else if lists(valued, text) {
                line.options.push((text.into(), rest.next().cloned()));
            } else if text.starts_with("--") {
                let (name, value) = text.split_once('=').map_or((text, None), |(name, value)| (name, Some(value)));
                line.options.push((name.into(), value.map(|value| argument.with_text(value))));
            } else {
                line.read_letters(argument, valued, &mut rest);
            }
        }
        line.operands.extend(rest.cloned());
        line
    }

    /// Short options that share one dash, as in `-rf` or `-sSLofile`.
    fn read_letters(&mut self, argument: &Argument, valued: &str, rest: &mut std::slice::Iter<'_, Argument>) {
        const MOST_LETTERS: usize = 64;
        for (index, letter) in argument.text.char_indices().skip(1).take(MOST_LETTERS) {
            let name = format!("-{letter}");
            if lists(valued, &name) {
                let attached = &argument.text[index + letter.len_utf8()..];
                let value = if attached.is_empty() { rest.next().cloned() } else { Some(argument.with_text(attached)) };
                return self.options.push((name, value));
            }
            self.options.push((name, None));
        }
    }

    pub(super) fn has(&self, names: &str) -> bool {
        self.options.iter().any(|(name, _)| lists(names, name))
    }

    pub(super) fn values<'a>(&'a self, names: &'a str) -> impl Iterator<Item = &'a Argument> {
        self.options.iter().filter(|(name, _)| lists(names, name)).filter_map(|(_, value)| value.as_ref())
    }

    /// The value that counts where an option is given twice: the last.
    pub(super) fn value<'a>(&'a self, names: &'a str) -> Option<&'a Argument> {
        self.values(names).last()
    }

    pub(super) fn operands_after(&self, count: usize) -> &[Argument] {
        self.operands.get(count..).unwrap_or_default()
    }
}
