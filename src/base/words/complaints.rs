//! Portuguese for the errors of the system and of libraries, which come only in English.

use super::Text;
use crate::base::regex;

#[rustfmt::skip]
const SYSTEM_ERRORS: &[(i32, &str)] = &[
    (libc::EACCES, "permissão negada"),
    (libc::EADDRINUSE, "o endereço já está em uso"),
    (libc::EADDRNOTAVAIL, "o endereço não é desta máquina"),
    (libc::EAGAIN, "o sistema está sem recursos no momento"),
    (libc::EBADF, "o arquivo não está aberto para essa operação"),
    (libc::EBUSY, "o arquivo ou dispositivo está em uso"),
    (libc::ECONNREFUSED, "a conexão foi recusada"),
    (libc::ECONNRESET, "a conexão foi interrompida pelo outro lado"),
    (libc::EDQUOT, "a sua cota de disco acabou"),
    (libc::EEXIST, "já existe um arquivo ou pasta com esse nome"),
    (libc::EFBIG, "o arquivo passa do tamanho máximo permitido"),
    (libc::EINVAL, "o sistema recusou um argumento inválido"),
    (libc::EIO, "falha de leitura ou de gravação no dispositivo"),
    (libc::EISDIR, "isto é uma pasta, não um arquivo"),
    (libc::ELOOP, "os links do caminho formam um ciclo, ou há links demais"),
    (libc::EMFILE, "há arquivos abertos demais (veja ulimit -n)"),
    (libc::ENAMETOOLONG, "o nome é longo demais"),
    (libc::ENFILE, "há arquivos abertos demais no sistema"),
    (libc::ENOENT, "arquivo ou pasta inexistente"),
    (libc::ENOEXEC, "o arquivo não é um programa que este sistema consiga rodar"),
    (libc::ENOMEM, "falta memória"),
    (libc::ENOSPC, "o disco está cheio"),
    (libc::ENOSYS, "este sistema não oferece essa operação"),
    (libc::ENOTDIR, "uma parte do caminho é um arquivo, não uma pasta"),
    (libc::ENOTEMPTY, "a pasta não está vazia"),
    (libc::ENXIO, "o dispositivo não existe ou não pode ser aberto"),
    (libc::EOPNOTSUPP, "este sistema não oferece essa operação"),
    (libc::EPERM, "operação não permitida"),
    (libc::EPIPE, "quem lia os dados parou de ler"),
    (libc::EROFS, "o disco é somente para leitura"),
    (libc::ESTALE, "o arquivo na rede não está mais acessível"),
    (libc::ETIMEDOUT, "o tempo de espera acabou"),
    (libc::ETXTBSY, "o arquivo está sendo gravado ou executado por outro programa"),
    (libc::EXDEV, "a origem e o destino estão em discos diferentes"),
    (libc::E2BIG, "os argumentos são longos demais"),
];

/// Patterns for a whole complaint, of which the first that matches holds. `$1` stands for the first
/// group, which is translated in its turn.
#[rustfmt::skip]
const COMPLAINTS: &[(&str, &str)] = &[
    (r"(.+?),? at line (\d+),? column (\d+)", "$1, na linha $2, coluna $3"),
    // Serde says these of every format.
    ("invalid (?:type|value): (.+?), expected (.+)", "o valor deve ser $2, e não $1"),
    (r"invalid length (\d+), expected .+", "a quantidade de itens não pode ser $1"),
    ("missing field (`.+`)", "falta a chave $1"),
    ("duplicate field (`.+`)", "a chave $1 está repetida"),
    ("unknown field (`.*`), expected (?:one of )?(.+)", "a chave $1 não existe: use $2"),
    ("unknown variant (`.*`), expected (?:one of )?(.+)", "o valor $1 não existe: use $2"),
    ("(`[^`]*`) or (`[^`]*`)", "$1 ou $2"),
    ("a string|string(?: \".*\")?|expected text in quotes", "um texto"),
    ("(?:an )?integer(?: `.*`)?|i32|i64", "um número inteiro"),
    ("u8|u16|u32|u64|usize", "um número inteiro de 0 em diante"),
    ("floating point `.*`", "um número com casas decimais"),
    ("a number|f64", "um número"),
    ("a boolean", "true ou false"),
    ("boolean `(.*)`", "$1"),
    ("(?:a )?sequence|(?:an )?array", "uma lista entre colchetes"),
    (r"(?:a )?(?:map|table)|struct \w+", "uma tabela de chaves e valores"),
    ("path string", "um caminho entre aspas"),
    ("a table such as (.+)", "uma tabela como $1"),
    // TOML's parser says these.
    ("string values must be quoted.*", "o valor deve ser um número, true, false ou um texto entre aspas"),
    ("invalid (?:multi-line )?(?:basic|literal) string.*", "falta fechar as aspas"),
    ("key with no value.*", "escreva chave = valor, sem espaços no nome da chave"),
    ("unclosed .*, expected (`.+`)", "falta fechar com $1"),
    ("invalid boolean.*", "escreva true ou false, em minúsculas"),
    ("duplicate key.*", "a chave está repetida"),
    ("missing escaped value.*", r"a barra invertida deve ser dobrada (\\), ou trocada por /"),
    ("unexpected key or value.*", "há algo sobrando depois do valor"),
    ("missing comma.*", "falta uma vírgula entre os itens"),
    // JSON's parser says these.
    ("expected (?:value|ident)", "falta um valor válido"),
    ("expected (`.+`)", "falta $1"),
    ("EOF while parsing .+", "o texto termina antes da hora"),
    ("key must be a string", "a chave deve estar entre aspas duplas"),
    ("trailing comma", "há uma vírgula sobrando"),
    ("trailing characters", "há texto sobrando no final"),
    // YAML's parser says this.
    ("unclosed bracket ('.')", "falta fechar o $1"),
    // The readers of zips and of files say these.
    ("invalid Zip archive: Could not find EOCD", "falta o índice que fica no fim de todo zip"),
    ("Invalid checksum|corrupt deflate stream", "os dados estão corrompidos"),
    ("failed to fill whole buffer|unexpected end of file", "os dados terminam antes da hora"),
    ("stream did not contain valid UTF-8", "o texto não está em UTF-8"),
];

impl Text {
    /// What the system or a library says is wrong. The English is theirs. The Portuguese is a
    /// translation, or else says that their words follow in English.
    pub(crate) fn complaint(words: impl ToString) -> Self {
        let english = words.to_string();
        let portuguese = system_error(&english)
            .or_else(|| translation(&english))
            .unwrap_or_else(|| format!("mensagem original, em inglês: {english}"));
        Self::new(english, portuguese)
    }
}

/// The number is read from the words, since only they come back from another process.
fn system_error(english: &str) -> Option<String> {
    let (words, number) = english.strip_suffix(')')?.rsplit_once(" (os error ")?;
    let number: i32 = number.parse().ok()?;
    let (_, portuguese) = SYSTEM_ERRORS.iter().find(|(known, _)| *known == number)?;
    Some(match words.rsplit_once(": ") {
        Some((subject, _)) => format!("{subject}: {portuguese}"),
        None => (*portuguese).to_owned(),
    })
}

fn translation(english: &str) -> Option<String> {
    COMPLAINTS.iter().find_map(|(pattern, portuguese)| {
        let groups = regex(&format!("^(?:{pattern})$")).captures(english)?;
        let mut pieces = portuguese.split('$');
        let mut sentence = pieces.next()?.to_owned();
        for piece in pieces {
            let (group, rest) = piece.split_at(1);
            let words = &groups[group.parse::<usize>().ok()?];
            // A group is either quoted, a number, an example, or more English.
            let is_english = words.starts_with(|c: char| c.is_ascii_alphabetic())
                && !["true", "false", "null"].contains(&words);
            sentence += &match translation(words) {
                None if is_english => return None,
                translated => translated.unwrap_or_else(|| words.to_owned()),
            };
            sentence += rest;
        }
        Some(sentence)
    })
}

#[cfg(test)]
mod tests {
    use std::io;

    use super::*;
    use crate::base::Locale;

    #[test]
    fn an_error_of_the_system_is_said_in_portuguese() {
        for (number, _) in SYSTEM_ERRORS {
            let text = Text::from(io::Error::from_raw_os_error(*number));
            assert!(!text.get(Locale::Pt).contains("os error"), "{text:#}");
        }
    }

    #[test]
    fn a_complaint_of_a_library_is_translated_or_marked_as_english() {
        #[derive(Debug, serde::Deserialize)]
        struct Settings {
            #[serde(rename = "title")]
            _title: String,
        }
        let of_toml = |text| toml::from_str::<Settings>(text).unwrap_err();
        let of_json = |text| serde_json::from_str::<Settings>(text).unwrap_err();
        for (english, portuguese) in [
            (of_toml("").message(), "falta a chave `title`"),
            (
                of_toml("title = 3").message(),
                "o valor deve ser um texto, e não um número inteiro",
            ),
            (of_toml("title = \"a").message(), "falta fechar as aspas"),
            (
                of_toml("title = abc").message(),
                "o valor deve ser um número, true, false ou um texto entre aspas",
            ),
            (of_toml("[points").message(), "falta fechar com `]`"),
            (
                &of_json("{\"title\": true}").to_string(),
                "o valor deve ser um texto, e não true, na linha 1, coluna 14",
            ),
            (
                "odd at line 1 column 2",
                "mensagem original, em inglês: odd at line 1 column 2",
            ),
        ] {
            let text = Text::complaint(english);
            assert_eq!(text.get(Locale::En), english);
            assert_eq!(text.get(Locale::Pt), portuguese);
        }
    }
}
