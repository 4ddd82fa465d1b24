//! What a page's server and its WebSocket let in. `sdk/js` has the tests with a real browser.

use std::collections::HashMap;
use std::fs;
use std::io::{Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::thread;

use tungstenite::{ClientRequestBuilder, Message};

use super::browser::console_lines;
use super::connection::Connection;
use super::site::Site;
use crate::protocol::Hello;

fn get(site: &Site, path: &str, host: Option<&str>) -> String {
    let address = site.origin().replace("http://", "");
    let mut stream = TcpStream::connect(&address).unwrap();
    write!(stream, "GET {path} HTTP/1.1\r\nHost: {}\r\nConnection: close\r\n\r\n", host.unwrap_or(&address)).unwrap();
    let mut response = String::new();
    stream.read_to_string(&mut response).unwrap();
    response
}

#[test]
fn a_site_serves_its_folder_as_it_was_built_and_nothing_else() {
    let parent = tempfile::tempdir().unwrap();
    let folder = parent.path().join("game");
    fs::create_dir(&folder).unwrap();
    for (name, text) in [("index.html", "front"), ("é b.mjs", "edited"), (".env", "secret"), ("../out.txt", "secret")]
    {
        fs::write(folder.join(name), text).unwrap();
    }
    let site = Site::start(&folder, HashMap::from([(folder.join("é b.mjs"), b"as built".to_vec())])).unwrap();

    assert!(get(&site, "/?level=2", None).ends_with("front"));
    let module = get(&site, "/%C3%A9%20b.mjs", None);
    assert!(module.ends_with("as built") && module.contains("javascript"), "{module}");
    for path in ["/.env", "/../out.txt", "/%2e%2e/out.txt", "/..%5Cout.txt", "/ship.png"] {
        assert!(get(&site, path, None).starts_with("HTTP/1.1 404"), "{path}");
    }
    assert!(get(&site, "/", Some("example.org")).starts_with("HTTP/1.1 403"));
    assert!(site.missing_files().contains(&"ship.png".to_owned()));
}

#[test]
fn only_the_pages_own_origin_may_connect() {
    let greeting_from = |origin: &'static str| {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
        let url = format!("ws://{}", listener.local_addr().unwrap()).parse().unwrap();
        let page = thread::spawn(move || {
            let (mut socket, _) =
                tungstenite::connect(ClientRequestBuilder::new(url).with_header("Origin", origin)).ok()?;
            socket.send(Message::text(r#"{"protocol": 1, "token": "abc"}"#)).ok()
        });
        let connection = Connection::from_page(listener.accept().unwrap().0, "http://127.0.0.1:8000");
        let hello = connection.and_then(|mut connection| connection.receive::<Hello>(1_024, &mut || Ok(())));
        page.join().unwrap();
        hello.ok().map(|hello| hello.token)
    };
    assert_eq!(greeting_from("http://127.0.0.1:8000").as_deref(), Some("abc"));
    assert_eq!(greeting_from("http://127.0.0.1:8001"), None);
}

#[test]
fn a_browsers_log_is_cut_down_to_the_console() {
    let log = "[1:2:0101/1.5:ERROR:dbus/bus.cc:408] Failed to connect\n\
               [1:1:0101/1.6:INFO:CONSOLE:3] \"Uncaught Error: no\", source: http://127.0.0.1:81/js/game.js (3)";
    assert_eq!(console_lines(log, "http://127.0.0.1:81"), "\"Uncaught Error: no\", source: js/game.js (3)");
}
