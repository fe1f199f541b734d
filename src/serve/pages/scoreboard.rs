//! The standings, where an assignment has them.

use serde_json::json;

use super::render;
use crate::course::scoreboard::{Standing, by_icpc_rules, by_points};
use crate::course::sitting::Scoreboard;
use crate::report::sheet::one_line;
use crate::serve::visit::{Reply, Visit, not_found};

pub fn show(visit: &Visit) -> Reply {
    let (course, state, me) = (&visit.course, &visit.state, visit.person()?);
    let kind = course
        .sitting
        .scoreboard
        .filter(|_| visit.sees_problems())
        .ok_or_else(not_found)?;
    let longest = state
        .store
        .students()?
        .iter()
        .map(|it| it.extra_minutes)
        .max();
    let frozen_at = course
        .sitting
        .frozen_at(visit.now(), longest.unwrap_or(0))
        .filter(|_| !me.is_teacher);
    let attempts = state.public_attempts(course, frozen_at)?;
    let standings = match (kind, course.sitting.opens) {
        (Scoreboard::Icpc, Some(opens)) => by_icpc_rules(&attempts, &course.names(), opens),
        _ => {
            let class = state.public_class(frozen_at)?;
            class
                .marked
                .report
                .gradebook
                .as_ref()
                .map(|book| by_points(&attempts, book))
                .unwrap_or_default()
        }
    };
    let row = |standing: &Standing| {
        let marks = standing
            .cells
            .iter()
            .map(|cell| json!([cell, cell.mark.map(|it| visit.figure(it))]));
        json!({
            "rank": standing.rank,
            "name": one_line(&standing.student),
            "is_me": standing.student == me.name,
            "total": visit.figure(standing.total),
            "minutes": standing.minutes,
            "cells": Vec::from_iter(marks),
        })
    };
    let page = json!({
        "is_icpc": kind == Scoreboard::Icpc,
        "frozen_at": frozen_at.map(|time| visit.time_of(time)),
        "problems": course.names(),
        "rows": Vec::from_iter(standings.iter().map(row)),
    });
    render(visit, "scoreboard.html", page)
}
