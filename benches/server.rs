//! A load run on loopback: 64 connections search for a minute beside a writer, against the library on the same cores.

#[allow(dead_code)]
mod support;

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use fastrand::Rng;
use serde_json::{Value, json};
use truenorth::{CallerKind, Document, Import, Store};

use support::Vocabulary;

const PASSAGES: usize = 100_000;
const DECLARED: usize = 200;
const CONNECTIONS: usize = 64;
const RUN: Duration = Duration::from_secs(60);
const TURN: Duration = Duration::from_secs(2);
const BETWEEN_SAMPLES: Duration = Duration::from_secs(5);
const BETWEEN_WRITES: Duration = Duration::from_millis(100);

/// As bare as a client can be, since it shares the server's cores. Any status but 200 ends the run.
struct Connection {
    stream: BufReader<TcpStream>,
    head: String,
    body: Vec<u8>,
}

impl Connection {
    fn open(address: &str, route: &str, token: &str) -> Self {
        let stream = TcpStream::connect(address).unwrap();
        stream.set_nodelay(true).unwrap();
        let head = format!("POST /v1/{route} HTTP/1.1\r\nHost: {address}\r\nAuthorization: Bearer {token}");
        Self { stream: BufReader::new(stream), head, body: Vec::new() }
    }

    fn post(&mut self, arguments: &Value) -> &[u8] {
        let body = arguments.to_string();
        let request = format!("{}\r\nContent-Length: {}\r\n\r\n{body}", self.head, body.len());
        self.stream.get_mut().write_all(request.as_bytes()).unwrap();
        let mut head = String::new();
        while self.stream.read_line(&mut head).unwrap() > "\r\n".len() {}
        let length = head.lines().find_map(|line| line.strip_prefix("content-length: ")).expect(&head);
        self.body.resize(length.parse().unwrap(), 0);
        self.stream.read_exact(&mut self.body).unwrap();
        assert!(head.starts_with("HTTP/1.1 200"), "{head}{}", String::from_utf8_lossy(&self.body));
        &self.body
    }
}

struct Server(std::process::Child);

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.0.kill();
    }
}

/// Runs `searchers` threads for `length`, beside `write` if there is one. Prints and returns the searches a second.
fn measure<Searcher: FnMut(&str)>(
    name: &str,
    length: Duration,
    (searchers, searcher): (usize, &(impl Fn() -> Searcher + Sync)),
    queries: &[String],
    mut write: Option<&mut dyn FnMut()>,
) -> f64 {
    let (began, mut writes) = (Instant::now(), 0);
    let search = |n: usize| {
        let (mut search, mut times) = (searcher(), Vec::new());
        for query in queries.iter().cycle().skip(n * queries.len() / searchers) {
            let start = Instant::now();
            if start > began + length {
                break;
            }
            search(query);
            times.push(start.elapsed());
        }
        times
    };
    let mut times: Vec<Duration> = std::thread::scope(|scope| {
        let running: Vec<_> = (0..searchers).map(|n| scope.spawn(move || search(n))).collect();
        while let Some(write) = write.as_mut().filter(|_| began.elapsed() < length) {
            write();
            writes += 1;
            std::thread::sleep((BETWEEN_WRITES * writes).saturating_sub(began.elapsed()));
        }
        running.into_iter().flat_map(|thread| thread.join().unwrap()).collect()
    });
    let rate = times.len() as f64 / began.elapsed().as_secs_f64();
    times.sort();
    let [median, p99] = [50, 99].map(|percent| times[times.len() * percent / 100].as_secs_f64() * 1e3);
    println!(
        "  {name:<24}{rate:>8.0} a second, median {median:.2} ms, p99 {p99:.2} ms; {} searches, {writes} writes",
        times.len()
    );
    rate
}

/// The mebibytes that a process holds, apart from the files that it maps. Only Linux tells.
fn memory(process: u32) -> Option<u64> {
    let status = std::fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix("RssAnon:"))?;
    Some(line.split_whitespace().next()?.parse::<u64>().ok()? >> 10)
}

fn fill(store: &Store, words: &Vocabulary, rng: &mut Rng) {
    let record = |n| {
        let length = rng.usize(60..150);
        format!(
            "{}\n",
            json!({ "id": format!("d{n}"), "title": words.text(rng, 4, 30), "text": words.text(rng, length, 0) })
        )
    };
    let records: String = (0..PASSAGES).map(record).collect();
    let project = store.admin().create_project("main").unwrap();
    project.import(records.as_bytes(), Import::new().collect(true)).unwrap();
    project.declare((0..PASSAGES).step_by(PASSAGES / DECLARED).map(|n| format!("d{n}"))).unwrap();
    project.add_member("reader").unwrap();
    store.compact().unwrap();
}

fn main() {
    if !support::selected("server") {
        return;
    }
    let (directory, words, mut rng) = (tempfile::tempdir().unwrap(), Vocabulary::new(), Rng::with_seed(1));
    let store = Store::open(&directory).unwrap();
    fill(&store, &words, &mut rng);
    let queries: Vec<_> = (0..700).map(|n| words.text(&mut rng, 1 + n % 7, 30)).collect();
    let note = || (format!("note-{}", fastrand::u64(..)), words.text(&mut Rng::new(), 100, 0));
    let [reading, writing] = [("reader", CallerKind::Agent), ("writer", CallerKind::Person)]
        .map(|(name, kind)| store.admin().create_token(name, kind, None).unwrap().token);

    let mut command = Command::new(env!("CARGO_BIN_EXE_truenorth"));
    command.arg("--store").arg(directory.path()).args(["--json", "serve", "--listen", "0", "--no-link"]);
    let mut server = Server(command.stdout(Stdio::piped()).spawn().unwrap());
    let started = BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let started: Value = serde_json::from_str(&started).unwrap();
    let address = started["url"].as_str().unwrap().trim_start_matches("http://");

    let reader = store.agent("reader").unwrap().project("main").unwrap();
    let library =
        (std::thread::available_parallelism().unwrap().get(), &|| |query: &str| drop(reader.search(query).unwrap()));
    let connect = || Connection::open(address, "search", &reading);
    let clients = (CONNECTIONS, &|| {
        let mut connection = connect();
        move |query: &str| {
            assert!(connection.post(&json!({ "query": query, "project": "main" })).starts_with(b"{\"hits\""))
        }
    });
    let mut connection = connect();
    for query in &queries {
        let served: Value =
            serde_json::from_slice(connection.post(&json!({ "query": query, "project": "main" }))).unwrap();
        let ids = reader.search(query).unwrap().hits.into_iter().map(|hit| json!(hit.labels.id));
        assert!(ids.eq(served["hits"].as_array().unwrap().iter().map(|hit| hit["id"].clone())), "{query}");
    }

    println!("\nWith no writer");
    let turn = |_| {
        let embedded = measure("the library", TURN, library, &queries, None);
        measure("the server", TURN, clients, &queries, None) / embedded
    };
    let mut ratios: Vec<_> = (0..5).map(turn).collect();
    ratios.sort_by(f64::total_cmp);
    println!("  At the median, the server does {:.2}x the library's searches", ratios[2]);

    println!("\nBeside ten writes a second");
    let writer = store.person("writer").unwrap();
    let mut put = || {
        let (id, text) = note();
        writer.put(Document::new(id, text).visibility(truenorth::Visibility::Public)).unwrap();
    };
    let before = measure("the library", RUN / 2, library, &queries, Some(&mut put));
    let (mut connection, began, mut held) = (Connection::open(address, "import", &writing), Instant::now(), Vec::new());
    let mut import = || {
        let (id, text) = note();
        connection.post(&json!({ "documents": [{ "id": id, "text": text, "visibility": "public" }] }));
        if began.elapsed() > BETWEEN_SAMPLES * (held.len() as u32 + 1) {
            held.push(memory(server.0.id()).map_or("?".to_owned(), |mebibytes| mebibytes.to_string()));
        }
    };
    let served = measure("the server", RUN, clients, &queries, Some(&mut import));
    let after = measure("the library", RUN / 2, library, &queries, Some(&mut put));
    println!("  The server does {:.2}x the library's searches, with no error", 2.0 * served / (before + after));
    println!("  Its memory in MiB, every five seconds: {}", held.join(" "));
}
