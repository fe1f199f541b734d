//! Where a program went wrong, and the changes that mend it.

catalogue! {
    label_trace() "where:" "onde:"
    trace_printed(case) "on case {case}, this line printed the first thing that differs from the answer."
        "no caso {case}, esta linha imprimiu a primeira coisa que difere da resposta."
    trace_ran_last(case) "on case {case}, this was the last line of yours to run before the output differed from the answer."
        "no caso {case}, esta foi a sua última linha a rodar antes de a saída diferir da resposta."
    trace_printed_last(case) "on case {case}, this line printed last, and the answer has more."
        "no caso {case}, esta foi a última linha a imprimir, e a resposta continua."
    trace_ended(case) "on case {case}, the program ended after this line, and the answer has more."
        "no caso {case}, o programa terminou depois desta linha, e a resposta continua."
    trace_stopped(case) "on case {case}, the program stopped at this line." "no caso {case}, o programa parou nesta linha."
    trace_looping(case) "on case {case}, this loop was still repeating after thousands of steps."
        "no caso {case}, este laço ainda se repetia depois de milhares de passos."
    trace_values(values) "values then: {values}" "valores nesse momento: {values}"
    trace_unchanged(values) "the same in every turn: {values}" "iguais em todas as voltas: {values}"
    never_set(name) "{name} was never set" "{name} nunca recebeu um valor"

    mend_found() "This is a change that passes these cases. Check that it is what the statement asks for."
        "Esta é uma mudança que passa nestes casos. Confira se é o que o enunciado pede."
    label_mended() "passes these cases with" "passa nestes casos com"
    line_mended(line, text) "line {line}: {text}" "linha {line}: {text}"
    line_removed(line) "line {line} removed" "linha {line} apagada"
    looking_for_cause(verdict, passed, total) "{verdict}, passed {passed}/{total}; looking for the cause…"
        "{verdict}, acertos {passed}/{total}; procurando a causa…"

    failing_inputs(what) "Every failing input {what}, and no passing one does."
        "Toda entrada que falha {what}, o que não acontece com nenhuma das que passam."
    trait_empty() "is empty or has an empty line" "é vazia ou tem uma linha vazia"
    trait_zero() "has a zero" "tem um zero"
    trait_negative() "has a negative number" "tem um número negativo"
    trait_tie() "has two equal numbers" "tem dois números iguais"
}
