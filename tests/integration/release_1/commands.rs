//! `commands.json` holds release 1's flags, and its exit status and the form of its JSON for a series of commands.

use serde_json::Value;

use crate::{Shell, released};

fn pinned() -> Value {
    serde_json::from_slice(&std::fs::read(released("commands.json")).unwrap()).unwrap()
}

/// Every key of `form` is there, with a value of the same type. A list's first element stands for all.
#[track_caller]
pub fn assert_form(value: &Value, form: &Value, place: &str) {
    // Release 1 too knew a process's memory only on Linux.
    if form.is_null() || (place.ends_with(".grown_bytes") && !cfg!(target_os = "linux")) {
        return;
    }
    assert_eq!(std::mem::discriminant(value), std::mem::discriminant(form), "{place} is {value}");
    for (key, form) in form.as_object().into_iter().flatten() {
        let value = value.get(key).unwrap_or_else(|| panic!("{place} has no `{key}`"));
        assert_form(value, form, &format!("{place}.{key}"));
    }
    if let Some(form) = form.get(0) {
        assert_form(&value[0], form, &format!("{place}[0]"));
    }
}

#[test]
fn every_flag_is_still_there() {
    let shell = Shell::new();
    for (command, flags) in pinned()["flags"].as_object().unwrap() {
        let help = shell.ok(&format!("{command} -h"), &[]);
        let listed: Vec<_> =
            help.lines().flat_map(|line| line.split([' ', ',']).filter(|word| !word.is_empty()).take(2)).collect();
        for flag in flags.as_array().unwrap() {
            assert!(listed.contains(&flag.as_str().unwrap()), "`{command}` has lost {flag}");
        }
    }
}

#[test]
fn every_command_keeps_its_exit_status_and_json() {
    let shell = Shell::new().with_released(&["ladder-bug.ticks", "every-chunk.ticks"]);
    let pinned = pinned();
    for (name, text) in pinned["files"].as_object().unwrap() {
        shell.write(name, text.as_str().unwrap());
    }
    for run in pinned["runs"].as_array().unwrap() {
        let command = run["command"].as_str().unwrap();
        let ran = shell.run(command, &[]);
        assert_eq!(ran.code, run["exit"], "{command}: {}", ran.err);
        if let Some(form) = run.get("json") {
            let json: Value = serde_json::from_str(&ran.out).unwrap();
            assert_form(&json, form, command);
            assert_eq!(json["results"][0]["status"], run["status"], "{command}");
        }
    }
}
