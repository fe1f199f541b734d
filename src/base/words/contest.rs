//! Finding a contestant's cases.

catalogue! {
    only_others_cases(path, cases, name, folder) "{path} has no cases of its own: those beside it ({cases}) are named after other problems. Add {name}-1.in and {name}-1.out, or judge it on all of them with: juiz submit {folder} {path}"
        "{path} não tem casos próprios: os que estão ao lado ({cases}) têm o nome de outros problemas. Crie {name}-1.in e {name}-1.out, ou julgue-o com todos eles: juiz submit {folder} {path}"
    several_candidates(path, candidates) "{path} could be for more than one problem: {candidates}. Name the one that you mean: juiz submit PROBLEM {path}"
        "{path} pode ser de mais de um problema: {candidates}. Informe qual deles: juiz submit PROBLEMA {path}"
    candidates_passed_over(candidates, path) "the cases beside {path} are used, and not those of {candidates}: for those, run juiz submit PROBLEM {path}"
        "foram usados os casos ao lado de {path}, e não os de {candidates}: para esses, rode juiz submit PROBLEMA {path}"
    cases_left_out(cases, source) "left out, since they may be another problem's: {cases}. If they are for {source}, start their names with its name and a hyphen"
        "casos deixados de fora, pois podem ser de outro problema: {cases}. Se forem de {source}, comece os nomes deles com o nome dele e um hífen"

    cph_unreadable(why) "it is not a problem as cph saves one ({why}): open the source in the editor and save its tests again"
        "não é um problema como o cph os salva ({why}): abra o código no editor e salve os testes de novo"
    cph_custom_checker() "customCheckerPath names a checker in cph's own protocol, which juiz does not run: clear it in cph, and give a testlib checker with --checker"
        "customCheckerPath indica um corretor no protocolo do cph, que o juiz não executa: apague-o no cph e informe um corretor da testlib com --checker"
    cph_interactive() "The problem is interactive, so it needs an interactor, and cph's samples are only a transcript. Give one with --interactor, and put what it reads in each input."
        "O problema é interativo, então precisa de um interador, e os exemplos do cph são só a transcrição de uma conversa. Passe um com --interactor e ponha em cada entrada o que ele lê."
    needs_interactor(settings) "The problem is interactive, so it needs an interactor: its samples are only a transcript. Write one beside {settings}, add there the line interactor = {{ source = \"interactor.cpp\", protocol = \"testlib\" }}, and put what the interactor reads in each .in file."
        "O problema é interativo, então precisa de um interador: os exemplos são só a transcrição de uma conversa. Escreva um ao lado de {settings}, acrescente lá a linha interactor = {{ source = \"interactor.cpp\", protocol = \"testlib\" }} e ponha em cada arquivo .in o que o interador lê."
    unless_not_interactive() "If it is not interactive, add interactive = false instead."
        "Se ele não for interativo, acrescente interactive = false."
    not_interactive_with_interactor() "the problem has an interactor, so it is interactive: remove this line"
        "o problema tem um interador, então é interativo: remova esta linha"

    case_needs_checker() "This input was stored by stress with a checker and no answer. Give the same --checker to judge it, or write its answer."
        "Esta entrada foi guardada pelo stress com um corretor e sem resposta. Passe o mesmo --checker para julgá-la, ou escreva a resposta dela."
}
