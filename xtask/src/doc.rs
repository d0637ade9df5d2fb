//! Doc comments, without what only Rust readers can use.

use syn::{Attribute, Expr, ExprLit, Lit};

/// Paragraphs and list items, each on one line.
#[derive(Debug, Clone, Default)]
pub(crate) struct Doc(pub(crate) String);

impl Doc {
    pub(crate) fn of(attributes: &[Attribute]) -> Self {
        let comments = attributes.iter().filter(|attribute| attribute.path().is_ident("doc"));
        let lines = comments.filter_map(|comment| match &comment.meta.require_name_value().ok()?.value {
            Expr::Lit(ExprLit { lit: Lit::Str(line), .. }) => Some(line.value()),
            _ => None,
        });
        let (mut text, mut in_code, mut in_example) = (String::new(), false, false);
        for line in lines {
            let line = line.trim();
            let heading = line.starts_with('#').then(|| line.trim_start_matches(['#', ' ']));
            match heading {
                _ if line.starts_with("```") => in_code = !in_code,
                _ if in_code => {}
                Some("Errors") => in_example = false,
                Some(_) => in_example = true,
                None if in_example || line.starts_with('[') && line.contains("]: ") => {}
                None if line.is_empty() => text += "\n\n",
                None if line.starts_with(['-', '*', '|']) && !text.ends_with('\n') => text += &format!("\n{line}"),
                None if text.is_empty() || text.ends_with('\n') => text += line,
                None => text += &format!(" {line}"),
            }
        }
        let paragraphs: Vec<_> = text.split("\n\n").map(str::trim).filter(|part| !part.is_empty()).collect();
        Self(unlink(&paragraphs.join("\n\n")))
    }

    /// Passes each span of code through `rename`.
    pub(crate) fn rename(&self, rename: impl Fn(&str) -> String) -> Self {
        let parts = self.0.split('`').enumerate();
        Self(
            parts
                .map(|(at, part)| if at % 2 == 1 { rename(part) } else { part.to_owned() })
                .collect::<Vec<_>>()
                .join("`"),
        )
    }

    pub(crate) fn lines(&self, width: usize) -> Vec<String> {
        let options =
            textwrap::Options::new(width).break_words(false).word_splitter(textwrap::WordSplitter::NoHyphenation);
        textwrap::wrap(&self.0, options).into_iter().map(String::from).collect()
    }
}

/// Turns ``[`Name`](target)`` and ``[`Name`]`` into `` `Name` ``.
fn unlink(mut text: &str) -> String {
    let mut plain = String::new();
    while let Some((before, link)) = text.split_once("[`")
        && let Some((name, after)) = link.split_once("`]")
    {
        plain += &format!(
            "{before}`{}`",
            name.trim_start_matches("crate::").trim_start_matches("Self::").replace("::", ".")
        );
        text = after.strip_prefix('(').and_then(|target| target.split_once(')')).map_or(after, |(_, rest)| rest);
    }
    plain + text
}
