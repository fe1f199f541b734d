//! Exporting a problem, whatever the target.

catalogue! {
    exported(path, cases) "wrote {path}; cases in it: {cases}" "arquivo gravado: {path} (casos: {cases})"
    export_needs_zip() "an export is a zip: give the file a name that ends in .zip"
        "uma exportação é um zip: dê ao arquivo um nome terminado em .zip"

    reference_disagrees(reference, verdict, case) "the reference, {reference}, gets {verdict} on {case}"
        "a solução de referência, {reference}, recebe {verdict} em {case}"

    kit_needs_samples(name, problem) "{name} has no group called sample, so a kit would have nothing to judge with: add a case with juiz add {problem} --name sample/1"
        "{name} não tem um grupo chamado sample, então o kit não teria com o que julgar: acrescente um caso com juiz add {problem} --name sample/1"
    kit_has_no_statement() "the kit has no statement: write one as statement.md, beside problem.toml"
        "o kit não tem enunciado: escreva um como statement.md, ao lado de problem.toml"
    kit_picture_left_out(address) "the picture {address} is left out: it must be an image file in or below the statement's folder"
        "a figura {address} fica de fora: ela deve ser um arquivo de imagem na pasta do enunciado ou abaixo dela"
    kit_shows_tool(tool) "the samples need {tool}, which students can then read: check that nothing there gives the solution away"
        "os exemplos precisam de {tool}, que os alunos poderão ler: confira se nada ali entrega a solução"
    kit_would_reveal(program, path) "{program} brings in {path}, which students must not see: keep the two apart"
        "{program} traz junto {path}, que os alunos não podem ver: separe os dois"
    kit_cannot_state(feature) "a kit's problem.toml has no way to state {feature}, so it would judge differently: give students the package itself, without its hidden cases"
        "o problem.toml de um kit não tem como declarar {feature}, então julgaria de outro modo: dê aos alunos o próprio pacote, sem os casos ocultos"
    several_checkers() "several checkers" "vários corretores"
    protocol_of(tool) "the protocol of {tool}" "o protocolo de {tool}"
    terms_by_language() "scripts for each language" "scripts para cada linguagem"
    included_files() "graders and included files" "graders e arquivos incluídos"
    rules_of_cases() "a case's own rule for its output" "a regra própria de um caso para sua saída"
    solution_arguments() "arguments for the solution" "argumentos para a solução"
    checker_arguments() "arguments for the checker" "argumentos para o corretor"
    unbuffered_streams() "unbuffered output" "saída sem buffer"
    the_comparison(comparison) "the comparison \"{comparison}\"" "a comparação \"{comparison}\""
    kit_driver_files_left_out(names)
        "The kit leaves out these files of the driver, which its programs do not name: {names}."
        "O kit deixa de fora estes arquivos do driver, que os programas dele não citam: {names}."
    kit_driver_holds_solution(names)
        "The driver builds with no solution, so one of these holds a solution: {names}. Move it to solutions/accepted/."
        "O driver compila sem nenhuma solução, então um destes contém uma solução: {names}. Mova-o para solutions/accepted/."
    note_never_closed() "a note starts with <!-- and never ends: close it with -->"
        "uma nota começa com <!-- e não termina: feche-a com -->"
    cannot_export_compile_test(case) "{case} only compiles the solution, and other judges have no such case: delete that test first"
        "{case} só compila a solução, e outros juízes não têm esse tipo de caso: apague esse teste antes"
}
