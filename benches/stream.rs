//! The stream decoder beside `serde_json::Value`, on the recorded streams, and the memory that it needs.

use std::alloc::{GlobalAlloc, Layout, System};
use std::error::Error;
use std::hint::black_box;
use std::path::Path;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};
use std::{fs, iter};

use kendex_copilot::headless::StreamDecoder;

const CHUNK: usize = 64 << 10;

/// Counts only while `PEAK` is not zero, so that the timed runs do not pay for it.
struct Counting;
static LIVE: AtomicUsize = AtomicUsize::new(0);
static PEAK: AtomicUsize = AtomicUsize::new(0);

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[expect(unsafe_code, reason = "an allocator cannot be written without it")]
// SAFETY: every call goes to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(layout.size(), 0);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        count(0, layout.size());
        unsafe { System.dealloc(pointer, layout) }
    }

    unsafe fn realloc(&self, pointer: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        count(size, layout.size());
        unsafe { System.realloc(pointer, layout, size) }
    }
}

fn count(added: usize, freed: usize) {
    if PEAK.load(Relaxed) > 0 {
        PEAK.fetch_max(LIVE.fetch_add(added, Relaxed) + added - freed, Relaxed);
        LIVE.fetch_sub(freed, Relaxed);
    }
}

fn decode<'a>(chunks: impl Iterator<Item = &'a [u8]>) -> usize {
    let mut decoder = StreamDecoder::new();
    chunks.map(|chunk| black_box(decoder.feed(chunk).expect("a chunk is small")).len()).sum()
}

fn parse(stream: &str) -> usize {
    stream.lines().filter_map(|line| black_box(serde_json::from_str::<serde_json::Value>(line)).ok()).count()
}

fn timed(work: impl FnOnce() -> usize) -> Duration {
    let start = Instant::now();
    black_box(work());
    start.elapsed()
}

fn peak_kib(work: impl FnOnce() -> usize) -> usize {
    PEAK.store(1, Relaxed);
    work();
    PEAK.swap(0, Relaxed) >> 10
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut samples = String::new();
    for entry in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/samples/streams"))? {
        samples += &fs::read_to_string(entry?.path())?;
    }
    let stream = samples.repeat(100);
    let chunks = || stream.as_bytes().chunks(CHUNK);
    let lines = parse(&stream);
    assert_eq!(decode(chunks()), lines);

    let (mut ours, mut theirs) = (Duration::MAX, Duration::MAX);
    for _ in 0..21 {
        ours = ours.min(timed(|| decode(chunks())));
        theirs = theirs.min(timed(|| parse(&stream)));
    }
    println!("{lines} lines, {} KiB, in chunks of {} KiB; best of 21", stream.len() >> 10, CHUNK >> 10);
    println!("StreamDecoder      {ours:.1?} ({:.2}x)", ours.div_duration_f64(theirs));
    println!("serde_json::Value  {theirs:.1?}");
    for times in [1, 10] {
        let peak = peak_kib(|| decode(iter::repeat_with(chunks).take(times).flatten()));
        println!("peak heap, {times} x that stream: {peak} KiB");
    }
    let endless = vec![b'x'; CHUNK];
    println!("peak heap, one line of 4 GiB: {} KiB", peak_kib(|| decode(iter::repeat_n(&endless[..], 1 << 16))));
    Ok(())
}
