use std::io;

use kendex_copilot::guard::{Decision, DecisionRule, Guard, HookOutput, Verdict};
use kendex_copilot::{Error, ErrorCode};
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::random::seeded;
use crate::samples::damaged;

fn guard(phase: &str, tool: &str, arguments: Value) -> Guard {
    Guard::new(phase, json!({"sessionId": "s", "toolName": tool, "toolArgs": arguments}).to_string().as_bytes())
}

fn said(output: &HookOutput, key: &str) -> String {
    serde_json::from_str::<Value>(&output.stdout).unwrap()[key].as_str().unwrap().into()
}

fn deny(reason: &str) -> Verdict {
    Verdict::Deny { reason: reason.into() }
}

#[track_caller]
fn assert_fails_closed(output: &HookOutput) {
    assert_eq!((output.exit_code, said(output, "permissionDecision").as_str()), (2, "deny"));
    assert_eq!(said(output, "permissionDecisionReason"), output.stderr.trim_end());
}

#[test]
fn the_worst_verdict_wins() {
    let guard = guard("pre", "bash", json!({"command": "a", "cmd": "b"}));
    let ask = Verdict::Ask { reason: "sure?".into() };
    assert_eq!(guard.decide(&[Verdict::Allow, Verdict::Pass]), HookOutput::default());
    assert_eq!(said(&guard.decide(&[Verdict::Allow, Verdict::Allow]), "permissionDecision"), "allow");
    assert_eq!(said(&guard.decide(&[ask.clone(), Verdict::Pass]), "permissionDecision"), "ask");
    let output = guard.decide(&[ask, deny("first"), deny("second")]);
    assert_eq!((output.exit_code, said(&output, "permissionDecisionReason").as_str()), (0, "first"));
}

#[test]
fn a_call_with_no_targets_is_not_allowed_by_default_and_can_be_judged_whole() {
    let guard = guard("pre", "notes-erase", json!({}));
    assert_eq!(guard.decide(&[]), HookOutput::default());
    assert_eq!(said(&guard.decide(&[deny("no")]), "permissionDecision"), "deny");
}

#[test]
fn what_cannot_be_judged_is_denied_without_its_values() {
    for tool in ["bash", "create", "edit", "apply_patch", "web_fetch"] {
        let reason =
            said(&guard("pre", tool, json!({"odd": "secret"})).decide(&[Verdict::Allow]), "permissionDecisionReason");
        assert!(reason.contains("odd") && !reason.contains("secret"), "{reason}");
    }
    let guard = guard("pre", "web_fetch", json!({"url": (0..65).map(|n| n.to_string()).collect::<Vec<_>>()}));
    assert!(guard.targets().is_empty());
    assert!(said(&guard.decide(&[]), "permissionDecisionReason").contains("more than 64"));
}

#[test]
fn failures_before_a_call_exit_2() {
    let shell = guard("pre", "bash", json!({"command": "ls"}));
    assert_fails_closed(&shell.decide(&[]));
    assert_fails_closed(&shell.judge(|_| Err(Error::new(ErrorCode::Internal, "broke"))));
    assert_fails_closed(&guard("pre", "notes-erase", json!({})).fail("broke"));
    assert_fails_closed(&guard("pre", "notes-erase", json!("{\"cut")).decide(&[]));
    assert_fails_closed(&guard("during", "view", json!({"path": "a"})).decide(&[Verdict::Pass]));
    assert_fails_closed(&Guard::new("pre", b"").decide(&[Verdict::Allow]));
    assert_fails_closed(&Guard::from_reader("pre", io::repeat(b' ')).decide(&[]));
}

#[test]
fn failures_after_a_call_or_on_low_impact_tools_are_silent() {
    assert_eq!(Guard::new("post", b"{").decide(&[]), HookOutput::default());
    assert_eq!(guard("post", "bash", json!({})).decide(&[]), HookOutput::default());
    assert_eq!(Guard::new("pre", br#"{"toolName": "view"}"#).decide(&[]), HookOutput::default());
    for tool in ["view", "grep", "task"] {
        assert_eq!(guard("pre", tool, json!({"path": "a"})).fail("broke"), HookOutput::default());
    }
}

#[test]
fn a_failure_on_one_read_does_not_silence_the_denial_of_another() {
    let output = guard("pre", "grep", json!({"paths": ["a", ".env"]})).judge(|target| {
        if target.value == ".env" { Ok(deny("secret")) } else { Err(Error::new(ErrorCode::Internal, "broke")) }
    });
    assert_eq!(said(&output, "permissionDecisionReason"), "secret");
}

#[test]
fn a_denial_after_the_call_withholds_its_result() {
    let guard = guard("post", "bash", json!({"command": "env"}));
    assert!(guard.targets().is_empty());
    assert_eq!(guard.decide(&[deny("a key")]).stdout, "{\"decision\":\"block\",\"reason\":\"a key\"}\n");
}

#[test]
fn an_objection_is_also_in_the_form_that_vs_code_reads() {
    let input = json!({"tool_name": "run_in_terminal", "tool_input": {"command": "a"}, "tool_use_id": "1"});
    let guard = Guard::new("pre", input.to_string().as_bytes());
    for (verdict, word) in [(deny("no"), "deny"), (Verdict::Ask { reason: "no".into() }, "ask")] {
        let answer: Value = serde_json::from_str(&guard.decide(&[verdict]).stdout).unwrap();
        let nested =
            json!({"hookEventName": "PreToolUse", "permissionDecision": word, "permissionDecisionReason": "no"});
        assert_eq!((&answer["permissionDecision"], &answer["hookSpecificOutput"]), (&json!(word), &nested));
    }
}

#[test]
fn a_decision_says_which_rule_and_target_decided() {
    let record = |decision: Decision| {
        let stops = matches!(decision.verdict, Verdict::Deny { .. });
        assert_eq!(stops, !decision.output.stdout.is_empty());
        (decision.rule, stops, decision.target.map(|target| target.value))
    };
    let shell = guard("pre", "bash", json!({"command": "a", "cmd": "b"}));
    let many = guard("pre", "view", json!({"path": (0..65).map(|n| n.to_string()).collect::<Vec<_>>()}));
    let read = guard("pre", "view", json!({"path": "a"}));
    let broken = |_: &_| Err(Error::new(ErrorCode::Internal, "broke"));
    for (decision, rule, stops, target) in [
        (shell.decision(&[Verdict::Pass, deny("no")]), DecisionRule::Policy, true, Some("b")),
        (shell.decision(&[Verdict::Pass, Verdict::Pass, deny("no")]), DecisionRule::Policy, true, None),
        (shell.decision(&[Verdict::Pass]), DecisionRule::MissingVerdict, true, None),
        (shell.decision_on_failure("broke"), DecisionRule::PolicyFailed, true, None),
        (read.decision_by(broken), DecisionRule::PolicyFailed, false, None),
        (many.decision(&[]), DecisionRule::TooManyTargets, true, None),
        (guard("pre", "bash", json!({})).decision(&[]), DecisionRule::NoTarget, true, None),
        (guard("pre", "task", json!({})).decision(&[]), DecisionRule::NothingToJudge, false, None),
        (Guard::new("pre", b"{").decision(&[]), DecisionRule::BadInput, true, None),
    ] {
        assert_eq!(record(decision), (rule, stops, target.map(String::from)));
    }
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn no_damage_lets_a_high_impact_call_past_a_policy_that_denies_all(input in damaged("hook-payloads")) {
        let guard = Guard::new("pre", &input);
        let output = guard.judge(|_| Ok(deny("no")));
        let tool = serde_json::from_slice::<Value>(&input).map(|sent| sent["toolName"].clone());
        if tool.is_ok_and(|tool| ["bash", "create", "edit", "apply_patch"].iter().any(|name| tool == *name)) {
            prop_assert_eq!(said(&output, "permissionDecision"), "deny");
        }
        prop_assert_eq!(Guard::new("post", &input).decide(&[]), HookOutput::default());
    }
}
