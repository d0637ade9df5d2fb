//! The paths in git's index. Git ignores none of them, whatever `.gitignore` says.
//!
//! The format is that of `man gitformat-index`, versions 2 to 4.

/// An entry's times, device, inode, mode, owner and size.
const STATUS_BYTES: usize = 40;
/// SHA-1 and SHA-256. The index does not say which its repository uses.
const HASH_BYTES: [usize; 2] = [20, 32];
const HAS_MORE_FLAGS: u16 = 0x4000;
const NAME_LENGTH: u16 = 0x0fff;

/// Sorted, as git keeps them.
#[derive(Default)]
pub(super) struct Tracked(Vec<Vec<u8>>);

impl Tracked {
    pub(super) fn parse(index: &[u8]) -> Option<Self> {
        HASH_BYTES.into_iter().find_map(|hash_bytes| read_paths(&mut Cursor(index), hash_bytes)).map(Self)
    }

    /// Whether git tracks this file, or anything in this folder.
    pub(super) fn holds(&self, relative: &str) -> bool {
        let first_from = |start: &[u8]| self.0.get(self.0.partition_point(|path| path.as_slice() < start));
        let (file, folder) = (relative.as_bytes(), format!("{relative}/").into_bytes());
        first_from(file).is_some_and(|path| path == file)
            || first_from(&folder).is_some_and(|path| path.starts_with(&folder))
    }
}

fn read_paths(index: &mut Cursor<'_>, hash_bytes: usize) -> Option<Vec<Vec<u8>>> {
    if index.array()? != *b"DIRC" {
        return None;
    }
    let (version, count) = (u32::from_be_bytes(index.array()?), u32::from_be_bytes(index.array()?));
    let mut paths: Vec<Vec<u8>> = Vec::new();
    for _ in 0..count {
        let left_at_start = index.0.len();
        index.take(STATUS_BYTES + hash_bytes)?;
        let flags = u16::from_be_bytes(index.array()?);
        if flags & HAS_MORE_FLAGS != 0 {
            index.take(2)?;
        }
        let path = if version >= 4 {
            // Each path is the one before it, with its end replaced.
            let previous = paths.last().map_or(&[][..], Vec::as_slice);
            [&previous[..previous.len().checked_sub(index.number()?)?], index.name()?].concat()
        } else {
            let name = index.name()?;
            let length = left_at_start - index.0.len();
            index.take(length.next_multiple_of(8) - length)?;
            name.to_vec()
        };
        if path.is_empty() || path.len() != usize::from(flags & NAME_LENGTH) {
            return None;
        }
        paths.push(path);
    }
    Some(paths)
}

struct Cursor<'a>(&'a [u8]);

impl<'a> Cursor<'a> {
    fn take(&mut self, count: usize) -> Option<&'a [u8]> {
        self.0.split_off(..count)
    }

    fn array<const N: usize>(&mut self) -> Option<[u8; N]> {
        self.take(N)?.try_into().ok()
    }

    /// Bytes up to a zero, which is taken too.
    fn name(&mut self) -> Option<&'a [u8]> {
        let length = memchr::memchr(0, self.0)?;
        Some(&self.take(length + 1)?[..length])
    }

    /// Seven bits a byte, in git's own encoding. The top bit says that another byte follows.
    fn number(&mut self) -> Option<usize> {
        let mut number = 0_usize;
        loop {
            let [byte] = self.array()?;
            number |= usize::from(byte & 0x7f);
            if byte & 0x80 == 0 {
                return Some(number);
            }
            number = number.checked_add(1)?.checked_mul(0x80)?;
        }
    }
}
