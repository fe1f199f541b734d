//! Downloads from course sites, and the entries of a class's zip that cannot be unpacked.

catalogue! {
    entry_lost(name, why) "{name} could not be read from the class's zip: {why}"
        "{name} não pôde ser lido do zip da turma: {why}"
    entry_leads_outside(name) "its name, {name}, leads outside the zip"
        "seu nome, {name}, aponta para fora do zip"
    entry_too_deep(limit) "it lies more than {limit} folders deep"
        "está a mais de {limit} níveis de pastas"
    entry_encrypted() "it has a password" "tem senha"
    entry_is_a_link() "it is a link, and links are not followed" "é um link, e links não são seguidos"
    entry_is_a_bomb(size, packed) "it would unpack to {size} from {packed}, as a zip bomb does"
        "descompactado, iria de {packed} para {size}, como uma bomba de zip"
    entry_over_budget(limit) "the zip unpacks to more than {limit}, and its largest files were left out"
        "descompactado, o zip passa de {limit}, e os maiores arquivos ficaram de fora"
    entry_repeated() "the zip holds that name twice, and only one of the two was kept"
        "o zip tem esse nome duas vezes, e só um dos dois foi mantido"
    entry_bad_name() "its name is too long, or is one that no file can have"
        "seu nome é longo demais, ou não serve para um arquivo"

    vpl_had_errors(name) "VPL could not put every file in the download, and left some empty: see its {name}"
        "o VPL não conseguiu pôr todos os arquivos no download, e deixou alguns vazios: veja o {name} dele"
    receipt_lists_more(names) "Blackboard's receipt lists {names}, which the download lacks: download it again"
        "o recibo do Blackboard lista arquivos que faltam no download ({names}): baixe de novo"
    namesakes_not_joined(name) "more than one student is called {name}, and Moodle numbers them anew in each assignment: join their rows by hand"
        "mais de um aluno se chama {name}, e o Moodle os numera de novo em cada tarefa: junte as linhas deles à mão"
}
