//! The comments and messages of the files that `juiz new` writes, in Portuguese.

#[rustfmt::skip]
const PHRASES: &[(&str, &str)] = &[
    ("Every key is optional. Check the problem with:", "Todas as chaves são opcionais. Confira o problema com:"),
    ("# seconds", "# segundos"),
    ("# or \"", "# ou \""),
    ("its output is the answer", "a saída dela é a resposta"),
    ("exits 0 for a valid input", "termina com 0 se a entrada é válida"),
    ("for juiz stress; its argument is a seed", "para o juiz stress; recebe uma semente"),
    ("Where more than one output is right:", "Quando há mais de uma saída certa:"),
    ("Where the solution talks to the judge:", "Quando a solução conversa com o juiz:"),
    ("A folder of cases earns its points when all of them pass:",
        "Uma pasta de casos só vale os seus pontos se a solução passar em todos eles:"),
    ("To write these cases, run:", "Para gerar estes casos, rode:"),
    ("a range makes a case each", "cada número do intervalo gera um caso"),
    ("earns nothing unless these pass", "só pontua se passar nestes grupos"),
    ("is not part of the output", "não faz parte da saída"),
    ("forgives conio.h, void main, a last pause and other habits from Windows",
        "tolera conio.h, void main, uma pausa no final e outros hábitos do Windows"),
    ("the numbers count, and the words that differ between the answers",
        "contam os números, e as palavras que mudam entre as respostas"),
    ("an error that is allowed: absolute, or relative to the answer",
        "o erro permitido: absoluto, ou relativo à resposta"),
    ("a group's points are shared among its cases", "os pontos de um grupo são divididos entre os casos dele"),
    ("The student's file becomes the module `funcoes`, which the programs in driver/ call.",
        "O arquivo do aluno vira o módulo `funcoes`, que os programas de driver/ chamam."),
    ("Delete the drivers of the languages that you do not take.",
        "Apague os programas das linguagens que você não aceita."),
    ("Prints one valid input, always the same for its arguments: a seed, or a bound and a seed.",
        "Imprime uma entrada válida, que só depende dos argumentos: uma semente, ou um limite e uma semente."),
    ("Wrong: the sum may not fit in an int.", "Errada: a soma pode não caber em um int."),
    ("The first accepted solution writes the answers of new cases, so it prints no prompts.",
        "A primeira solução aceita gera as respostas dos casos novos, então não imprime mensagens ao usuário."),
    ("Exits 0 if stdin is an input that the statement allows; else says why and exits 1.",
        "Termina com 0 se o enunciado permite a entrada; senão, diz o motivo e termina com 1."),
    ("A group's validator_args may give a tighter bound.", "Os validator_args de um grupo podem dar um limite menor."),
    ("This one is for the example problem: rewrite it for yours.",
        "Este validador é do problema de exemplo: reescreva-o para o seu."),
    ("a number has a leading zero", "um número tem zero à esquerda"),
    ("a number is above 2000000000", "um número passa de 2000000000"),
    ("a number is above the bound of its group", "um número passa do limite do grupo"),
    ("expected one line: two numbers and a space between them",
        "a entrada deve ser uma linha com dois números e um espaço entre eles"),
    ("there is more after the first line", "há algo depois da primeira linha"),
];

/// A template whose code and keys are the same, and whose prose is Portuguese.
pub fn template_in_portuguese(template: &str) -> String {
    PHRASES
        .iter()
        .fold(template.to_owned(), |text, (en, pt)| text.replace(en, pt))
}
