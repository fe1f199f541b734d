//! Joining the reports of shards into the report of one whole run.

use std::collections::{BTreeMap, HashSet};
use std::io::{BufReader, Read};
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::older;
use crate::base::model::{CaseResult, Kind, Report, Run, Shard, Verdict, Verification};
use crate::base::{At, Result, Text, clip, decode, overwriting, say, shown, some_names};
use crate::score::conclude;

/// A lone report that is no shard comes back as it is.
pub fn merge(paths: &[PathBuf]) -> Result<Report> {
    let mut reports = paths
        .iter()
        .map(|path| read(path).at(path).map(|report| (path.as_path(), report)));
    let (first_path, first) = reports.next().ok_or_else(say::merge_nothing)??;
    let Some(shard) = first.shard.clone() else {
        return if paths.len() == 1 {
            Ok(first)
        } else {
            Err(say::merge_not_a_shard()).at(first_path)
        };
    };
    let mut shards = BTreeMap::from([(shard.index, (first_path, first))]);
    for next in reports {
        let (path, report) = next?;
        let Shard { index, count, work } = report
            .shard
            .as_ref()
            .ok_or_else(say::merge_not_a_shard)
            .at(path)?;
        if (work, *count) != (&shard.work, shard.count)
            || !is_same_job(&report, &shards[&shard.index].1)
        {
            return Err(say::merge_foreign(shown(first_path))).at(path);
        }
        if let Some((other, _)) = shards.get(index) {
            return Err(say::merge_repeated(index, count, shown(other))).at(path);
        }
        shards.insert(*index, (path, report));
    }
    let missing = (1..=shard.count).filter(|index| !shards.contains_key(index));
    let missing: Vec<_> = missing
        .take(100_000)
        .map(|index| format!("{index}/{}", shard.count))
        .collect();
    if !missing.is_empty() {
        return Err(say::merge_missing(some_names(&missing, 10)));
    }
    Ok(join(
        shards.into_values().map(|(_, report)| report).collect(),
    ))
}

fn read(path: &Path) -> Result<Report> {
    #[derive(Deserialize)]
    struct Heading {
        version: u32,
    }
    let unreadable = |error: serde_json::Error| {
        say::merge_not_a_report(Text::complaint(clip(&error.to_string(), 200)))
    };
    let mut json = Vec::new();
    let file = std::fs::File::open(path)?;
    overwriting::note_read(&file.metadata()?);
    let mut file = BufReader::new(file);
    let mut file = decode::unmarked(&mut file)?;
    // What does not even start like a report is refused unread, however long it is.
    file.by_ref().take(4096).read_to_end(&mut json)?;
    if json.trim_ascii_start().starts_with(b"{") {
        file.read_to_end(&mut json)?;
    }
    let Heading { version } = serde_json::from_slice(&json).map_err(unreadable)?;
    if version != Report::VERSION {
        return Err(say::merge_other_version(version, Report::VERSION));
    }
    let mut report: Report = serde_json::from_slice(&json).map_err(unreadable)?;
    older::upgrade(&mut report);
    match &report.shard {
        Some(Shard { index, count, .. }) if !(1..=*count).contains(index) => {
            Err(say::merge_not_a_report(say::shard_numbered(index, count)))
        }
        _ => Ok(report),
    }
}

/// Shards of `grade` hold different students; all others hold the same runs, as far as they got.
fn is_same_job(one: &Report, other: &Report) -> bool {
    let same_runs = one
        .runs
        .iter()
        .zip(&other.runs)
        .all(|(a, b)| a.problem == b.problem);
    let same_count = one.runs.len() == other.runs.len() || one.interrupted || other.interrupted;
    one.command == other.command && (one.command == Kind::Grade || (same_runs && same_count))
}

/// Joins all the shards of one job, given in order.
fn join(mut shards: Vec<Report>) -> Report {
    let mut whole = Report::new(shards[0].command);
    whole.interrupted = shards.iter().any(|shard| shard.interrupted);
    whole.incomplete = shards.iter().any(|shard| shard.incomplete);
    whole.skipped = union(shards.iter().map(|shard| &shard.skipped));
    whole.invalid = union(shards.iter().map(|shard| &shard.invalid));
    whole.inputs = shards[0].inputs.clone();
    whole.verification = join_verification(&shards);
    if whole.command == Kind::Verify {
        drop_skipped_examples(&mut shards);
    }
    let count = shards.len();
    // Only its weights, scale and rules are used, since the totals are worked out again.
    whole.gradebook = shards.iter_mut().find_map(|shard| shard.gradebook.take());
    whole.sources = shards
        .iter_mut()
        .flat_map(|shard| std::mem::take(&mut shard.sources))
        .collect();
    let lists = shards.into_iter().map(|shard| shard.runs);
    if whole.command == Kind::Grade {
        // A student was judged whole by one shard, so another's interruption takes nothing away.
        whole.runs = rounds(lists.map(by_student)).flatten().flatten().collect();
        return whole;
    }
    for parts in rounds(lists) {
        let lacks_a_part = parts.len() < count;
        let mut run = join_run(parts);
        let has_skips = run.cases.iter().any(|case| case.verdict == Verdict::Skip);
        let was_cut_short = whole.interrupted && (lacks_a_part || has_skips);
        conclude(&mut run, was_cut_short);
        if whole.command == Kind::Submit {
            run.heed_added_cases();
        }
        whole.runs.push(run);
    }
    whole
}

/// Every shard checks the validators, so the one that got furthest speaks for all.
fn join_verification(shards: &[Report]) -> Verification {
    let parts = || shards.iter().map(|shard| &shard.verification);
    Verification {
        some_solutions: parts().any(|part| part.some_solutions),
        validator_tests: longest(parts().map(|part| &part.validator_tests)),
        unverified: longest(parts().map(|part| &part.unverified)),
        errors: union(parts().map(|part| &part.errors)),
        stale: union(parts().map(|part| &part.stale)),
    }
}

/// An interrupted shard has a run for each example that it never came to, also for one that the
/// other shards found they had to skip.
fn drop_skipped_examples(shards: &mut [Report]) {
    let Some(finished) = shards.iter().find(|shard| !shard.interrupted) else {
        return;
    };
    let name = |run: &Run| (run.problem.clone(), run.solution.clone());
    let judged: HashSet<_> = finished.runs.iter().map(name).collect();
    let count = finished.runs.len();
    for shard in shards.iter_mut().filter(|shard| shard.runs.len() > count) {
        shard.runs.retain(|run| judged.contains(&name(run)));
    }
}

fn by_student(runs: Vec<Run>) -> Vec<Vec<Run>> {
    let mut students: Vec<Vec<Run>> = Vec::new();
    for run in runs {
        match students.last_mut() {
            Some(last) if last[0].student() == run.student() => last.push(run),
            _ => students.push(vec![run]),
        }
    }
    students
}

fn join_run(mut parts: Vec<Run>) -> Run {
    let mut cases = Vec::from_iter(
        rounds(parts.iter_mut().map(|part| std::mem::take(&mut part.cases))).flatten(),
    );
    let notes = union(parts.iter().map(|part| &part.notes));
    let traced = keep_one_trace(&mut cases);
    let hinted = parts.iter().filter(|part| !part.hints.is_empty());
    let hints = hinted
        .min_by_key(|part| part.hints[0].case != traced)
        .map(|part| part.hints.clone());
    let confinement = parts.iter().map(|part| part.confinement).min();
    // A shard that could not build the solution speaks for the run: its cases are missing.
    let unbuilt = parts.iter().position(|part| part.message.0.is_some());
    let mut run = parts.swap_remove(unbuilt.unwrap_or(0));
    run.setup.sharded = false;
    let cases = if unbuilt.is_some() { Vec::new() } else { cases };
    Run {
        cases,
        notes,
        hints: hints.unwrap_or_default(),
        confinement: confinement.unwrap_or(run.confinement),
        ..run
    }
}

/// Each shard has traced its own smallest failure. Returns the name of the smallest of all.
fn keep_one_trace(cases: &mut [CaseResult]) -> Option<String> {
    let rank = |case: &CaseResult| {
        let size = case.detail.as_ref()?.trace.as_ref()?.input_bytes;
        Some((case.verdict == Verdict::Pe, size))
    };
    let traced = cases.iter().filter(|case| rank(case).is_some());
    let name = traced.min_by_key(|case| rank(case))?.name.clone();
    let others = cases.iter_mut().filter(|case| case.name != name);
    for detail in others.flat_map(|case| &mut case.detail) {
        detail.trace = None;
    }
    Some(name)
}

/// Takes one item from each list in turn, which undoes the dealing of [`Shard::holds`].
fn rounds<T>(lists: impl Iterator<Item = Vec<T>>) -> impl Iterator<Item = Vec<T>> {
    let mut lists: Vec<_> = lists.map(Vec::into_iter).collect();
    let round = move || Vec::from_iter(lists.iter_mut().filter_map(Iterator::next));
    std::iter::repeat_with(round).take_while(|round| !round.is_empty())
}

fn longest<'a, T: Clone + 'a>(lists: impl Iterator<Item = &'a Vec<T>>) -> Vec<T> {
    let longest = lists.max_by_key(|list| list.len());
    longest.cloned().unwrap_or_default()
}

fn union<'a>(lists: impl Iterator<Item = &'a Vec<Text>>) -> Vec<Text> {
    let mut seen = HashSet::new();
    lists
        .flatten()
        .filter(|text| seen.insert(text.to_string()))
        .cloned()
        .collect()
}
