//! The ways in which other judges call checkers, interactors and validators.

use serde::{Deserialize, Serialize};

use crate::base::model::Condition::{HasScore, StderrHas, Threw, Wrote};
use crate::base::model::Verdict::{Ac, Je, Pe, Wa};
use crate::base::model::{Clause, MessagePlace, Protocol, ScoreFiles, ScorePlace, Unit};

const INPUT: &str = Protocol::INPUT;
const OUTPUT: &str = Protocol::OUTPUT;
const ANSWER: &str = Protocol::ANSWER;
const ANY_STATUS: &[i32] = &[];

/// A protocol as `problem.toml` names it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum ProtocolName {
    Testlib,
    Kattis,
    Boca,
    Oj,
}

impl ProtocolName {
    pub fn protocol(self) -> Protocol {
        match self {
            Self::Testlib => TESTLIB,
            Self::Kattis => KATTIS,
            Self::Boca => BOCA,
            Self::Oj => OJ,
        }
    }

    /// The name of the protocol whose replies mean what those of `protocol` do.
    pub fn of(protocol: &Protocol) -> Option<Self> {
        let mut names = [Self::Testlib, Self::Kattis, Self::Boca, Self::Oj].into_iter();
        names.find(|name| name.protocol().clauses == protocol.clauses)
    }
}

pub const TESTLIB: Protocol = Protocol {
    feeds_checkers: true,
    ..Protocol::new(&[INPUT, OUTPUT, ANSWER], &testlib_clauses(Unit::Points))
};

/// The points that a checker gives are a percentage of the case's.
pub const TESTLIB_IN_PERCENT: Protocol = Protocol {
    clauses: &testlib_clauses(Unit::Percent),
    ..TESTLIB
};

const fn testlib_clauses(points: Unit) -> [Clause; 6] {
    let partly = ScorePlace::After("partially correct (");
    [
        // `_pc(n)` exits with n, which may look like any other status.
        Clause::score(ANY_STATUS, partly, Unit::Percent).only_if(HasScore(partly)),
        Clause::verdict(&[0], Ac),
        // An uncaught exception exits with 1 too, and says nothing about the solution.
        Clause::verdict(&[1], Je).only_if(Threw),
        Clause::verdict(&[1], Wa),
        Clause::verdict(&[2, 4, 8], Pe),
        Clause::score(&[7], ScorePlace::After("points "), points),
    ]
}

/// The protocol of online-judge-tools.
const OJ: Protocol = Protocol::new(
    &[INPUT, OUTPUT, ANSWER],
    &[
        Clause::verdict(&[0], Ac),
        // A checker rejects by a failed `assert`, but any other exception is its own fault.
        Clause::verdict(ANY_STATUS, Wa).only_if(StderrHas("AssertionError")),
        Clause::verdict(ANY_STATUS, Je).only_if(Threw),
        Clause::verdict(ANY_STATUS, Wa),
    ],
);

pub const KATTIS: Protocol = Protocol {
    reads_stdin: true,
    score_files: Some(ScoreFiles::Always),
    message: MessagePlace::FilesOrStreams(&[
        "judgemessage.txt",
        "teammessage.txt",
        "judgeerror.txt",
    ]),
    valid_status: 42,
    ..Protocol::new(
        &[INPUT, ANSWER, Protocol::FEEDBACK],
        &[
            Clause::verdict(&[42], Ac),
            // The format has no such verdict. A validator that juiz has exported tells of one so.
            Clause::verdict(&[43], Pe).only_if(Wrote("presentation_error.txt")),
            Clause::verdict(&[43], Wa),
        ],
    )
};

pub const BOCA: Protocol = Protocol {
    takes_answer_as_saved: true,
    message: MessagePlace::LastLine,
    ..Protocol::new(
        &[OUTPUT, ANSWER, INPUT],
        &[
            Clause::verdict(&[4], Ac),
            Clause::verdict(&[5], Pe),
            Clause::verdict(&[6], Wa),
        ],
    )
};

pub const CMS: Protocol = Protocol {
    takes_answer_as_saved: true,
    message: MessagePlace::FirstLine,
    ..Protocol::new(
        &[INPUT, ANSWER, OUTPUT],
        &[Clause::score(&[0], ScorePlace::FirstLine, Unit::Share)],
    )
};

pub const DMOJ: Protocol = dmoj(&[Clause::verdict(&[0], Ac), Clause::verdict(&[1], Wa)]);

/// DMOJ has no verdict for a presentation error.
pub const DMOJ_TESTLIB: Protocol = dmoj(&[
    Clause::verdict(&[0], Ac),
    Clause::verdict(&[1, 2], Wa),
    Clause::score(&[7], ScorePlace::IntegerAfter("points "), Unit::Points),
]);

pub const DMOJ_COCI: Protocol = dmoj(&[
    Clause::verdict(&[0], Ac),
    Clause::verdict(&[1, 2], Wa),
    Clause::score(&[7], ScorePlace::FractionAfter("partial "), Unit::Share),
]);

pub const DMOJ_PEG: Protocol = dmoj(&[
    Clause::score(&[0, 1], ScorePlace::RatioOfLines, Unit::Share)
        .only_if(HasScore(ScorePlace::RatioOfLines)),
    Clause::verdict(&[0], Ac),
    Clause::verdict(&[1], Wa),
]);

/// A problem may write its own arguments, so they all come with the case. The answer has its last
/// newline already, unless it is binary data.
const fn dmoj(clauses: &'static [Clause]) -> Protocol {
    Protocol {
        takes_answer_as_saved: true,
        ..Protocol::new(&[], clauses)
    }
}
