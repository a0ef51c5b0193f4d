//! Checks LMDB's file with ordinary reads. LMDB trusts its map, so a page that is missing or garbled would end the
//! process with a signal.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;

use roaring::RoaringTreemap;

use crate::model::{Error, ErrorKind, Result};

const WORD: usize = size_of::<usize>();
const PAGE_HEADER: usize = WORD + 8;
const NODE_HEADER: usize = 8;
const TREE_BYTES: usize = 8 + 5 * WORD;
/// In a meta page: the tree of free pages, the tree of tables, the last page's number, the transaction's.
const META_TREES: usize = PAGE_HEADER + 8 + 2 * WORD;
const META_BYTES: usize = META_TREES + 2 * TREE_BYTES + 2 * WORD;
const MAGIC: u64 = 0xBEEF_C0DE;
const NO_PAGE: u64 = usize::MAX as u64;
const MOST_BYTES: u64 = 1 << 40;

const BRANCH: u64 = 1;
const LEAF: u64 = 2;
const OVERFLOW: u64 = 4;
const META: u64 = 8;
const NODE_OVERFLOWS: u64 = 1;
const NODE_IS_TABLE: u64 = 2;

fn garbled() -> Error {
    Error::corrupt("a page of data.mdb is garbled")
}

fn cut_short() -> Error {
    Error::corrupt("data.mdb is cut short")
}

fn ensure(holds: bool) -> Result<()> {
    if holds { Ok(()) } else { Err(garbled()) }
}

/// The number of `width` bytes at `at`, in the machine's byte order.
fn number(bytes: &[u8], at: usize, width: usize) -> Result<u64> {
    let digits = bytes.get(at..at + width).ok_or_else(garbled)?.iter();
    let push = |sum: u64, digit: &u8| sum << 8 | u64::from(*digit);
    Ok(if cfg!(target_endian = "little") { digits.rev().fold(0, push) } else { digits.fold(0, push) })
}

fn read(mut file: &File, at: u64, length: usize) -> Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(length.min(1 << 16));
    file.seek(SeekFrom::Start(at))?;
    file.take(length as u64).read_to_end(&mut bytes)?;
    if bytes.len() == length { Ok(bytes) } else { Err(cut_short()) }
}

/// The data file as of its newest commit.
pub struct Pages {
    file: File,
    meta: Vec<u8>,
    page_bytes: u64,
    last: u64,
    length: u64,
}

#[derive(Clone, Copy, PartialEq)]
enum Holds {
    FreePages,
    Tables,
    Records,
}

#[derive(Default)]
struct Walk {
    /// Each page, its height above the leaves, and its tree.
    queue: VecDeque<(u64, u64, usize)>,
    /// Each tree, and how many of its entries have yet to be met.
    trees: Vec<(Holds, u64)>,
    seen: RoaringTreemap,
}

impl Walk {
    fn add_tree(&mut self, record: &[u8], holds: Holds) -> Result<()> {
        let (depth, root) = (number(record, 6, 2)?, number(record, 8 + 4 * WORD, WORD)?);
        ensure(holds == Holds::FreePages || number(record, 4, 2)? == 0)?;
        if root != NO_PAGE {
            self.queue.push_back((root, depth.checked_sub(1).ok_or_else(garbled)?, self.trees.len()));
        }
        self.trees.push((holds, number(record, 8 + 3 * WORD, WORD)?));
        Ok(())
    }
}

impl Pages {
    /// Reads and checks the two meta pages, which is all that LMDB touches as it opens.
    pub fn open(path: &Path) -> Result<Self> {
        let file = File::open(path)?;
        let meta_at = |at: u64| {
            let meta = read(&file, at, META_BYTES)?;
            if number(&meta, WORD + 2, 2)? != META || number(&meta, PAGE_HEADER, 4)? != MAGIC {
                return Err(Error::corrupt("data.mdb does not start as a store does"));
            }
            Ok((number(&meta, META_BYTES - WORD, WORD)?, number(&meta, META_TREES, 4)?, meta))
        };
        let first = meta_at(0)?;
        let page_bytes = first.1;
        ensure(page_bytes.is_power_of_two() && (512..=1 << 16).contains(&page_bytes))?;
        let second = meta_at(page_bytes)?;
        // LMDB finds a commit's meta page by the parity of its number.
        ensure(second.1 == page_bytes && first.0 % 2 == 0 && (second.0 % 2 == 1 || second.0 == 0))?;
        let meta = first.max(second).2;
        let last = number(&meta, META_BYTES - 2 * WORD, WORD)?;
        ensure(last < MOST_BYTES / page_bytes)?;
        Ok(Self { length: file.metadata()?.len(), file, meta, page_bytes, last })
    }

    pub fn page_bytes(&self) -> usize {
        self.page_bytes as usize
    }

    /// Checks up to `most` pages, from the roots down. The caller holds a read transaction, so that none is reused.
    pub fn check(path: &Path, most: usize) -> Result<()> {
        match Self::open(path)?.walk(most) {
            // A meta page can be read just as another process writes it.
            Err(error) if error.kind() == ErrorKind::Corrupt => Self::open(path)?.walk(most),
            checked => checked,
        }
    }

    fn walk(&self, most: usize) -> Result<()> {
        // A sound file can end early too, if its last pages are free. Only the whole walk can tell.
        let most = if self.length < (self.last + 1) * self.page_bytes { usize::MAX } else { most };
        let mut walk = Walk::default();
        walk.add_tree(&self.meta[META_TREES + TREE_BYTES..], Holds::Tables)?;
        walk.add_tree(&self.meta[META_TREES..], Holds::FreePages)?;
        for _ in 0..most {
            let Some((page, height, tree)) = walk.queue.pop_front() else {
                return ensure(walk.trees.iter().all(|(_, unmet)| *unmet == 0));
            };
            self.visit(&mut walk, page, height, tree)?;
        }
        Ok(())
    }

    /// Each page has one use.
    fn claim(&self, walk: &mut Walk, first: u64, count: u64) -> Result<()> {
        ensure(first >= 2 && first <= self.last && count <= self.last + 1 - first)?;
        ensure(walk.seen.insert_range(first..first + count) == count)
    }

    fn visit(&self, walk: &mut Walk, at: u64, height: u64, tree: usize) -> Result<()> {
        self.claim(walk, at, 1)?;
        let page = read(&self.file, at * self.page_bytes, self.page_bytes())?;
        let (lower, upper) = (number(&page, WORD + 4, 2)? as usize, number(&page, WORD + 6, 2)? as usize);
        ensure(number(&page, 0, WORD)? == at && number(&page, WORD + 2, 2)? == if height > 0 { BRANCH } else { LEAF })?;
        ensure(PAGE_HEADER < lower && lower <= upper && upper <= page.len())?;
        for slot in (PAGE_HEADER..lower).step_by(2) {
            let start = number(&page, slot, 2)? as usize;
            let node = page.get(start..).filter(|_| start >= upper).ok_or_else(garbled)?;
            let (size, flags) = (number(node, 0, 4)?, number(node, 4, 2)?);
            let value = node.get(NODE_HEADER + number(node, 6, 2)? as usize..).ok_or_else(garbled)?;
            if height > 0 {
                walk.queue.push_back((if WORD > 4 { size | flags << 32 } else { size }, height - 1, tree));
            } else {
                walk.trees[tree].1 = walk.trees[tree].1.checked_sub(1).ok_or_else(garbled)?;
                self.visit_value(walk, walk.trees[tree].0, flags, value, size)?;
            }
        }
        Ok(())
    }

    fn visit_value(&self, walk: &mut Walk, holds: Holds, flags: u64, rest: &[u8], size: u64) -> Result<()> {
        let inline = || rest.get(..size as usize).ok_or_else(garbled);
        match (holds, flags) {
            (Holds::Tables, NODE_IS_TABLE) => walk.add_tree(inline()?, Holds::Records),
            (Holds::FreePages, 0) => self.claim_free(walk, inline()?),
            (_, 0) => inline().map(drop),
            (_, NODE_OVERFLOWS) => {
                let first = number(rest, 0, WORD)?;
                ensure(first <= self.last)?;
                let at = first * self.page_bytes;
                let header = read(&self.file, at, PAGE_HEADER)?;
                let count = number(&header, WORD + 4, 4)?;
                ensure(number(&header, 0, WORD)? == first && number(&header, WORD + 2, 2)? == OVERFLOW)?;
                ensure(PAGE_HEADER as u64 + size <= count * self.page_bytes)?;
                self.claim(walk, first, count)?;
                if at + count * self.page_bytes > self.length {
                    return Err(cut_short());
                }
                if holds == Holds::FreePages {
                    self.claim_free(walk, &read(&self.file, at + PAGE_HEADER as u64, size as usize)?)?;
                }
                Ok(())
            }
            _ => Err(garbled()),
        }
    }

    /// A garbled list of free pages would have the next write land on pages in use.
    fn claim_free(&self, walk: &mut Walk, list: &[u8]) -> Result<()> {
        (1..=number(list, 0, WORD)? as usize)
            .try_for_each(|index| self.claim(walk, number(list, index * WORD, WORD)?, 1))
    }
}
