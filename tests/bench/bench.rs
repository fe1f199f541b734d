//! `cargo bench` prints the tables of docs/performance.md. Words after `--` choose among `table`,
//! `growth`, `class` and `soak`; `alone` leaves out the peers. Any wrong answer ends it.

mod class;
mod growth;
mod measure;
mod soak;
mod table;

use table::Peers;

fn main() {
    let words: Vec<_> = std::env::args().skip(1).collect();
    let has = |word: &str| words.iter().any(|given| given == word);
    // `cargo test --all-targets` runs this too, without the flag.
    if !has("--bench") {
        return;
    }
    let none_chosen = !["table", "growth", "class", "soak"].into_iter().any(has);
    if none_chosen || has("table") {
        table::run(if has("alone") {
            Peers::Excluded
        } else {
            Peers::Included
        });
    }
    if none_chosen || has("growth") {
        growth::run();
    }
    if none_chosen || has("class") {
        class::run();
    }
    if has("soak") {
        soak::run();
    }
}
