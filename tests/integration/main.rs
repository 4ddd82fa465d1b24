//! The programs as their users run them. One binary, to keep linking short.

mod bad_input;
mod children;
mod commands;
mod earned_passes;
mod faults;
mod kept_work;
mod levels;
mod library;
mod links;
mod map_art;
mod map_rules;
mod markers;
mod other_games;
mod platformer;
mod racer;
mod relay;
mod release_1;
mod release_2;
mod replay_only;
mod reports;
mod sdk_recordings;
mod standard_rules;
mod traces;
mod why;

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Once;

use serde_json::Value;
use tempfile::TempDir;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// A program in a folder of its own, with the samples copied in.
struct Shell {
    program: PathBuf,
    folder: TempDir,
}

struct Ran {
    code: i32,
    out: String,
    err: String,
}

/// With a drive, which a cross build's path lacks.
fn tickscope() -> PathBuf {
    std::path::absolute(env!("CARGO_BIN_EXE_tickscope")).unwrap()
}

/// Wine starts its desktop from the first program run, whose pipes would then never close.
fn start_once_without_pipes() {
    static STARTED: Once = Once::new();
    STARTED.call_once(|| {
        Command::new(tickscope()).arg("--version").stdout(Stdio::null()).stderr(Stdio::null()).status().unwrap();
    });
}

fn example(name: &str) -> PathBuf {
    let folder = tickscope().with_file_name("examples");
    let program = folder.join(name).with_extension(std::env::consts::EXE_EXTENSION);
    assert!(program.exists(), "run `cargo build --examples` first, as a plain `cargo test` does");
    program
}

fn released(name: &str) -> PathBuf {
    Path::new(ROOT).join("tests/released/1").join(name)
}

#[track_caller]
fn assert_says(text: impl ToString, words: &str) {
    let text = text.to_string();
    assert!(text.contains(words), "`{words}` is not in: {text}");
}

impl Shell {
    fn new() -> Self {
        start_once_without_pipes();
        let folder = tempfile::Builder::new().prefix("é and space").tempdir().unwrap();
        let shell = Self { program: tickscope(), folder };
        for (name, copy) in [("ladder-top.ticks", "ladder.ticks"), ("unfair-loot.ticks", "loot.ticks")] {
            std::fs::copy(Path::new(ROOT).join("sample-sessions").join(name), shell.path(copy)).unwrap();
        }
        shell
    }

    fn with_example(self, name: &str) -> Self {
        Self { program: example(name), ..self }
    }

    /// Writes the project `NAME.ron`, which runs the program.
    fn write_project(&self, name: &str, program: &Path, argument: &str) {
        self.write(&format!("{name}.ron"), format!("(run: [{program:?}, {argument:?}])"));
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), content).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    /// Copies in files that release 1 saved.
    fn with_released(self, names: &[&str]) -> Self {
        for name in names {
            self.write(name, std::fs::read(released(name)).unwrap());
        }
        self
    }

    /// The one result of `verify`.
    #[track_caller]
    fn verdict(&self, code: i32, words: &str) -> Value {
        self.json(code, &format!("verify {words}"), &[])["results"][0].take()
    }

    /// `words` is split at spaces; each of `whole` is one argument.
    fn command(&self, words: &str, whole: &[&str]) -> Command {
        let mut command = Command::new(&self.program);
        command.current_dir(self.folder.path()).args(words.split_whitespace()).args(whole);
        command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
        command
    }

    fn run(&self, words: &str, whole: &[&str]) -> Ran {
        let output = self.command(words, whole).output().unwrap();
        Ran {
            code: output.status.code().unwrap(),
            out: String::from_utf8(output.stdout).unwrap(),
            err: String::from_utf8(output.stderr).unwrap(),
        }
    }

    #[track_caller]
    fn ok(&self, words: &str, whole: &[&str]) -> String {
        let ran = self.run(words, whole);
        assert_eq!(ran.code, 0, "{words}: {}{}", ran.out, ran.err);
        ran.out
    }

    #[track_caller]
    fn json(&self, code: i32, words: &str, whole: &[&str]) -> Value {
        let ran = self.run(&format!("{words} --json"), whole);
        assert_eq!(ran.code, code, "{words}: {}{}", ran.out, ran.err);
        serde_json::from_str(&ran.out).unwrap()
    }

    /// Records `script` to `run.ticks`.
    #[track_caller]
    fn record(&self, script: &str, flags: &str) {
        self.write("inputs.txt", script);
        self.ok(&format!("run --inputs inputs.txt -o run.ticks {flags}"), &[]);
    }

    #[track_caller]
    fn hits(&self, file: &str, condition: &str) -> Vec<[u64; 2]> {
        let ran = self.run(&format!("find {file} --json"), &[condition]);
        assert!(ran.code < 2, "{}", ran.err);
        let found: Value = serde_json::from_str(&ran.out).unwrap();
        found["hits"]
            .as_array()
            .unwrap()
            .iter()
            .map(|hit| ["from", "to"].map(|end| hit[end].as_u64().unwrap()))
            .collect()
    }

    #[track_caller]
    fn refuses(&self, words: &str, whole: &[&str], told: &[&str]) {
        let ran = self.run(words, whole);
        assert!(ran.code == 2, "{words} gave {}: {}", ran.code, ran.err);
        assert!(told.iter().all(|part| ran.err.contains(part)), "{words} gave {}: {}", ran.code, ran.err);
    }
}
