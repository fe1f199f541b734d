//! The short report, and the rest of a contestant's minute.

catalogue! {
    cases_from(origin) "cases: {origin}" "casos: {origin}"
    compared_by(comparison) "compare: {comparison}" "comparação: {comparison}"
    confined() "confined" "confinado"
    partly_confined() "partly confined" "confinado em parte"
    not_confined() "not confined" "sem confinamento"
    label_output() "output" "saída"
    label_failing_test(number, count, line) "input of test {number} of {count}, from line {line}"
        "entrada do teste {number} de {count}, a partir da linha {line}"
    summary_groups(passed, total) "groups {passed}/{total}" "grupos {passed}/{total}"
    summary_unanswered(count) "with no answer {count}" "sem resposta {count}"
    failure_has_no_points() "The failing cases carry no points, so no score is given."
        "Os casos que falharam não valem pontos, então a pontuação não é mostrada."

    watching(time) "Ran at {time}. Watching for changes; Ctrl-C to stop." "Rodou às {time}. Aguardando alterações; Ctrl-C para sair."
    generator_ignores_seed(generator, count) "{generator} made the same input from {count} seeds in a row, so it ignores its seed, which is its first argument. Use it, as in srand(atoi(argv[1])) or random.seed(sys.argv[1])"
        "{generator} fez a mesma entrada com {count} sementes seguidas, então ignora a semente, que é o seu primeiro argumento. Use-a, como em srand(atoi(argv[1])) ou random.seed(sys.argv[1])"
    on_input_of_seed(seed, input) "That was on this input, which --seed {seed} makes again:{input}"
        "Isso aconteceu com esta entrada, que --seed {seed} gera de novo:{input}"
    no_solution_matches(glob, solutions) "--solution {glob} matches none of the example solutions: {solutions}"
        "--solution {glob} não corresponde a nenhuma das soluções de exemplo: {solutions}"
    only_chosen_solutions() "the inputs, the validators and the solutions that --solution did not choose"
        "as entradas, os validadores e as soluções que --solution não escolheu"
    debug_in_brief() "debug, with limits relaxed" "depuração, com limites mais folgados"
    has_no_answer() "has no answer, so it counts neither way" "não tem resposta, então não conta como acerto nem como erro"
    first_lines_of(shown, total) "(lines: {shown} of {total})" "(linhas: {shown} de {total})"
}
