//! Work on many files at once, with results in the order of the files.

use std::num::NonZero;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::{panic, thread};

/// To start a thread costs about as much as a few small files do.
const ITEMS_PER_THREAD: usize = 16;
/// More than these only wait for the file system.
const MOST_THREADS: usize = 8;

/// `limit` is the caller's bound on threads, its own included.
pub(crate) fn map<'a, T: Sync, R: Send>(
    items: &'a [T],
    limit: Option<u32>,
    work: impl Fn(&'a T) -> R + Sync,
) -> Vec<R> {
    let wanted = (items.len() / ITEMS_PER_THREAD).min(limit.map_or(MOST_THREADS, |limit| limit as usize));
    let count = if wanted > 1 { wanted.min(thread::available_parallelism().map_or(1, NonZero::get)) } else { 1 };
    if count == 1 {
        return items.iter().map(work).collect();
    }
    let next = AtomicUsize::new(0);
    let take_turns = || {
        let turns = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        turns.map_while(|place| Some((place, work(items.get(place)?)))).collect::<Vec<_>>()
    };
    let mut results = thread::scope(|scope| {
        // Where the system gives no more threads, the others do the work.
        let (starting, started) = mpsc::channel::<()>();
        let start = |_| {
            let starting = starting.clone();
            let work = move || {
                drop(starting);
                take_turns()
            };
            thread::Builder::new().spawn_scoped(scope, work).ok()
        };
        let others: Vec<_> = (1..count).filter_map(start).collect();
        // A new thread often queues behind this one on its core. To wait for it lets the system move one of the two.
        drop(starting);
        let _ = started.recv();
        let mut results = take_turns();
        results.extend(
            others.into_iter().flat_map(|other| other.join().unwrap_or_else(|cause| panic::resume_unwind(cause))),
        );
        results
    });
    results.sort_by_key(|(place, _)| *place);
    results.into_iter().map(|(_, result)| result).collect()
}
