//! BOCA packages, and the scripts that packages bring.

catalogue! {
    boca_linked_input() "this names an input on the contest's own judging machine: put that file in its place, without .link"
        "isto indica uma entrada na máquina de julgamento da competição: ponha o próprio arquivo no lugar, sem .link"
    boca_too_many_scripts(limit) "more than {limit} scripts: keep one for each language"
        "mais de {limit} scripts: deixe um para cada linguagem"
    build_left_no_program(name) "its build script left no file called {name}, or only a link that leads out of its folder: make it write that file"
        "seu script de build não deixou um arquivo chamado {name}, ou só um link que sai da sua pasta: faça-o criar esse arquivo"
    links_hold_too_much(files, size) "the links that the build left lead to more than {files} files or {size}: make it remove those that the program does not need"
        "os links que o build deixou levam a mais de {files} arquivos ou {size}: faça-o remover aqueles de que o programa não precisa"
}
