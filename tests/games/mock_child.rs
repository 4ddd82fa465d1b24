//! The least child that `docs/protocol.md` allows, with none of Tickscope's code. Its argument names a flaw.

use std::fs::File;
use std::io::{self, Read, Write};
use std::net::{Ipv4Addr, TcpStream};
use std::process::Command;
use std::time::Duration;

use serde_json::{Value, json};

struct Counter {
    count: i64,
    by: i64,
}

impl Counter {
    fn view(&self) -> Value {
        json!({"count": self.count})
    }

    fn run(&mut self, steps: &[Value]) -> Value {
        let mut views = Vec::new();
        for held in steps {
            for _ in 0..held["ticks"].as_u64().unwrap_or(0) {
                if held["inputs"][0]["buttons"] == json!(["add"]) {
                    self.count += self.by;
                }
                views.push(self.view());
            }
        }
        json!({"ticks": views.len(), "logs": vec![json!({}); views.len()], "views": views})
    }

    fn answer(&mut self, request: &Value, flaw: &str) -> Value {
        let ok = match request["request"].as_str().unwrap_or_default() {
            "describe" => json!({"games": [{"name": "counter", "buttons": ["add"], "tuning": {"json": {"by": 1}}}]}),
            "create" => {
                self.by = request["setup"]["tuning"]["json"]["by"].as_i64().unwrap_or(0);
                json!({})
            }
            "run" if flaw == "short" => json!({"ticks": 0}),
            "run" => {
                let mut batch = self.run(request["steps"].as_array().map_or(&[], Vec::as_slice));
                if flaw == "columns" && request["gather"]["paths"] != json!([]) {
                    let zeros = vec![[0]; batch["views"].take().as_array().map_or(0, Vec::len)];
                    batch["views"] = json!([]);
                    batch["columns"] = json!([{"values": zeros}]);
                }
                self.count += i64::from(flaw == "batching");
                batch
            }
            "view" => self.view(),
            "draw" if flaw == "scene" => json!({"background": "red"}),
            _ => return json!("unsupported"),
        };
        json!({"ok": ok})
    }
}

fn send(mut stream: &TcpStream, message: &[u8]) -> io::Result<()> {
    stream.write_all(&[&(message.len() as u32).to_le_bytes(), message].concat())
}

fn receive(mut stream: &TcpStream) -> io::Result<Value> {
    let mut length = [0; 4];
    stream.read_exact(&mut length)?;
    Ok(serde_json::from_reader(stream.take(u32::from_le_bytes(length).into()))?)
}

/// It ends by itself, in case the debugger fails to end it.
fn linger() {
    std::thread::sleep(Duration::from_secs(300));
}

/// The lock lasts as long as the process.
fn linger_with_lock(name: &str) -> io::Result<()> {
    let file = File::create(format!("{name}.lock"))?;
    file.lock()?;
    File::create(format!("{name}.ready"))?;
    linger();
    Ok(())
}

fn serve(flaw: &str) -> io::Result<()> {
    let address = std::env::var("TICKSCOPE_CONNECT").map_err(io::Error::other)?;
    let (port, token) = address.split_once(':').unwrap_or_default();
    let mut stream = TcpStream::connect((Ipv4Addr::LOCALHOST, port.parse().map_err(io::Error::other)?))?;
    let hello = match flaw {
        "token" => json!({"protocol": 1, "token": "guessed"}),
        "version" => json!({"protocol": 99, "token": token}),
        _ => json!({"protocol": 1, "token": token}),
    };
    send(&stream, hello.to_string().as_bytes())?;
    let mut counter = Counter { count: 0, by: 0 };
    loop {
        let request = receive(&stream)?;
        match flaw {
            "garbage" => send(&stream, b"<html>")?,
            "oversized" => stream.write_all(&u32::MAX.to_le_bytes())?,
            "timer" if counter.count >= 5 => std::process::exit(1),
            "parent" => {
                Command::new(std::env::current_exe()?).arg("grandchild").spawn()?;
                linger_with_lock(flaw)?;
            }
            _ => send(&stream, counter.answer(&request, flaw).to_string().as_bytes())?,
        }
    }
}

fn main() -> io::Result<()> {
    let flaw = std::env::args().nth(1).unwrap_or_default();
    println!("the mock has started");
    match flaw.as_str() {
        "silent" => linger(),
        "quits" => std::process::exit(3),
        "miscompiles" => {
            eprintln!("src/game.c:12:5: error: expected `;`");
            std::process::exit(1);
        }
        "leaves-a-trace" => drop(File::create("ran")?),
        "grandchild" => linger_with_lock(&flaw)?,
        _ => serve(&flaw)?,
    }
    Ok(())
}
