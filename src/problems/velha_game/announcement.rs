//! Recognising the three endings in a program's own words, in English or Portuguese.

use std::collections::BTreeSet;

use super::position::Ending::{self, ComputerWins, Tie, UserWins};
use crate::words::unaccented;

const TIES: &str =
    "tie tied draw drawn stalemate empate empatou empatado empatada empatamos empataram";
const WINS: &str = "won win wins beat beats victory ganhou ganha venceu vence vitoria derrotou";
const LOSSES: &str = "lost lose loses loose beaten defeat perdeu perde derrota derrotado";
const WINNERS: &str = "winner winners vencedor vencedora vencedores ganhador ganhadora campeao";

const USERS: &str = "you user human voce vc tu usuario humano";
const COMPUTERS: &str = "i x computer machine cpu pc ai bot program opponent eu computador maquina ia robo programa adversario oponente";
const NOBODY: &str = "nobody noone none neither ninguem nenhum nem sem";
/// What may follow `O` when it is the player and not the Portuguese article.
const LINKS: &str = "is has s player e foi";

/// The endings that some lines announce.
pub fn endings<'a>(lines: impl Iterator<Item = &'a str>) -> BTreeSet<Ending> {
    let (mut stated, mut implied) = (BTreeSet::new(), BTreeSet::new());
    for line in lines {
        let line = unaccented(line).to_lowercase().replace('’', "'");
        let line = line
            .replace("won't", "not")
            .replace("n't", " not")
            .replace("...", " ");
        for clause in line.split(['.', '!', '?', ',', ';']) {
            let words: Vec<_> = clause
                .split(|c: char| !c.is_alphanumeric())
                .filter(|w| !w.is_empty())
                .collect();
            read_clause(&words, &mut stated, &mut implied);
        }
    }
    if stated.is_empty() { implied } else { stated }
}

/// A result with no subject ("Ganhou!") is `implied` to be the user's.
fn read_clause(words: &[&str], stated: &mut BTreeSet<Ending>, implied: &mut BTreeSet<Ending>) {
    let mut start = 0;
    for (at, &word) in words.iter().enumerate() {
        let (before, after) = (&words[start..at], &words[at + 1..]);
        let negated = before.iter().any(|word| among("not nao", word));
        let ending = match (word, before.last().copied()) {
            ("velha", Some("da" | "de")) => continue,
            ("velha", _) | ("game", Some("cats")) => Some(Tie),
            ("game", _) if before.ends_with(&["cat", "s"]) => Some(Tie),
            ("ganhei" | "venci", _) => Some(ComputerWins),
            ("perdi", _) => Some(UserWins),
            _ if among(TIES, word) => Some(Tie),
            (_, previous) if among(WINNERS, word) => match subject(before, after, false) {
                None if negated || previous == Some("no") => {
                    stated.insert(Tie);
                    None
                }
                winner => winner,
            },
            _ if among(WINS, word) || among(LOSSES, word) => {
                let outcome = |winner| {
                    if among(WINS, word) {
                        winner
                    } else {
                        opposite(winner)
                    }
                };
                let subject = subject(before, after, true);
                if subject.is_none() && !negated {
                    implied.insert(outcome(UserWins));
                }
                subject.map(outcome)
            }
            _ => continue,
        };
        stated.extend(ending.filter(|_| !negated));
        start = at + 1;
    }
}

/// The ending in which the subject of a verb or noun wins. It usually comes before.
fn subject(before: &[&str], after: &[&str], of_verb: bool) -> Option<Ending> {
    named(before, of_verb).or_else(|| named(after, true))
}

/// Who is named last in some words. A final `o` is the player only if `final_o` says so.
fn named(words: &[&str], final_o: bool) -> Option<Ending> {
    if words.iter().any(|word| among(NOBODY, word))
        || words.windows(2).any(|pair| pair == ["no", "one"])
    {
        return Some(Tie);
    }
    let plain = words
        .iter()
        .enumerate()
        .rev()
        .find_map(|(at, &word)| match word {
            "o" if words.get(at + 1).map_or(final_o, |next| among(LINKS, next)) => Some(UserWins),
            _ if among(USERS, word) => Some(UserWins),
            _ if among(COMPUTERS, word) => Some(ComputerWins),
            _ => None,
        });
    // These give way to the others: "player X", "você me venceu".
    let vague = words.iter().rev().find_map(|&word| match word {
        "player" | "jogador" | "jogadora" | "sua" => Some(UserWins),
        "me" | "minha" => Some(ComputerWins),
        _ => None,
    });
    plain.or(vague)
}

fn opposite(ending: Ending) -> Ending {
    match ending {
        UserWins => ComputerWins,
        ComputerWins => UserWins,
        Tie => Tie,
    }
}

fn among(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_all(wordings: &str, expected: &[Ending]) {
        for wording in wordings.split('|') {
            assert_eq!(
                Vec::from_iter(endings(wording.lines())),
                expected,
                "{wording}"
            );
        }
    }

    #[test]
    fn the_users_win_is_recognised() {
        assert_all(
            "You won!|YOU WIN|You've won|Player wins|User won|O wins!|Player 'O' has won|The winner is O|\
             Winner: you|You are the winner|I lost|You beat me|Computer loses|O is the winner|You won, I lost|\
             Você ganhou!|voce venceu o jogo da velha|O jogador O venceu|O venceu!|O O ganhou|Perdi|\
             Vitória do jogador|O vencedor é o O|Parabéns, ganhou!|Você me venceu|Você venceu o computador|\
             Você é o vencedor|O usuário ganhou|Fim do jogo da velha\nVocê ganhou|You won! I won't forget",
            &[UserWins],
        );
    }

    #[test]
    fn the_computers_win_is_recognised() {
        assert_all(
            "I won!|I win|Computer wins|The computer (X) has won|X wins|Player X wins|X player won|You lose|\
             Oh no you lost|The winner is... X|The computer beat you|me won|I won! Try to win next time|\
             Eu ganhei!|Ganhei|O computador venceu|O X ganhou|O jogador X venceu|Você perdeu|A máquina venceu|\
             Vitória do computador|O vencedor é o computador|O computador é o vencedor|Ganhou o computador|\
             Você perdeu para o computador|Você não ganhou. Eu venci|Vencedor: X|Derrota!",
            &[ComputerWins],
        );
    }

    #[test]
    fn a_tie_is_recognised() {
        assert_all(
            "Tie!|It's a draw|Nobody wins|No one won|No winner|Cat's game|Tie: neither player won|Empate!|\
             Deu velha!|VELHA|Ninguém ganhou|Não houve vencedor|O jogo empatou|Sem vencedor|Vencedor: ninguém|\
             Nenhum jogador venceu|Empate no jogo da velha",
            &[Tie],
        );
    }

    #[test]
    fn other_words_announce_nothing() {
        assert_all(
            "Game over|Jogo da velha|Tic-tac-toe|Wonderful|Patience|You didn't win|Computer draws 7",
            &[],
        );
        assert_all("You won!\nTie!", &[UserWins, Tie]);
    }
}
