//! `cargo bench` prints the tables of docs/performance.md, which explains the words that may follow
//! `--`. Any wrong answer ends it.

mod cases;
mod checkout;
mod class;
mod growth;
mod measure;
mod repeats;
mod runtimes;
mod serve;
mod soak;
mod table;

use table::{Rivals, Table};

const USUAL_PARTS: [&str; 6] = ["table", "runtimes", "repeats", "growth", "class", "serve"];
const LONG_PARTS: [&str; 2] = ["build", "soak"];

fn main() {
    let words: Vec<_> = std::env::args().skip(1).collect();
    let has = |word: &str| words.iter().any(|given| given == word);
    // `cargo test --all-targets` runs this too, without the flag.
    if !has("--bench") {
        return;
    }
    let none_chosen = !USUAL_PARTS.into_iter().chain(LONG_PARTS).any(has);
    let runs = |part: &str| has(part) || (none_chosen && USUAL_PARTS.contains(&part));
    let revision = words.iter().find_map(|word| word.strip_prefix("against="));
    let rivals = Rivals {
        peers: !has("alone"),
        revision: revision.map(str::to_owned),
    };

    if runs("build") {
        checkout::run(revision);
    }
    if runs("table") {
        cases::run(&Table::start(&rivals));
    }
    if runs("runtimes") {
        runtimes::run(&Table::start(&rivals));
    }
    if runs("repeats") {
        repeats::run(&Table::start(&rivals));
    }
    if runs("growth") {
        growth::run();
    }
    if runs("class") {
        class::run();
    }
    if runs("serve") {
        serve::run();
    }
    if runs("soak") {
        soak::run();
    }
}
