//! What a toolchain lacks, and how to get it.

catalogue! {
    no_compiler(language, program, package) "no {language} compiler or interpreter found: install {program} (Debian, Ubuntu: apt install {package})"
        "nenhum compilador ou interpretador de {language} encontrado: instale {program} (Debian, Ubuntu: apt install {package})"
    tool_vanished(path) "{path} cannot be reached: check its installation" "{path} está inacessível: confira a instalação"
    no_such_command(name) "{name}: no such command, or it is not executable" "{name}: comando inexistente, ou não executável"
    unknown_language(name, known) "juiz has no language called {name}: it has {known}" "o juiz não tem a linguagem {name}: ele tem {known}"
    incomplete_language(name) "[{name}] needs extensions, programs and run" "[{name}] precisa de extensions, programs e run"
    no_main_method() "No class has public static void main(String[] args). Other forms of main need Java 25, and a main in a Kotlin object needs @JvmStatic."
        "Nenhuma classe tem public static void main(String[] args). Outras formas de main exigem o Java 25, e um main em um object de Kotlin exige @JvmStatic."
    needs_flag(feature, flag) "The source uses {feature}, which is not the default: add --flags \"{flag}\"."
        "O código usa {feature}, que não é o padrão: acrescente --flags \"{flag}\"."
    compiler_too_old(feature) "The source uses {feature}, and the installed compiler is too old for it: install a newer one, or do without."
        "O código usa {feature}, e o compilador instalado é antigo demais para isso: instale um mais novo, ou evite o recurso."
    line_does_as_well(line) "Adding {line} to the source works with any compiler." "Acrescentar {line} ao código funciona com qualquer compilador."
}
