use kendex_copilot::ErrorCode;
use kendex_copilot::headless::{StreamData, StreamDecoder, StreamEvent};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use serde_json::{Value, json};

use crate::random::seeded;
use crate::samples::{damaged, samples};

fn decode<'a>(chunks: impl IntoIterator<Item = &'a [u8]>) -> Vec<StreamEvent> {
    let mut decoder = StreamDecoder::new();
    let mut events: Vec<_> = chunks.into_iter().flat_map(|chunk| decoder.feed(chunk).unwrap()).collect();
    events.extend(decoder.finish());
    events
}

fn split<'a>(bytes: &'a [u8], cuts: &[Index]) -> Vec<&'a [u8]> {
    let mut places: Vec<_> = cuts.iter().map(|cut| cut.index(bytes.len() + 1)).chain([0, bytes.len()]).collect();
    places.sort_unstable();
    places.windows(2).map(|pair| &bytes[pair[0]..pair[1]]).collect()
}

fn kinds(events: &[StreamEvent]) -> Vec<Value> {
    events.iter().map(|event| json!(event.data)["kind"].take()).collect()
}

#[test]
fn every_sample_decodes_with_nothing_lost() {
    const TYPED: &[&str] = &["user.", "assistant.message", "tool.execution_start", "tool.execution_complete", "result"];
    let samples = samples("streams");
    assert_eq!(samples.len(), 9);
    for (name, bytes) in samples {
        let events = decode(bytes.chunks(1));
        let lines: Vec<_> = str::from_utf8(&bytes).unwrap().lines().collect();
        assert_eq!(events.iter().map(|event| &event.raw).collect::<Vec<_>>(), lines, "{name}");
        for event in events {
            let sent: Value = serde_json::from_str(&event.raw).unwrap();
            let envelope = json!([event.event_type, event.id, event.timestamp, event.agent_id]);
            assert_eq!(envelope, json!([sent["type"], sent["id"], sent["timestamp"], sent["agentId"]]));
            let typed = TYPED.iter().any(|prefix| event.event_type.starts_with(prefix));
            assert!(!(typed && event.data == StreamData::Unknown), "{name}: {}", event.raw);
        }
    }
}

#[test]
fn bad_lines_and_unknown_events_are_kept_as_such() {
    let stream = b"\xef\xbb\xbf{\"type\":\"assistant.idle\"}\r\n\n  \nWarning\n{\"type\":\"new\",\"data\":7}\n[\"a\"]\n{}\n\xff\n\
        {\"type\":\"assistant.message\",\"data\":{\"content\":1}}\n{\"type\":";
    let events = decode([&stream[..]]);
    let expected = ["idle", "malformed", "unknown", "malformed", "malformed", "malformed", "unknown", "malformed"];
    assert_eq!(kinds(&events), expected);
    assert_eq!((events[1].raw.as_str(), events[2].event_type.as_str()), ("Warning", "new"));
}

#[test]
fn the_order_of_keys_does_not_matter() {
    for (name, bytes) in samples("streams") {
        // serde_json sorts the keys, which puts `type` last.
        let sorted = |line| format!("{}\n", serde_json::from_str::<Value>(line).unwrap());
        let resorted: String = str::from_utf8(&bytes).unwrap().lines().map(sorted).collect();
        let data = |bytes| decode([bytes]).into_iter().map(|event| event.data).collect::<Vec<_>>();
        assert_eq!(data(resorted.as_bytes()), data(&bytes[..]), "{name}");
    }
}

#[test]
fn text_cut_inside_a_surrogate_pair_still_decodes() {
    let events =
        decode([&br#"{"type":"assistant.message_delta","data":{"messageId":"m","deltaContent":"a\ud83d"}}"#[..]]);
    assert_eq!(json!(events[0].data)["text"], "a\u{fffd}");
}

#[test]
fn an_endless_line_is_reported_once_and_costs_only_itself() {
    let (mut decoder, chunk) = (StreamDecoder::new(), vec![b'x'; 1 << 20]);
    let mut events: Vec<_> = (0..40).flat_map(|_| decoder.feed(&chunk).unwrap()).collect();
    assert_eq!((events.len(), events[0].raw.len()), (1, 1024));
    events.extend(decoder.feed(b"x\n{\"type\":\"assistant.idle\"}\n").unwrap());
    assert_eq!(kinds(&events), ["malformed", "idle"]);
    assert_eq!(decode([&[chunk.repeat(33), b"\n{\"type\":\"assistant.idle\"}".into()].concat()[..]]), events);
}

#[test]
fn deep_or_wide_arguments_cost_only_their_types() {
    for arguments in ["[".repeat(50_000) + &"]".repeat(50_000), format!("[{}0]", "0,".repeat(250_000))] {
        let line = format!(
            r#"{{"type":"tool.execution_start","data":{{"toolCallId":"c","toolName":"t","arguments":{arguments}}}}}"#
        );
        let events = decode([line.as_bytes()]);
        assert!(events[0].data == StreamData::Unknown && events[0].raw == line);
    }
}

#[test]
fn a_chunk_of_too_many_lines_is_refused() {
    assert_eq!(StreamDecoder::new().feed(&b"x\n".repeat(200_001)).unwrap_err().code, ErrorCode::LimitExceeded);
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn any_split_of_a_sample_gives_the_same_events(
        (_, bytes) in select(samples("streams")),
        cuts in prop::collection::vec(any::<Index>(), 0..60),
    ) {
        prop_assert_eq!(decode(split(&bytes, &cuts)), decode([&bytes[..]]));
    }

    #[test]
    fn damage_loses_no_line_under_any_split(bytes in damaged("streams"), cuts in prop::collection::vec(any::<Index>(), 0..20)) {
        let events = decode(split(&bytes, &cuts));
        let text = String::from_utf8_lossy(&bytes);
        let lines = text.split('\n').map(|line| line.strip_suffix('\r').unwrap_or(line));
        let lines: Vec<_> = lines.filter(|line| !line.trim_ascii().is_empty()).collect();
        prop_assert_eq!(events.iter().map(|event| event.raw.as_str()).collect::<Vec<_>>(), lines);
        prop_assert_eq!(events, decode([&bytes[..]]));
    }
}
