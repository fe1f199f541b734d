//! One test among many.

catalogue! {
    case_file(path) "file: {path}" "arquivo: {path}"
    test_fails_alone(number, count, line)
        "Test {number} of {count}, at line {line} of the input, is the first to fail. It fails alone too:"
        "O teste {number} de {count}, na linha {line} da entrada, é o primeiro a falhar. Ele também falha sozinho:"
    test_passes_alone(number, count, line)
        "Test {number} of {count}, at line {line} of the input, is the first to fail, but it passes alone."
        "O teste {number} de {count}, na linha {line} da entrada, é o primeiro a falhar, mas passa sozinho."
    state_left_over()
        "State is left over from an earlier test: reset every variable and array for each test, and read all of each test's input."
        "Sobraram valores de um teste anterior: reinicie toda variável e todo vetor a cada teste, e leia toda a entrada de cada teste."
    label_got_in_place() "got, after the earlier tests" "obtido, depois dos testes anteriores"
    cut_to_one_test(number, count) "Cut to test {number} of the {count} in the generated input."
        "Reduzida ao teste {number} dos {count} da entrada gerada."
    cut_to_tests(first, last, count)
        "Cut to tests {first} to {last} of the {count} in the generated input. The last passes alone."
        "Reduzida aos testes {first} a {last} dos {count} da entrada gerada. O último passa sozinho."
}
