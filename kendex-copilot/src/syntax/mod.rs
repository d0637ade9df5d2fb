//! JSON and frontmatter as one tree of spanned nodes.

pub(crate) mod edit;
pub(crate) mod encoding;
mod fences;
mod fields;
pub(crate) mod frontmatter;
pub(crate) mod json;
pub(crate) mod nested;
mod node;
pub(crate) mod repair;
mod shape;
pub(crate) mod yaml;
mod yaml_cursor;

pub(crate) use fields::{Fields, Meant, Members, misspelt, removal_if_null};
pub(crate) use node::{Checked, Data, Member, Node, gather};
pub(crate) use shape::{Key, Keys, Shape, checked, key};

fn count<const N: usize>(text: &str, marks: &[u8; N]) -> usize {
    marks.iter().map(|mark| memchr::memchr_iter(*mark, text.as_bytes()).count()).sum()
}
