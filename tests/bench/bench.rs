//! `cargo bench` prints the tables of docs/performance.md. Words after `--` choose among `table`,
//! `growth`, `class` and `soak`; `alone` leaves out the peers. Any wrong answer ends it.

mod class;
mod growth;
mod measure;
mod soak;
mod table;

fn main() {
    let words: Vec<_> = std::env::args().skip(1).collect();
    let has = |word: &str| words.iter().any(|given| given == word);
    // `cargo test --all-targets` runs this too, without the flag.
    if !has("--bench") {
        return;
    }
    let unchosen = !["table", "growth", "class", "soak"].into_iter().any(has);
    if unchosen || has("table") {
        table::run(!has("alone"));
    }
    if unchosen || has("growth") {
        growth::run();
    }
    if unchosen || has("class") {
        class::run();
    }
    if has("soak") {
        soak::run();
    }
}
