//! Recognising the three endings in a program's own words, in English, Portuguese or Spanish.

use std::collections::BTreeSet;

use super::position::Ending::{self, ComputerWins, Tie, UserWins};
use crate::base::unaccented;

const TIE_WORDS: &str = "tie tied draw drawn stalemate \
    empate empatou empatado empatada empatamos empataram empataron empataste tablas";
const WIN_WORDS: &str = "won win wins beat beats victory ganhou ganha venceu vence vitoria derrotou \
    gana ganan ganado ganaron vencio vencido victoria";
const LOSS_WORDS: &str = "lost lose loses loose beaten defeat perdeu perde derrota derrotado \
    perdio pierde perdido";
const WINNER_WORDS: &str = "winner winners vencedor vencedora vencedores ganhador ganhadora campeao \
    ganador ganadora ganadores campeon";

const USERS: &str = "you user human voce vc tu usuario humano usted eres";
const COMPUTERS: &str = "i x computer machine cpu pc ai bot program opponent \
    eu computador maquina ia robo programa adversario oponente yo soy computadora compu ordenador";
const NOBODY: &str = "nobody noone none neither ninguem nenhum nem sem nadie ningun ninguno sin";
/// These words may follow `O` when it is the player and not the Portuguese article.
const AFTER_PLAYER_O: &str = "is has s player e foi es ha";
/// A `no` before one of these Spanish verbs negates the clause, as in "no hay ganador".
const AUXILIARIES: &str = "he has ha hay hubo";

/// These are the words above that have accents. A program that does not print UTF-8 shows each
/// accented letter as a replacement character, and its words must still be recognised.
const ACCENTED_WORDS: [&str; 16] = [
    "ganó",
    "perdió",
    "perdí",
    "venció",
    "campeón",
    "ningún",
    "vitória",
    "campeão",
    "você",
    "usuário",
    "máquina",
    "robô",
    "adversário",
    "ninguém",
    "não",
    " é ",
];

/// Returns the endings that some lines announce.
pub fn endings<'a>(lines: impl Iterator<Item = &'a str>) -> BTreeSet<Ending> {
    let mut found = Announcements::default();
    for line in lines {
        for clause in normalised(line).split(['.', '!', '?', ',', ';']) {
            let words: Vec<_> = clause
                .split(|c: char| !c.is_alphanumeric())
                .filter(|word| !word.is_empty())
                .collect();
            found.read_clause(&words);
        }
    }
    if found.stated.is_empty() {
        found.implied
    } else {
        found.stated
    }
}

/// Puts a line in lower case, without accents and with its negations spelt out.
fn normalised(line: &str) -> String {
    // Without its accent, "ganó" (he or you won) would read as "gano" (I win).
    let mut line = line.to_lowercase().replace("ganó", "gana");
    if line.contains(char::REPLACEMENT_CHARACTER) {
        for word in ACCENTED_WORDS {
            line = line.replace(&word.replace(|c: char| !c.is_ascii(), "\u{fffd}"), word);
        }
    }
    // A replacement character that is left may be an apostrophe, and separates words either way.
    unaccented(&line)
        .replace(['’', char::REPLACEMENT_CHARACTER], "'")
        .replace("won't", "not")
        .replace("n't", " not")
        .replace("...", " ")
}

#[derive(Default)]
struct Announcements {
    stated: BTreeSet<Ending>,
    /// A result with no subject, such as "Ganhou!", is taken to be the user's.
    implied: BTreeSet<Ending>,
}

impl Announcements {
    fn read_clause(&mut self, words: &[&str]) {
        let mut start = 0;
        for (index, &word) in words.iter().enumerate() {
            let before = &words[start..index];
            let after = &words[index + 1..];
            let ending = if let Some(ending) = self_contained_ending(before, word) {
                Some(ending)
            } else if among(WINNER_WORDS, word) {
                self.read_winner(before, after)
            } else if word == "gano" {
                // Many leave out the accent of "ganó", so a named subject comes before "I".
                let subject =
                    named(before, FinalO::Player).or_else(|| named(after, FinalO::Player));
                subject.or(Some(ComputerWins))
            } else if among(WIN_WORDS, word) {
                self.read_verb(before, after, |winner| winner)
            } else if among(LOSS_WORDS, word) {
                self.read_verb(before, after, opposite)
            } else {
                continue;
            };
            if !is_negated(before) {
                self.stated.extend(ending);
            }
            start = index + 1;
        }
    }

    /// Reads the words around a noun such as "winner". "No winner" states a tie.
    fn read_winner(&mut self, before: &[&str], after: &[&str]) -> Option<Ending> {
        let winner = named(before, FinalO::Article).or_else(|| named(after, FinalO::Player));
        if winner.is_none() && is_negated(before) {
            self.stated.insert(Tie);
        }
        winner
    }

    /// Reads the words around a verb. `outcome` turns its subject's win into what the verb means.
    fn read_verb(
        &mut self,
        before: &[&str],
        after: &[&str],
        outcome: fn(Ending) -> Ending,
    ) -> Option<Ending> {
        let subject = named(before, FinalO::Player).or_else(|| named(after, FinalO::Player));
        if subject.is_none() && !is_negated(before) {
            self.implied.insert(outcome(UserWins));
        }
        subject.map(outcome)
    }
}

/// Recognises a word that needs no subject, such as "tie" or "ganhei".
fn self_contained_ending(before: &[&str], word: &str) -> Option<Ending> {
    match (before, word) {
        // "Jogo da velha" is the name of the game, but "deu velha" is a tie.
        ([.., "da" | "de"], "velha") => None,
        (_, "velha") | ([.., "cats"] | [.., "cat", "s"], "game") => Some(Tie),
        (_, "ganhei" | "venci" | "gane" | "perdiste" | "pierdes")
        | ([.., "he"], "ganado" | "vencido")
        | ([.., "has"], "perdido") => Some(ComputerWins),
        (_, "perdi" | "pierdo" | "ganaste" | "ganas" | "venciste")
        | ([.., "has"], "ganado" | "vencido")
        | ([.., "he"], "perdido") => Some(UserWins),
        _ => among(TIE_WORDS, word).then_some(Tie),
    }
}

fn is_negated(before: &[&str]) -> bool {
    before.iter().any(|word| among("not nao", word))
        || before.ends_with(&["no"])
        || before
            .windows(2)
            .any(|pair| pair[0] == "no" && among(AUXILIARIES, pair[1]))
}

/// What an `o` at the end of some words means. In "o vencedor" it is the Portuguese article.
#[derive(Clone, Copy, PartialEq)]
enum FinalO {
    Player,
    Article,
}

/// Returns the ending in which the player who is named last in `words` wins.
fn named(words: &[&str], final_o: FinalO) -> Option<Ending> {
    if words.iter().any(|word| among(NOBODY, word))
        || words.windows(2).any(|pair| pair == ["no", "one"])
    {
        return Some(Tie);
    }
    let is_player_o = |index: usize| match words.get(index + 1) {
        Some(next) => among(AFTER_PLAYER_O, next),
        None => final_o == FinalO::Player,
    };
    let clear = (0..words.len()).rev().find_map(|index| match words[index] {
        "o" if is_player_o(index) => Some(UserWins),
        word if among(USERS, word) => Some(UserWins),
        word if among(COMPUTERS, word) => Some(ComputerWins),
        _ => None,
    });
    // A clear word overrides these, as in "player X" and "você me venceu".
    let vague = words.iter().rev().find_map(|&word| match word {
        "player" | "jogador" | "jogadora" | "sua" | "jugador" | "jugadora" => Some(UserWins),
        "me" | "minha" => Some(ComputerWins),
        _ => None,
    });
    clear.or(vague)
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
            let not_utf8 = wording.replace(|c: char| !c.is_ascii(), "\u{fffd}");
            for wording in [wording, &not_utf8] {
                assert_eq!(
                    Vec::from_iter(endings(wording.lines())),
                    expected,
                    "{wording}"
                );
            }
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
    fn spanish_is_understood() {
        assert_all(
            "¡Has ganado!|Ganaste!|Gana usuario|Tú ganas|Ganó el jugador|O ha ganado|El ganador es O|\
             Eres el ganador|Me has ganado|He perdido|Usted gano|La máquina perdió|Perdí",
            &[UserWins],
        );
        assert_all(
            "¡He ganado!|Gane|¡Gané!|Gana máquina|¡La máquina ha ganado!|¡El ordenador ha ganado!|Yo gano|\
             ¡La IA gana!|Ganó la computadora|Perdiste|¡Has perdido!|Ganan las X|No has ganado. Gano yo",
            &[ComputerWins],
        );
        assert_all(
            "¡Empate!|Nadie ganó|No hay ganador|Sin ganador|Tablas",
            &[Tie],
        );
        assert_all("Ingresa tu movimiento:|No ganaste|Fin del juego", &[]);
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
