//! JSON and frontmatter as one tree of spanned nodes.

pub(crate) mod edit;
mod fields;
pub(crate) mod frontmatter;
pub(crate) mod json;
pub(crate) mod nested;
mod node;
pub(crate) mod repair;
mod shape;
pub(crate) mod yaml;

pub(crate) use fields::{Fields, Members, misspelt};
pub(crate) use node::{Checked, Data, Member, Node};
pub(crate) use shape::{Key, Keys, Shape, checked, key};

fn count<const N: usize>(text: &str, marks: &[u8; N]) -> usize {
    marks.iter().map(|mark| memchr::memchr_iter(*mark, text.as_bytes()).count()).sum()
}
