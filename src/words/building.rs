//! Why a program could not be built, or was built in an unusual way.

catalogue! {
    which_language(source, known) "cannot tell the language of {source}: give --lang ({known})"
        "não dá para saber a linguagem de {source}: use --lang ({known})"
    empty_source() "the source on stdin is empty: name a solution file, or send its text with <"
        "o código na entrada padrão está vazio: informe o arquivo da solução, ou envie o texto com <"
    several_languages(folder, names) "{folder} has sources in several languages ({names}): name one file, or give --lang"
        "{folder} tem código em várias linguagens ({names}): informe um arquivo, ou use --lang"
    several_programs(folder, names) "{folder} holds several programs ({names}): name the file to start from"
        "{folder} contém vários programas ({names}): informe o arquivo principal"
    no_sources(folder, language) "{folder} has no {language} source" "{folder} não tem código em {language}"
    too_many_sources(limit) "the program has more than {limit} source files" "o programa tem mais de {limit} arquivos de código"
    does_not_compile(label, words) "{label} does not compile:\n{words}" "{label} não compila:\n{words}"

    compile_too_slow(limit) "The compiler was stopped: it passed its time limit of {limit}."
        "O compilador foi interrompido: passou do seu limite de tempo de {limit}."
    compile_too_big(limit) "The compiler was stopped: it passed its memory limit of {limit}."
        "O compilador foi interrompido: passou do seu limite de memória de {limit}."
    compile_too_much(limit) "The compiler was stopped: it passed its limit of {limit} of files, or started too many processes."
        "O compilador foi interrompido: passou do seu limite de {limit} em arquivos, ou criou processos demais."
    compile_silent() "The compiler failed, and gave no reason." "O compilador falhou, sem dar o motivo."
}
