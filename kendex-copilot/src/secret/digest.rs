//! Digests that show a change, and from which no secret can be guessed.
//!
//! A plain hash of a short password gives it away to anyone who tries a list of words. So a digest has two halves. The
//! public one is of the content without its secrets. The private one is of the exact content, under a key that the state
//! does not hold. It is written `PUBLIC` for content without secrets, `PUBLIC+KEY.PRIVATE` where `KEY` names the key, and
//! `PUBLIC+` where a part could not be taken in.

use sha2::{Digest as _, Sha256};

/// Of each half, so that nobody can make two contents with one digest.
const DIGEST_BYTES: usize = 16;
/// Enough to tell two keys apart, and too little to find one by.
const KEY_NAME_BYTES: usize = 2;

type Hash = [u8; 32];

/// One piece of content, such as a file.
#[derive(Clone, Copy)]
pub(crate) struct Piece {
    public: Hash,
    exact: Hash,
}

impl std::fmt::Debug for Piece {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Piece")
    }
}

impl Piece {
    pub(crate) fn new(exact: &[u8], without_secrets: &[u8]) -> Self {
        let public = Sha256::digest(without_secrets).into();
        let is_same = std::ptr::eq(exact, without_secrets) || exact == without_secrets;
        Self { public, exact: if is_same { public } else { Sha256::digest(exact).into() } }
    }

    pub(crate) fn has_secret(&self) -> bool {
        self.public != self.exact
    }
}

/// The digest of several named pieces.
#[derive(Default)]
pub(crate) struct Digest {
    public: Sha256,
    exact: Sha256,
    has_secret: bool,
    has_gap: bool,
    has_pieces: bool,
}

impl Digest {
    /// None stands for a piece that could not be read.
    pub(crate) fn add(&mut self, name: &str, piece: Option<Piece>) {
        self.has_pieces = true;
        let Some(piece) = piece else { return self.has_gap = true };
        for (hash, content) in [(&mut self.public, piece.public), (&mut self.exact, piece.exact)] {
            hash.update(name.len().to_string());
            hash.update([b":", name.as_bytes(), &content].concat());
        }
        self.has_secret |= piece.has_secret();
    }

    /// None if nothing was added.
    pub(crate) fn finish(self, key: Option<&str>) -> Option<String> {
        let public = self.has_pieces.then(|| hex(&self.public.finalize()[..DIGEST_BYTES]))?;
        Some(match key.map(Sha256::digest) {
            _ if !self.has_secret && !self.has_gap => public,
            Some(key) if !self.has_gap => {
                let private = Sha256::new().chain_update(key).chain_update(self.exact.finalize()).finalize();
                format!("{public}+{}.{}", hex(&Sha256::digest(key)[..KEY_NAME_BYTES]), hex(&private[..DIGEST_BYTES]))
            }
            _ => public + "+",
        })
    }
}

/// The half that is the same on every machine.
pub(crate) fn public_half(digest: &str) -> &str {
    digest.split_once('+').map_or(digest, |(public, _)| public)
}

/// Whether two digests are of the same content. None if they cannot tell.
pub(crate) fn are_alike(one: &str, other: &str) -> Option<bool> {
    let key_of = |digest: &str| Some(digest.split_once('+')?.1.split_once('.')?.0.to_owned());
    let are_whole = !one.contains('+') && !other.contains('+');
    let can_tell =
        are_whole || public_half(one) != public_half(other) || (key_of(one).is_some() && key_of(one) == key_of(other));
    can_tell.then(|| one == other)
}

pub(crate) fn hex(bytes: &[u8]) -> String {
    let digits = bytes.iter().flat_map(|byte| [byte >> 4, byte & 15]);
    digits.filter_map(|digit| char::from_digit(digit.into(), 16)).collect()
}
