//! What a toolchain lacks, and how to get it.

catalogue! {
    no_compiler(language, program, package) "no {language} compiler or interpreter found: install {program} (Debian, Ubuntu: apt install {package})"
        "nenhum compilador ou interpretador de {language} encontrado: instale {program} (Debian, Ubuntu: apt install {package})"
    tool_vanished(path) "{path} cannot be reached: check its installation" "{path} está inacessível: confira a instalação"
    no_such_command(name) "{name}: no such command, or it is not executable" "{name}: comando inexistente, ou não executável"
    unknown_language(name, known) "juiz has no language called {name}: it has {known}" "o juiz não tem a linguagem {name}: ele tem {known}"
    incomplete_language(name) "[{name}] needs extensions, programs and run" "[{name}] precisa de extensions, programs e run"
    no_main_method() "No class has public static void main(String[] args)." "Nenhuma classe tem public static void main(String[] args)."
}
