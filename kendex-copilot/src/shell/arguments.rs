//! A program's arguments, sorted into options and operands.

/// One argument of a program. Each caller expands words in its own way, and so has its own type for the result.
pub(crate) trait AsArgument: Clone {
    fn text(&self) -> &str;

    /// A part of this argument, such as the value in `--name=value`.
    fn part(&self, text: &str) -> Self;
}

impl AsArgument for String {
    fn text(&self) -> &str {
        self
    }

    fn part(&self, text: &str) -> Self {
        text.into()
    }
}

/// Whether `name` is among the names that spaces separate in `list`.
pub(crate) fn lists(list: &str, name: &str) -> bool {
    list.split_ascii_whitespace().any(|listed| listed == name)
}

/// Arguments as `getopt` reads them. Lists of options are written with spaces between them, as in `"-t --target"`.
pub(crate) struct Arguments<A> {
    options: Vec<(String, Option<A>)>,
    pub(crate) operands: Vec<A>,
    /// How many operands come before `--`, if there is one.
    pub(crate) before_dashes: Option<usize>,
}

impl<A: AsArgument> Arguments<A> {
    /// Options may stand anywhere. Those in `valued` take a value.
    pub(crate) fn parse(arguments: &[A], valued: &str) -> Self {
        Self::read(arguments, valued, false)
    }

    /// Options end at the first operand, as for a program that runs another.
    pub(crate) fn parse_leading(arguments: &[A], valued: &str) -> Self {
        Self::read(arguments, valued, true)
    }

    fn read(arguments: &[A], valued: &str, ends_at_operand: bool) -> Self {
        let mut line = Self { options: Vec::new(), operands: Vec::new(), before_dashes: None };
        let mut rest = arguments.iter();
        while let Some(argument) = rest.next() {
            let text = argument.text();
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
                line.options.push((name.into(), value.map(|value| argument.part(value))));
            } else {
                line.read_letters(argument, valued, &mut rest);
            }
        }
        line.operands.extend(rest.cloned());
        line
    }

    /// Short options that share one dash, as in `-rf` or `-sSLofile`.
    fn read_letters(&mut self, argument: &A, valued: &str, rest: &mut std::slice::Iter<'_, A>) {
        const MOST_LETTERS: usize = 64;
        for (index, letter) in argument.text().char_indices().skip(1).take(MOST_LETTERS) {
            let name = format!("-{letter}");
            if lists(valued, &name) {
                let attached = &argument.text()[index + letter.len_utf8()..];
                let value = if attached.is_empty() { rest.next().cloned() } else { Some(argument.part(attached)) };
                return self.options.push((name, value));
            }
            self.options.push((name, None));
        }
    }

    pub(crate) fn has(&self, names: &str) -> bool {
        self.options.iter().any(|(name, _)| lists(names, name))
    }

    pub(crate) fn option_names(self) -> Vec<String> {
        self.options.into_iter().map(|(name, _)| name).collect()
    }

    /// Whether each option is in one of these lists.
    pub(super) fn has_only(&self, known: &[&str]) -> bool {
        self.options.iter().all(|(name, _)| known.iter().any(|names| lists(names, name)))
    }

    pub(crate) fn values<'a>(&'a self, names: &'a str) -> impl Iterator<Item = &'a A> {
        self.options.iter().filter(|(name, _)| lists(names, name)).filter_map(|(_, value)| value.as_ref())
    }

    /// The value that counts where an option is given twice: the last.
    pub(crate) fn value<'a>(&'a self, names: &'a str) -> Option<&'a A> {
        self.values(names).last()
    }

    pub(crate) fn operands_after(&self, count: usize) -> &[A] {
        self.operands.get(count..).unwrap_or_default()
    }
}
